package layout

import (
	"fmt"
	"math"
	"slices"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/query"
)

// Wanted is one entry of a partial query, with a color in the method's own terms.
type Wanted[Color comparable] struct {
	Entry
	Color Color
}

// Partial turns the colors of a query into entries. Those of the same color
// become one, as they would in a picture.
func Partial[C comparable](q method.Query, colorOf func(query.Color, query.Region) C) ([]Wanted[C], error) {
	if q.Sketch != nil || len(q.Likes)+len(q.Unlikes) > 0 {
		return nil, fmt.Errorf("%w: it takes either example pictures or colors", method.ErrUnanswerable)
	}
	regions, err := q.Colors.Regions()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", method.ErrUnanswerable, err)
	}
	var wanted []Wanted[C]
	for i, region := range regions {
		w := Wanted[C]{rectangle(region), colorOf(q.Colors.Parts[i].Color, region)}
		same := slices.IndexFunc(wanted, func(other Wanted[C]) bool { return other.Color == w.Color })
		if same >= 0 {
			wanted[same].Entry = Union(wanted[same].Entry, w.Entry)
			wanted[same].Share = min(wanted[same].Share, 1)
		} else {
			wanted = append(wanted, w)
		}
	}
	return wanted, nil
}

// rectangle is the entry of a color that is spread evenly over the region.
func rectangle(r query.Region) Entry {
	width, height := r.Place.Right-r.Place.Left, r.Place.Bottom-r.Place.Top
	return Entry{r.Share, r.Place.Left + width/2, r.Place.Top + height/2, math.Sqrt((width*width + height*height) / 12)}
}

// Mean averages entries that answer to each other in several pictures.
type Mean struct {
	sum    Entry
	weight float64
}

// Add counts an entry with a weight.
func (m *Mean) Add(e Entry, weight float64) {
	m.sum.Share += weight * e.Share
	m.sum.X += weight * e.X
	m.sum.Y += weight * e.Y
	m.sum.Spread += weight * e.Spread
	m.weight += weight
}

// Entry is the mean so far, which needs some weight.
func (m *Mean) Entry() Entry {
	return Entry{m.sum.Share / m.weight, m.sum.X / m.weight, m.sum.Y / m.weight, m.sum.Spread / m.weight}
}
