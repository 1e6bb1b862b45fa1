package boxtree

import (
	"math"

	"github.com/huedex/huedex/method"
)

// Metric says how the weighted differences on each axis make a distance.
type Metric int

// The metrics: the sum of the magnitudes, the root of the sum of the squares, and the largest magnitude.
const (
	L1 Metric = iota
	L2
	LInf
)

// Query is a distance from a point, which must never exceed the method's own.
type Query struct {
	Metric Metric
	// Center is on the scale of the vectors.
	Center []float64
	// Weights multiply each axis's difference, before L2 squares it.
	Weights []float64
	// Above, unless nil, replaces Weights where a row's value is above the center.
	Above []float64
	// Slack is how far rounding may have moved a vector on each axis.
	Slack float64
	// Radius returns the greatest distance at which a row can reach a score.
	// It may be infinite.
	Radius func(threshold float64) float64
	// Sifter, unless nil, checks the rows that the tree leaves, before they are offered.
	Sifter method.Sifter
}

// terms is the lookup table of an axis: the least that each cell adds to a total,
// which is the distance, or under L2 its square.
type terms [cells]float32

// on returns the center on an axis, and the weights on either side of it.
func (q *Query) on(a *axis) (center, below, above float64) {
	if q.Above == nil {
		return q.Center[a.index], q.Weights[a.index], q.Weights[a.index]
	}
	return q.Center[a.index], q.Weights[a.index], q.Above[a.index]
}

func (q *Query) terms(a *axis, t *terms) {
	// A wider slack and a lighter weight both lower the terms, and make up for the limits of float32.
	const rounding, heaviest = 0x1p-22, 1e12
	center, below, above := q.on(a)
	slack := q.Slack + rounding*(math.Abs(center)+q.Slack)
	squared := 0
	if q.Metric == L2 {
		squared = 1
	}
	fillTerms(t, &a.starts, float32(center-slack), float32(center+slack),
		float32(min(below, heaviest)), float32(min(above, heaviest)), squared)
}

// fillTermsPlain sets each cell's weighted distance from the range of low to high,
// or its square unless squared is 0.
func fillTermsPlain(t *terms, starts *[cells + 1]uint16, low, high, below, above float32, squared int) {
	for cell := range t {
		end := starts[cell+1] - 1
		t[cell] = max(above*(float32(starts[cell])-high), below*(low-float32(end)), 0)
		if squared != 0 {
			t[cell] *= t[cell]
		}
	}
}

func (q *Query) total(distance float64) float64 {
	if q.Metric == L2 {
		return distance * distance
	}
	return distance
}

// typical returns the total of a row that has, on each axis, the term that picked chooses.
func (q *Query) typical(columns []terms, picked func(*terms) float32) (total float64) {
	for i := range columns {
		term := float64(picked(&columns[i]))
		if q.Metric == LInf {
			total = max(total, term)
		} else {
			total += term
		}
	}
	return total
}
