package hist

import (
	"github.com/huedex/huedex/method/internal/boxtree"
	"github.com/huedex/huedex/method/internal/histogram"
	"github.com/huedex/huedex/method/internal/vector"
)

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
	projections := boxtree.Build(boxtree.Vectors{Count: count, Axes: basis.axes(), Keep: basis.axes(), Read: func(row int, projected []uint16) {
		shares.read(rows[row*width:][:width])
		basis.project(&shares, projected)
	}})
	return histogram.Join([...][]byte{histogram.BinTree: bins, histogram.ProjectionTree: projections, histogram.CumulativeTree: h.BuildCumulative(rows)})
}

// shortfall uses that shares sum to 1: what a row lacks in some bins it has in
// others, so its L1 distance is twice what it lacks. That bound is the tighter,
// and reads only the bins that the query fills. The weights must all be equal.
func shortfall(q boxtree.Query) boxtree.Query {
	weight, excess := q.Weights[0], -float64(histogram.Whole)
	for i, center := range q.Center {
		q.Weights[i], excess = 2*weight, excess+center
	}
	radius := q.Radius
	q.Above, q.Radius = make([]float64, len(q.Center)), func(floor float64) float64 { return radius(floor) + weight*excess }
	return q
}
