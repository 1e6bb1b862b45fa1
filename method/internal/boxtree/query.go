package boxtree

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
}

// terms is the lookup table of an axis: the least that each cell adds to a total,
// which is the distance, or under L2 its square.
type terms [cells]float64

// on returns the center on an axis, and the weights on either side of it.
func (q *Query) on(a *axis) (center, below, above float64) {
	if q.Above == nil {
		return q.Center[a.index], q.Weights[a.index], q.Weights[a.index]
	}
	return q.Center[a.index], q.Weights[a.index], q.Above[a.index]
}

func (q *Query) terms(a *axis, t *terms) {
	center, below, above := q.on(a)
	low, high := center-q.Slack, center+q.Slack
	*t = terms{}
	for cell := cells - 1; cell >= 0 && float64(a.starts[cell]) > high; cell-- {
		t[cell] = q.total(above * (float64(a.starts[cell]) - high))
	}
	for cell := 0; cell < cells && a.end(cell) < low; cell++ {
		t[cell] = q.total(below * (low - a.end(cell)))
	}
}

func (q *Query) total(distance float64) float64 {
	if q.Metric == L2 {
		return distance * distance
	}
	return distance
}

// typical returns the total of a row that has, on each axis, the term that picked chooses.
func (q *Query) typical(columns []terms, picked func(*terms) float64) (total float64) {
	for i := range columns {
		term := picked(&columns[i])
		if q.Metric == LInf {
			total = max(total, term)
		} else {
			total += term
		}
	}
	return total
}
