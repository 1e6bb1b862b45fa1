package hist

import (
	"encoding/binary"
	"slices"

	"github.com/huedex/huedex/internal/boxtree"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/histogram"
	"github.com/huedex/huedex/method/internal/vector"
)

// The accelerator is two box trees: one of the bins, and one of the projections
// that bound the quadratic distance. A header gives the second's offset as a uint32.
const (
	// headerSize and the padding after the first tree keep both on cache lines.
	headerSize = 64
	// keptBins is the most bins in the first tree. The others are nearly always empty.
	keptBins = 136
)

func (h hist) Accelerate(rows []byte) []byte {
	count, width := len(rows)/h.Width(), h.Width()
	bins := boxtree.Build(boxtree.Vectors{Count: count, Axes: h.Len(), Keep: keptBins, Read: vector.ReadRows(rows)})
	if bins == nil {
		return nil
	}
	basis := h.form().basis()
	projections := boxtree.Build(boxtree.Vectors{Count: count, Axes: basis.axes, Keep: basis.axes, Read: func(row int, projected []uint16) {
		basis.project(rows[row*width:][:width], projected)
	}})
	accelerator := slices.Concat(make([]byte, headerSize), bins, make([]byte, -len(bins)&(headerSize-1)), projections)
	binary.LittleEndian.PutUint32(accelerator, uint32(len(accelerator)-len(projections)))
	return accelerator
}

type scorer struct {
	score func(descriptor []byte) method.Score
	bound boxtree.Query
	// projected says that bound is for the second tree.
	projected bool
}

func (s *scorer) Score(descriptor []byte) method.Score { return s.score(descriptor) }

func (s *scorer) Scan(segment method.Segment, collector method.Collector) {
	if both := segment.Accelerator; both.Len() > 0 {
		start, end := headerSize, int(binary.LittleEndian.Uint32(both.Slice(0, 4)))
		if s.projected {
			start, end = end, both.Len()
		}
		segment.Accelerator = both.Part(start, end-start)
	}
	s.bound.Scan(segment, collector)
}

// tighten uses that shares sum to 1: what a row lacks in some bins it has in
// others, so under L1 part of the weight may move from its surpluses to its
// shortfalls. Those lie in narrower cells, and in bins that the tree holds.
func tighten(q boxtree.Query) boxtree.Query {
	if q.Metric != boxtree.L1 {
		return q
	}
	moved, excess := slices.Min(q.Weights)/2, -float64(histogram.Whole)
	q.Above = slices.Clone(q.Weights)
	for i, center := range q.Center {
		q.Weights[i] += moved
		q.Above[i] -= moved
		excess += center
	}
	radius := q.Radius
	q.Radius = func(floor float64) float64 { return radius(floor) + moved*excess }
	return q
}
