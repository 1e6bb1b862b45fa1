// Package cumhist describes a picture by its cumulative HSV histogram, in which
// near colors count as near (Stricker and Orengo, "Similarity of Color Images", 1995).
// It is another way to compare what package hist stores, and shares its column.
package cumhist

import (
	"math"
	"sync"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/hist"
	"github.com/huedex/huedex/method/internal/boxtree"
	"github.com/huedex/huedex/method/internal/histogram"
	"github.com/huedex/huedex/method/internal/vector"
)

// Definition is the method "cumhist".
var Definition = method.Definition{
	Name:    "cumhist",
	Summary: "cumulative HSV histogram (Stricker and Orengo)",
	Raw:     method.Distance,
	Options: []method.Option{
		histogram.BinsOption,
		histogram.MetricOption("linf", "l1", "l2"),
	},
	AlsoIndexed: []string{"cumhist:bins=8x2x2"},
	New: func(options map[string]string) (method.Method, error) {
		bins, err := histogram.ParseBins(options["bins"])
		if err != nil {
			return nil, err
		}
		plain, err := hist.Definition.New(map[string]string{"bins": options["bins"], "metric": "l1"})
		return cumhist{plain, bins, histogram.Metric(options["metric"])}, err
	},
}

type cumhist struct {
	// Method is the plain histogram, which extracts and accelerates.
	method.Method
	bins   histogram.Bins
	metric boxtree.Metric
}

func (c cumhist) Describe(descriptor []byte) any {
	return c.bins.Describe(c.bins.Cumulative(nil, descriptor))
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func (c cumhist) Prepare(q method.Query) (method.Scorer, error) {
	decode := func(descriptor []byte) []float64 { return vector.Words(c.bins.Cumulative(nil, descriptor)) }
	target, err := vector.Feedback{Repel: 0.7, Reweight: 1}.Target(q, c.bins.Width(), decode)
	if err != nil {
		return nil, err
	}
	distance := histogram.NewDistance(target, c.metric, c.scale())
	score := func(descriptor []byte) method.Score {
		cumulative := buffers.Get().(*[]byte)
		defer buffers.Put(cumulative)
		*cumulative = c.bins.Cumulative((*cumulative)[:0], descriptor)
		return distance.Score(*cumulative)
	}
	bound := c.bins.Coarsen(distance.Query())
	return &histogram.Scorer{Formula: score, Bound: bound, Tree: histogram.CumulativeTree}, nil
}

func (c cumhist) scale() vector.Scale {
	bins := float64(c.bins.Len())
	scales := [...]float64{boxtree.L1: 0.09 * bins, boxtree.L2: 0.125 * math.Sqrt(bins), boxtree.LInf: 0.34}
	return vector.Scale(scales[c.metric])
}
