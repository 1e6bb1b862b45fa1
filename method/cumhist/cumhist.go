// Package cumhist describes a picture by its cumulative HSV histogram, in which
// near colors count as near (Stricker and Orengo, "Similarity of Color Images", 1995).
package cumhist

import (
	"math"
	"slices"

	"github.com/huedex/huedex/internal/boxtree"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/histogram"
	"github.com/huedex/huedex/method/internal/vector"
	"github.com/huedex/huedex/picture"
)

// Definition is the method "cumhist".
var Definition = method.Definition{
	Name:    "cumhist",
	Summary: "cumulative HSV histogram (Stricker and Orengo)",
	Raw:     method.Distance,
	Options: []method.Option{
		histogram.BinsOption,
		{Name: "metric", Summary: "how two histograms are compared", Choices: []string{"linf", "l1", "l2"}},
	},
	AlsoIndexed: []string{"cumhist:bins=8x2x2"},
	New: func(options map[string]string) (method.Method, error) {
		bins, err := histogram.ParseBins(options["bins"])
		return cumhist{bins, histogram.Metric(options["metric"])}, err
	},
}

type cumhist struct {
	histogram.Bins
	metric boxtree.Metric
}

func (c cumhist) Column() method.Column {
	return method.Column{Spec: "cumhist:bins=" + c.String(), Version: 1, AcceleratorVersion: acceleratorVersion, Width: c.Width()}
}

func (c cumhist) Extract(p *picture.Picture, dst []byte) {
	counts, total := c.Count(p)
	accumulate(counts, c.Bins)
	for i, count := range counts {
		vector.PutWord(dst, i, histogram.Share(count, total))
	}
}

// accumulate makes each bin the sum of all that are no higher in hue, saturation and value.
func accumulate(counts []int64, b histogram.Bins) {
	stride := 1
	for _, length := range []int{b.V, b.S, b.H} {
		for run := range slices.Chunk(counts, stride*length) {
			for i := stride; i < len(run); i++ {
				run[i] += run[i-stride]
			}
		}
		stride *= length
	}
}

type scorer struct {
	*histogram.Distance
	bound boxtree.Query
}

func (s *scorer) Scan(segment method.Segment, collector method.Collector) {
	s.bound.Scan(segment, collector)
}

func (c cumhist) Prepare(q method.Query) (method.Scorer, error) {
	target, err := vector.Feedback{Repel: 0.7, Reweight: 1}.Target(q, c.Width(), vector.Words)
	if err != nil {
		return nil, err
	}
	distance := histogram.NewDistance(target, c.metric, c.scale())
	return &scorer{distance, c.coarsen(distance.Query())}, nil
}

func (c cumhist) scale() vector.Scale {
	bins := float64(c.Len())
	return vector.Scale([...]float64{boxtree.L1: 0.09 * bins, boxtree.L2: 0.125 * math.Sqrt(bins), boxtree.LInf: 0.34}[c.metric])
}
