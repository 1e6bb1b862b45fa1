package color

import (
	"math"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/boxtree"
)

// landmarks are a few grays and hues. Their matches are so wide that every color has some.
var landmarks = func() (all []matcher) {
	add := func(c colorspace.OKLab) { all = append(all, matcher{box: boxOf(nearby(c, 1.8))}) }
	for _, lightness := range []float64{0.2, 0.46, 0.72, 0.98} {
		add(colorspace.OKLab{L: lightness})
	}
	for _, degrees := range []float64{70, 142, 214, 286, 358} {
		b, a := math.Sincos(degrees * math.Pi / 180)
		add(colorspace.OKLab{L: 0.59, A: 0.12 * a, B: 0.12 * b})
	}
	return all
}()

const (
	// A landmark has an axis for the subject, and one for each row of the grid.
	axesPerLandmark = 1 + gridSide
	// placeWeight is how much the rows of the grid count. More speeds up sketches, and slows examples.
	placeWeight = 0.64
)

// similarOrder returns the rows so that each block holds similar pictures. It affects speed alone.
func similarOrder(rows []byte) []uint32 {
	return boxtree.Order(boxtree.Vectors{
		Count: len(rows) / width,
		Axes:  len(landmarks) * axesPerLandmark,
		Read:  func(row int, outline []uint16) { view(rows[row*width:]).outline(outline) },
	}, lanes)
}

// outline writes the root of how much the picture has of each landmark, on each of its axes.
func (d *descriptor) outline(outline []uint16) {
	var weights [slots][axesPerLandmark]float64
	for slot := range slots {
		weights[slot][0] = d.share(slot, method.IgnoreBackground)
		for cell, cover := range d.covers(slot) {
			weights[slot][1+cell/gridSide] += cover * (placeWeight / gridSide)
		}
	}
	for i := range landmarks {
		var amounts [axesPerLandmark]float64
		for slot := range slots {
			match := fraction(landmarks[i].match(d, slot))
			for axis := range amounts {
				amounts[axis] += match * weights[slot][axis]
			}
		}
		for axis, amount := range amounts {
			outline[i*axesPerLandmark+axis] = uint16(math.MaxInt16 * math.Sqrt(amount))
		}
	}
}
