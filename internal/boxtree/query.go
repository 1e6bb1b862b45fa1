package boxtree

import (
	"math"
	"slices"

	"github.com/huedex/huedex/internal/kernel"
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
	Radius func(floor float64) float64
}

// terms are the least that each cell of an axis adds to a total: the distance,
// or under L2 its square.
type terms [cells]float64

func (q *Query) terms(a axis, t *terms) {
	center, below := q.Center[a.index], q.Weights[a.index]
	above := below
	if q.Above != nil {
		above = q.Above[a.index]
	}
	end := float64(math.MaxUint16)
	for cell := cells - 1; cell >= 0; cell-- {
		start := float64(a.starts[cell])
		switch {
		case start > center+q.Slack:
			t[cell] = q.total(above * (start - center - q.Slack))
		case end < center-q.Slack:
			t[cell] = q.total(below * (center - q.Slack - end))
		default:
			t[cell] = 0
		}
		end = start - 1
	}
}

func (q *Query) total(distance float64) float64 {
	if q.Metric == L2 {
		return distance * distance
	}
	return distance
}

// tables are terms in whole steps, rounded down.
type tables struct {
	// scale is the number of steps in a total of 1.
	scale float64
	pairs [][2]kernel.Table
	// stages are in the order in which they are likely to add most. Those that add nothing are left out.
	stages []stage
}

type stage struct{ first, gain int }

func (t *tables) set(pair, half, cell int, term float64) {
	entry := steps(term*t.scale, kernel.MaxEntry)
	t.pairs[pair][half].Set(cell, entry)
	t.stages[pair/kernel.LookupPairs].gain += int(entry)
}

func (t *tables) orderStages() {
	slices.SortStableFunc(t.stages, func(a, b stage) int { return b.gain - a.gain })
	for len(t.stages) > 1 && t.stages[len(t.stages)-1].gain == 0 {
		t.stages = t.stages[:len(t.stages)-1]
	}
}

func (t *tables) reset(scale float64, width int) {
	t.scale, t.pairs = scale, append(t.pairs[:0], make([][2]kernel.Table, width)...)
	t.stages = t.stages[:0]
	for first := 0; first < width; first += kernel.LookupPairs {
		t.stages = append(t.stages, stage{first: first})
	}
}

// limit returns the steps within which a row may have at most a total.
func (t *tables) limit(total float64) uint16 {
	// One step more covers the rounding of floats, here and in the method's formula.
	return steps(total*t.scale+1, math.MaxUint16)
}

func steps(value float64, most uint16) uint16 {
	if value < float64(most) {
		return uint16(value)
	}
	return most
}

func (t *tables) fillRows(axes []terms, scale float64) {
	t.reset(scale, ceilDiv(len(axes), 2))
	for i := range axes {
		for cell, term := range &axes[i] {
			t.set(i/2, i%2, cell, term)
		}
	}
	t.orderStages()
}

// fillBoxes charges a box for its lowest cell if that is above the nearest
// cell, and for its highest if that is below.
func (t *tables) fillBoxes(axes []terms, scale float64) {
	t.reset(scale, len(axes))
	for i := range axes {
		nearest := 0
		for cell, term := range &axes[i] {
			if term < axes[i][nearest] {
				nearest = cell
			}
		}
		for cell, term := range &axes[i] {
			if cell > nearest {
				t.set(i, 0, cell, term)
			} else if cell < nearest {
				t.set(i, 1, cell, term)
			}
		}
	}
	t.orderStages()
}
