package ccv

import (
	"math"
	"slices"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/boxtree"
	"github.com/huedex/huedex/method/internal/layout"
	"github.com/huedex/huedex/method/internal/vector"
)

var feedback = vector.Feedback{Repel: 0.5, Reweight: 0.5}

type scorer struct {
	tree boxtree.Query
	// center is on the descriptor's scale. The weights are all 1, except after feedback.
	center, weights [axes]float64
	// farthest is the distance that scores 0: 2 for a lone example.
	farthest float64
}

func (m *ccv) Prepare(q method.Query) (method.Scorer, error) {
	target, err := feedback.Target(q, width, decode)
	if err != nil {
		return nil, err
	}
	s := &scorer{weights: [axes]float64(target.Weights), farthest: slices.Max(target.Weights)}
	for axis, share := range vector.Shares(target.Center) {
		s.center[axis] = share * whole
		s.farthest += share * s.weights[axis]
	}
	s.tree = s.treeQuery()
	return s, nil
}

// distance is the paper's Σ |α − α′| + |β − β′|.
func (s *scorer) distance(descriptor *[width]byte) float64 {
	sum := 0.0
	for group := range axes / 4 {
		center, weights := (*[4]float64)(s.center[4*group:]), (*[4]float64)(s.weights[4*group:])
		gap := func(i int, share uint16) float64 { return weights[i] * math.Abs(center[i]-float64(share)) }
		alpha, beta, nextAlpha, nextBeta := twoPairs(descriptor, group)
		sum += gap(0, alpha) + gap(1, beta) + (gap(2, nextAlpha) + gap(3, nextBeta))
	}
	return sum / whole
}

func (s *scorer) Score(descriptor []byte) method.Score {
	distance := s.distance((*[width]byte)(descriptor))
	return method.Score{Value: layout.Settle(1 - distance/s.farthest), Raw: layout.Settle(distance)}
}

func (m *ccv) Accelerate(rows []byte) []byte {
	read := func(row int, vector []uint16) { unpack(vector, rows[row*width:]) }
	return boxtree.Build(boxtree.Vectors{Count: len(rows) / width, Axes: axes, Keep: axes, Read: read})
}

// treeQuery uses that shares sum to 1: what a row lacks on some axes, it has too
// much on others. So the least weight can be charged twice to the first kind, and
// not at all to the second, which are mostly colors that the query does not have.
func (s *scorer) treeQuery() boxtree.Query {
	below, above := make([]float64, axes), make([]float64, axes)
	shift := slices.Min(s.weights[:])
	for axis, weight := range s.weights {
		below[axis], above[axis] = weight+shift, weight-shift
	}
	return boxtree.Query{
		Metric: boxtree.L1, Center: s.center[:], Weights: below, Above: above,
		Radius: func(threshold float64) float64 { return (1 - threshold + 1e-9) * s.farthest * whole },
	}
}

func (s *scorer) Scan(segment method.Segment, collector method.Collector) {
	s.tree.Scan(segment, collector)
}
