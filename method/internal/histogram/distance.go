package histogram

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/boxtree"
	"github.com/huedex/huedex/method/internal/vector"
)

// MetricOption is the option that chooses among metrics. The first is the default.
func MetricOption(choices ...string) method.Option {
	return method.Option{Name: "metric", Summary: "how two histograms are compared", Choices: choices}
}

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
	unit := maxWeight / slices.Max(target.Weights)
	d := &Distance{metric: metric, scale: scale, divisor: unit * Whole}
	d.center, d.weights = make([]uint16, len(target.Center)), make([]uint16, len(target.Center))
	for i, center := range target.Center {
		d.center[i], d.weights[i] = vector.NearestWord(center), vector.NearestWord(target.Weights[i]*unit)
	}
	return d
}

// Score is the paper's d_L1, d_L2 or d_L∞.
func (d *Distance) Score(descriptor []byte) method.Score {
	n := differenceNorms(descriptor, d.center, d.weights)
	switch d.metric {
	case boxtree.L1:
		return d.scale.Score(float64(n.sum) / d.divisor)
	case boxtree.L2:
		return d.scale.Score(math.Sqrt(float64(n.squares)) / d.divisor)
	default:
		return d.scale.Score(float64(n.largest) / d.divisor)
	}
}

// Query returns the same distance for a box tree of the descriptors' words.
func (d *Distance) Query() boxtree.Query {
	n := len(d.center)
	q := boxtree.Query{Metric: d.metric, Radius: d.scale.Radius}
	q.Center, q.Weights = make([]float64, n), make([]float64, n)
	for i := range n {
		q.Center[i], q.Weights[i] = float64(d.center[i]), float64(d.weights[i])/d.divisor
	}
	return q
}

// maxWeight keeps the sums of the vector kernel within 32 bits.
const maxWeight = 63

// norms are a vector's sum of magnitudes, sum of squares, and largest magnitude.
type norms struct{ sum, squares, largest uint64 }

// differenceNorms returns the exact norms of weights × (values − center), where
// values holds up to 8,192 little-endian 16-bit numbers.
func differenceNorms(values []byte, center, weights []uint16) (n norms) {
	whole := len(center) &^ 15
	addNorms(&n, values[:2*whole], center[:whole], weights[:whole])
	addNormsPlain(&n, values[2*whole:], center[whole:], weights[whole:])
	return n
}

// addNormsPlain takes more values into the norms. Its vector form starts from zero.
func addNormsPlain(n *norms, values []byte, center, weights []uint16) {
	for i, c := range center {
		value := binary.LittleEndian.Uint16(values[2*i:])
		term := uint64(max(value, c)-min(value, c)) * uint64(weights[i])
		n.sum += term
		n.squares += term * term
		n.largest = max(n.largest, term)
	}
}
