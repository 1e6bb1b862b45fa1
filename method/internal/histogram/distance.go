package histogram

import (
	"math"
	"slices"

	"github.com/huedex/huedex/internal/kernel"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/boxtree"
	"github.com/huedex/huedex/method/internal/vector"
)

// Metric returns the metric that a spec calls l1, l2 or linf.
func Metric(name string) boxtree.Metric {
	return map[string]boxtree.Metric{"l1": boxtree.L1, "l2": boxtree.L2, "linf": boxtree.LInf}[name]
}

// Distance compares histograms with a target, bin by bin. It works in whole
// numbers, so that every processor gives the same result.
type Distance struct {
	metric          boxtree.Metric
	scale           vector.Scale
	center, weights []uint16
	// divisor turns a norm of weighted words into one of shares.
	divisor float64
}

// NewDistance rounds a target, whose center is in words.
func NewDistance(target vector.Target, metric boxtree.Metric, scale vector.Scale) *Distance {
	n, unit := len(target.Center), kernel.MaxNormWeight/slices.Max(target.Weights)
	d := &Distance{metric: metric, scale: scale, center: make([]uint16, n), weights: make([]uint16, n), divisor: unit * Whole}
	for i := range n {
		d.center[i], d.weights[i] = vector.NearestWord(target.Center[i]), vector.NearestWord(target.Weights[i]*unit)
	}
	return d
}

// Score is the paper's d_L1, d_L2 or d_L∞.
func (d *Distance) Score(descriptor []byte) method.Score {
	norms := kernel.DifferenceNorms(descriptor, d.center, d.weights)
	switch d.metric {
	case boxtree.L1:
		return d.scale.Score(float64(norms.Sum) / d.divisor)
	case boxtree.L2:
		return d.scale.Score(math.Sqrt(float64(norms.Squares)) / d.divisor)
	default:
		return d.scale.Score(float64(norms.Largest) / d.divisor)
	}
}

// Query returns the same distance for a box tree of the descriptors' words.
func (d *Distance) Query() boxtree.Query {
	n := len(d.center)
	q := boxtree.Query{Metric: d.metric, Center: make([]float64, n), Weights: make([]float64, n), Radius: d.scale.Radius}
	for i := range n {
		q.Center[i], q.Weights[i] = float64(d.center[i]), float64(d.weights[i])/d.divisor
	}
	return q
}
