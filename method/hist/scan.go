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
	acceleratorVersion = boxtree.Version<<8 | 1
	// headerSize and the padding after the first tree keep both on cache lines.
	headerSize = 64
	// keptBins is the most bins in the first tree. Leaving out even the rare ones
	// makes a search for their colors many times as slow.
	keptBins = 1024
)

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
