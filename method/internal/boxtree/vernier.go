package boxtree

import (
	"math"
	"math/bits"
	"slices"
)

// On a few axes, or when the weights favor a few, neighbors are much closer than a
// cell is wide. A vernier tells them apart: it is 4 lower bits of each value, and
// so places a row only up to a whole number of turns. The nearest of those places
// still gives a bound, and for a row in a nearby cell it is the true place.

// verniers is how many a fine tree has, each with marks 8 times as close as the last.
const verniers = 2

// shift returns the lowest of a vernier's bits. A turn of the first is about 6 cells.
func (a *axis) shift(vernier int) int {
	var widths [cells - 2]uint16
	for i := range widths {
		widths[i] = a.starts[i+2] - a.starts[i+1]
	}
	slices.Sort(widths[:])
	return max(bits.Len16(widths[len(widths)/2]/4)-3*vernier, 0)
}

// readVerniers returns each vernier's marks for each row, two to a byte.
func readVerniers(v Vectors, axes []axis, width int) [][]byte {
	marks := make([][]byte, verniers)
	shifts, vector := make([][verniers]int, len(axes)), make([]uint16, v.Axes)
	for vernier := range marks {
		marks[vernier] = make([]byte, v.Count*width)
		for i := range axes {
			shifts[i][vernier] = axes[i].shift(vernier)
		}
	}
	for row := range v.Count {
		v.Read(row, vector)
		for i := range axes {
			for vernier, shift := range shifts[i] {
				marks[vernier][row*width+i/2] |= byte(vector[axes[i].index]>>shift&15) << (i % 2 * 4)
			}
		}
	}
	return marks
}

func (q *Query) vernierTerms(a *axis, vernier int, t *terms) {
	center, below, above := q.on(a)
	step := float64(int(1) << a.shift(vernier))
	turn := cells * step
	for mark := range t {
		// The center is this far past the start of the nearest such mark below it.
		past := center - float64(mark)*step
		past -= turn * math.Floor(past/turn)
		t[mark] = q.total(min(below*max(past-(step-1)-q.Slack, 0), above*max(turn-past-q.Slack, 0)))
	}
}
