package histogram

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/huedex/huedex/method/internal/boxtree"
	"github.com/huedex/huedex/method/internal/vector"
)

// Cumulative appends a descriptor's cumulative histogram to dst, in the same form.
func (b Bins) Cumulative(dst, descriptor []byte) []byte {
	dst = append(dst, descriptor...)
	words := dst[len(dst)-len(descriptor):]
	if b.S == 4 && b.V == 4 {
		accumulate4x4(words)
	} else {
		b.accumulate(words)
	}
	return dst
}

// accumulate makes each bin the sum of all that are no higher in hue, saturation and value.
func (b Bins) accumulate(words []byte) {
	stride := 1
	for _, length := range [...]int{b.V, b.S, b.H} {
		for run := range slices.Chunk(words, stride*length*vector.WordSize) {
			for i := stride; i < stride*length; i++ {
				vector.PutWord(run, i, vector.Word(run, i)+vector.Word(run, i-stride))
			}
		}
		stride *= length
	}
}

// accumulate4x4 is accumulate for four words at a time. No sum passes [Whole], so none carries.
func accumulate4x4(words []byte) {
	const runningSums = 0x0001000100010001
	var sums [4]uint64
	for ; len(words) >= 32; words = words[32:] {
		var ofHue uint64
		for s := range sums {
			ofHue += binary.LittleEndian.Uint64(words[8*s:]) * runningSums
			sums[s] += ofHue
			binary.LittleEndian.PutUint64(words[8*s:], sums[s])
		}
	}
}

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
	read := func(row int, means []uint16) {
		cumulative = b.Cumulative(cumulative[:0], rows[row*width:][:width])
		for axis, run := range runs {
			var sum uint32
			for _, bin := range run {
				sum += uint32(vector.Word(cumulative, bin))
			}
			means[axis] = uint16(sum / uint32(len(run)))
		}
	}
	return boxtree.Build(boxtree.Vectors{Count: len(rows) / width, Axes: len(runs), Keep: coarseAxes, Read: read})
}

// Coarsen bounds a cumulative distance from below: of all the ways for n bins to differ by
// a given mean, differing alike has the least norm.
func (b Bins) Coarsen(fine boxtree.Query) boxtree.Query {
	coarse := boxtree.Query{Metric: fine.Metric, Slack: 1, Radius: fine.Radius}
	for _, run := range b.runs() {
		n := float64(len(run))
		sum := 0.0
		weight := math.Inf(1)
		for _, bin := range run {
			sum += fine.Center[bin]
			weight = min(weight, fine.Weights[bin])
		}
		norm := [...]float64{boxtree.L1: n, boxtree.L2: math.Sqrt(n), boxtree.LInf: 1}[fine.Metric]
		coarse.Center = append(coarse.Center, sum/n)
		coarse.Weights = append(coarse.Weights, weight*norm)
	}
	return coarse
}
