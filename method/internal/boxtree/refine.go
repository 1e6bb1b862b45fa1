package boxtree

import (
	"math"
	"math/bits"
	"slices"
)

// On a few axes, or when the weights favor a few, neighbors are much closer than a
// cell is wide. A refinement tells them apart. Its code is 4 lower bits of each value,
// which give the value up to a multiple of their period. The nearest of those values
// still gives a lower bound, and for a row in a nearby cell it is the true one.

// refinements is how many a fine tree has, each 8 times as fine as the last.
const refinements = 2

// shift returns the lowest of a refinement's bits. The period of the first is about 6 cells.
func (a *axis) shift(refinement int) int {
	var widths [cells - 2]uint16
	for i := range widths {
		widths[i] = a.starts[i+2] - a.starts[i+1]
	}
	slices.Sort(widths[:])
	return max(bits.Len16(widths[len(widths)/2]/4)-3*refinement, 0)
}

// readRefinements returns each refinement's codes for each row, two to a byte.
func readRefinements(v Vectors, axes []axis, width int) [][]byte {
	codes := make([][]byte, refinements)
	shifts := make([][refinements]int, len(axes))
	vector := make([]uint16, v.Axes)
	for refinement := range codes {
		codes[refinement] = make([]byte, v.Count*width)
		for i := range axes {
			shifts[i][refinement] = axes[i].shift(refinement)
		}
	}
	for row := range v.Count {
		v.Read(row, vector)
		for i := range axes {
			for refinement, shift := range shifts[i] {
				codes[refinement][row*width+i/2] |= byte(vector[axes[i].index]>>shift&15) << (i % 2 * 4)
			}
		}
	}
	return codes
}

func (q *Query) refinedTerms(a *axis, refinement int, t *terms) {
	center, below, above := q.on(a)
	step := float64(int(1) << a.shift(refinement))
	period := cells * step
	for code := range t {
		// The center is this far past the start of the nearest value with this code below it.
		past := center - float64(code)*step
		past -= period * math.Floor(past/period)
		distance := min(below*max(past-(step-1)-q.Slack, 0), above*max(period-past-q.Slack, 0))
		t[code] = float32(min(q.total(distance), math.MaxFloat32))
	}
}
