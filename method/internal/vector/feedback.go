package vector

import (
	"math"

	"github.com/huedex/huedex/method"
)

// Feedback says how liked and unliked pictures change a query.
type Feedback struct {
	// Repel is how far the query goes on past the mean of the liked, as a share
	// of the way from the mean of the unliked to there (Rocchio's rule).
	Repel float64
	// Reweight is how much more an axis counts when the liked agree on it: the
	// power of the ratio of its spreads. At 0 all axes keep a weight of 1.
	Reweight float64
}

// Target is the point that a query looks for.
type Target struct {
	Center []float64
	// Weights multiply the differences on each axis. Their mean is 1, and none is
	// more than 16 times another. For a lone example they are all 1.
	Weights []float64
}

// Target decodes a query's examples, which are width bytes each, and combines them.
func (f Feedback) Target(q method.Query, width int, decode func([]byte) []float64) (Target, error) {
	if err := q.CheckExamples(width); err != nil {
		return Target{}, err
	}
	var points [2][][]float64
	for side, descriptors := range [][][]byte{q.Likes, q.Unlikes} {
		for _, descriptor := range descriptors {
			points[side] = append(points[side], decode(descriptor))
		}
	}
	liked, unliked := points[0], points[1]
	target := Target{Center: mean(liked)}
	target.Weights = f.weights(target.Center, liked, unliked)
	if len(unliked) > 0 {
		for i, away := range mean(unliked) {
			target.Center[i] += f.Repel * (target.Center[i] - away)
		}
	}
	return target, nil
}

// weights compares, on each axis, how far the unliked and the liked lie from the
// center of the liked. A few examples say little, so both spreads are drawn
// toward that of the average axis.
func (f Feedback) weights(center []float64, liked, unliked [][]float64) []float64 {
	const prior, most = 2, 4
	weights := make([]float64, len(center))
	near, far := deviations(center, liked), deviations(center, unliked)
	usual := (sum(near) + sum(far)) / float64(len(center)*(len(liked)+len(unliked)))
	for i := range weights {
		weights[i] = 1
		if usual > 0 && f.Reweight != 0 {
			spread := func(total float64, count int) float64 { return (total + prior*usual) / float64(count+prior) }
			ratio := spread(far[i], len(unliked)) / spread(near[i], len(liked)-1)
			weights[i] = min(max(math.Pow(ratio, f.Reweight), 1.0/most), most)
		}
	}
	average := sum(weights) / float64(len(weights))
	for i := range weights {
		weights[i] /= average
	}
	return weights
}

// deviations sums the points' distances from the center on each axis.
func deviations(center []float64, points [][]float64) []float64 {
	totals := make([]float64, len(center))
	for _, point := range points {
		for i, value := range point {
			totals[i] += math.Abs(value - center[i])
		}
	}
	return totals
}

func mean(points [][]float64) []float64 {
	center := make([]float64, len(points[0]))
	for i := range center {
		for _, point := range points {
			center[i] += point[i]
		}
		center[i] /= float64(len(points))
	}
	return center
}

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}

// Shares makes a histogram again, in place, of one that feedback has moved: no
// share is negative, and they sum to 1.
func Shares(moved []float64) []float64 {
	total := 0.0
	for i, share := range moved {
		moved[i] = max(share, 0)
		total += moved[i]
	}
	for i := range moved {
		moved[i] /= total
	}
	return moved
}
