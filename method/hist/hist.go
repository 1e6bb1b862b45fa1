// Package hist describes a picture by its shares of uniform HSV bins, the
// baseline of Stricker and Orengo, "Similarity of Color Images", 1995.
package hist

import (
	"sync"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/boxtree"
	"github.com/huedex/huedex/method/internal/histogram"
	"github.com/huedex/huedex/method/internal/vector"
	"github.com/huedex/huedex/picture"
)

// Definition is the method "hist".
var Definition = method.Definition{
	Name:    "hist",
	Summary: "HSV histogram (Swain and Ballard; Stricker and Orengo)",
	Raw:     method.Distance,
	Options: []method.Option{
		histogram.BinsOption,
		histogram.MetricOption("l1", "l2", "linf", "quadratic"),
	},
	AlsoIndexed: []string{"hist:bins=8x2x2"},
	New: func(options map[string]string) (method.Method, error) {
		bins, err := histogram.ParseBins(options["bins"])
		return hist{bins, options["metric"], sync.OnceValue(func() *form { return newForm(bins) })}, err
	},
}

type hist struct {
	histogram.Bins
	metric string
	form   func() *form
}

func (h hist) Column() method.Column {
	return method.Column{
		Spec: "hist:bins=" + h.String(), Version: 1, AcceleratorVersion: histogram.AcceleratorVersion, Width: h.Width(),
	}
}

func (h hist) Extract(p *picture.Picture, dst []byte) {
	counts, total := h.Count(p)
	encode(dst, counts, total)
}

// encode rounds the running sum, so that the shares add up to exactly 1.
func encode(dst []byte, counts []int64, total int64) {
	var sum int64
	var before uint16
	for i, count := range counts {
		sum += count
		after := histogram.Share(sum, total)
		vector.PutWord(dst, i, after-before)
		before = after
	}
}

func (h hist) Prepare(q method.Query) (method.Scorer, error) {
	// Under L1, reweighting the bins gains nothing on the fitting photos.
	feedback := vector.Feedback{Repel: 0.7, Reweight: map[string]float64{"l2": 0.5, "linf": 1}[h.metric]}
	target, err := feedback.Target(q, h.Width(), vector.Words)
	if err != nil {
		return nil, err
	}
	if h.metric == "quadratic" {
		distance := newQuadratic(h.form(), target.Center)
		return &histogram.Scorer{Formula: distance.score, Bound: distance.query(), Tree: histogram.ProjectionTree}, nil
	}
	metric := histogram.Metric(h.metric)
	scale := [...]vector.Scale{boxtree.L1: 1.1, boxtree.L2: 0.24, boxtree.LInf: 0.12}[metric]
	distance := histogram.NewDistance(target, metric, scale)
	bound := distance.Query()
	if metric == boxtree.L1 {
		bound = shortfall(bound)
	}
	return &histogram.Scorer{Formula: distance.Score, Bound: bound, Tree: histogram.BinTree}, nil
}

// keptBins is the most bins in their tree. Leaving out even the rare ones makes
// a search for their colors many times as slow.
const keptBins = 1024

func (h hist) Accelerate(rows []byte) []byte {
	count, width := len(rows)/h.Width(), h.Width()
	bins := boxtree.Build(boxtree.Vectors{Count: count, Axes: h.Len(), Keep: keptBins, Read: vector.ReadRows(rows)})
	if bins == nil {
		return nil
	}
	basis := h.form().basis()
	var shares shares
	read := func(row int, projected []uint16) {
		shares.read(rows[row*width:][:width])
		basis.project(&shares, projected)
	}
	projections := boxtree.Build(boxtree.Vectors{Count: count, Axes: basis.axes(), Keep: basis.axes(), Read: read})
	return histogram.Join(bins, projections, h.BuildCumulative(rows))
}

// shortfall uses that shares sum to 1: what a row lacks in some bins it has in
// others, so its L1 distance is twice what it lacks. That bound is the tighter,
// and reads only the bins that the query fills. The weights must all be equal.
func shortfall(q boxtree.Query) boxtree.Query {
	weight := q.Weights[0]
	excess := -float64(histogram.Whole)
	for i, center := range q.Center {
		q.Weights[i] = 2 * weight
		excess += center
	}
	radius := q.Radius
	q.Above = make([]float64, len(q.Center))
	q.Radius = func(threshold float64) float64 { return radius(threshold) + weight*excess }
	return q
}
