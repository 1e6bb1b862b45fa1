package query

import (
	"fmt"

	"github.com/huedex/huedex/colorspace"
)

// Region is one entry of a partial query, as the spatial chromatic histograms
// understand it: so much of a color, spread evenly over a rectangle.
type Region struct {
	Color colorspace.RGB
	Name  colorspace.Name
	// Share is the stated one, or else the rectangle's area. Colors without a
	// share that have the same rectangle divide it among them.
	Share float64
	// Place is never the zero value, and never Outside.
	Place Place
}

// The shares that words stand for.
const (
	// MostlyShare is what "mostly" asks for.
	MostlyShare = 0.75
	// TouchShare is what "a touch of" asks for.
	TouchShare = 0.05
)

// Regions turns the query's parts into a partial query. Only single colors have such a form,
// and not as filters or in the background.
func (q *Query) Regions() ([]Region, error) {
	if err := q.Validate(); err != nil {
		return nil, err
	}
	regions := make([]Region, len(q.Parts))
	// For each rectangle: the shares that are stated, and the number of colors that divide the rest.
	taken, sharing := map[Place]float64{}, map[Place]float64{}
	for i, part := range q.Parts {
		r := Region{Share: part.Share, Place: part.Place.Rectangle()}
		typical, isOne := Typical(part.Color)
		if !isOne || part.Amount >= AtLeast || part.Place.Outside {
			return nil, fmt.Errorf("a partial query has only single colors, shares and rectangles, "+
				"so it cannot say %q", part)
		}
		r.Color = typical
		r.Name = r.Color.Name()
		if basic, ok := part.Color.(Basic); ok {
			r.Name = basic.Name
		}
		switch part.Amount {
		case Mostly:
			r.Share = MostlyShare * r.Place.Area()
		case Touch:
			r.Share = TouchShare * r.Place.Area()
		case Any:
			sharing[r.Place]++
		}
		taken[r.Place] += r.Share
		regions[i] = r
	}
	for i, r := range regions {
		if q.Parts[i].Amount == Any {
			regions[i].Share = max(r.Place.Area()-taken[r.Place], TouchShare*r.Place.Area()) / sharing[r.Place]
		}
	}
	return regions, nil
}

// Area is the fraction of the picture that the place covers.
func (p Place) Area() float64 {
	r := p.Rectangle()
	area := (r.Right - r.Left) * (r.Bottom - r.Top)
	if r.Outside {
		return 1 - area
	}
	return area
}
