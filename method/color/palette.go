package color

import (
	"cmp"
	"math"
	"slices"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
)

// Swatch is one color of a palette.
type Swatch struct {
	Color colorspace.RGB
	// Name is what a person might call it, such as "teal" or "dark green". A query understands it.
	Name string
	// Basic is the one of the 11 basic names that it falls under.
	Basic colorspace.Name
	// Share is from 0 to 1. A palette's shares add up to 1.
	Share float64
}

func newSwatch(c colorspace.RGB, basic colorspace.Name, share float64) Swatch {
	return Swatch{c, nameOf(c, basic), basic, share}
}

// Palette returns at most n of a picture's colors, largest first; with n ≤ 0, all
// of them. A color that is left out gives its share to the most similar one.
// A picture that is entirely transparent has no colors.
func Palette(descriptor []byte, n int, background method.Background) []Swatch {
	swatches := view(descriptor).swatches(background)
	points := make([]point, len(swatches))
	for i, s := range swatches {
		points[i] = pointOf(s.Color)
	}
	for len(swatches) > 1 {
		from, to := cheapestMerge(swatches, points)
		// The backdrop alone can be as good as the same as another color.
		if alike := points[from].squaredDistance(points[to]) < distinct*distinct; !alike && (n <= 0 || len(swatches) <= n) {
			break
		}
		swatches[to].Share += swatches[from].Share
		swatches, points = slices.Delete(swatches, from, from+1), slices.Delete(points, from, from+1)
	}
	return finish(swatches)
}

// swatches lists the colors in the order of the slots.
func (d *descriptor) swatches(background method.Background) []Swatch {
	swatches := make([]Swatch, 0, slots)
	for slot := range slots {
		if share := d.share(slot, background); share > 0 {
			swatches = append(swatches, d.swatch(slot, share))
		}
	}
	return swatches
}

// cheapestMerge picks the swatch that would be missed least, and the one to take its share.
func cheapestMerge(swatches []Swatch, points []point) (from, to int) {
	cheapest := math.Inf(1)
	for i, p := range points {
		for j, other := range points {
			distance := p.squaredDistance(other)
			cost := swatches[i].Share * float64(distance*p.vividness())
			if distance < distinct*distinct {
				cost = swatches[i].Share - 1
			}
			if i != j && cost < cheapest {
				from, to, cheapest = i, j, cost
			}
		}
	}
	return from, to
}

// finish tidies the swatches' shares and puts them in order.
func finish(swatches []Swatch) []Swatch {
	for i, s := range swatches {
		swatches[i].Share = math.Round(s.Share*1e6) / 1e6
	}
	slices.SortStableFunc(swatches, func(a, b Swatch) int { return cmp.Compare(b.Share, a.Share) })
	return swatches
}
