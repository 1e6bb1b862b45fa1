package histogram

import (
	"math"

	"github.com/huedex/huedex/method/internal/boxtree"
	"github.com/huedex/huedex/method/internal/vector"
)

// A cumulative histogram changes slowly along hue, so the mean of a run of hues
// stands in well for all of them. The tree holds such means.

// coarseAxes is the most means that the tree holds.
const coarseAxes = 48

// runs returns, for each coarse axis, the bins that it averages.
func (b Bins) runs() [][]int {
	plane := b.S * b.V
	groups := max(1, min(b.H/2, coarseAxes/plane))
	runs := make([][]int, groups*plane)
	for bin := range b.Len() {
		axis := bin/plane*groups/b.H*plane + bin%plane
		runs[axis] = append(runs[axis], bin)
	}
	return runs
}

// BuildCumulative returns the [CumulativeTree] of some descriptors.
func (b Bins) BuildCumulative(rows []byte) []byte {
	var cumulative []byte
	runs, width := b.runs(), b.Width()
	return boxtree.Build(boxtree.Vectors{Count: len(rows) / width, Axes: len(runs), Keep: coarseAxes, Read: func(row int, means []uint16) {
		cumulative = b.Cumulative(cumulative[:0], rows[row*width:][:width])
		for axis, run := range runs {
			var sum uint32
			for _, bin := range run {
				sum += uint32(vector.Word(cumulative, bin))
			}
			means[axis] = uint16(sum / uint32(len(run)))
		}
	}})
}

// Coarsen bounds a cumulative distance from below: of all the ways for n bins to differ by
// a given mean, differing alike has the least norm.
func (b Bins) Coarsen(fine boxtree.Query) boxtree.Query {
	coarse := boxtree.Query{Metric: fine.Metric, Slack: 1, Radius: fine.Radius}
	for _, run := range b.runs() {
		n, sum, weight := float64(len(run)), 0.0, math.Inf(1)
		for _, bin := range run {
			sum, weight = sum+fine.Center[bin], min(weight, fine.Weights[bin])
		}
		norm := [...]float64{boxtree.L1: n, boxtree.L2: math.Sqrt(n), boxtree.LInf: 1}[fine.Metric]
		coarse.Center, coarse.Weights = append(coarse.Center, sum/n), append(coarse.Weights, weight*norm)
	}
	return coarse
}
