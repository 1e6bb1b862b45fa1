package ccv

import (
	"math"
	"slices"

	"github.com/huedex/huedex/internal/boxtree"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/layout"
	"github.com/huedex/huedex/method/internal/quantize"
	"github.com/huedex/huedex/method/internal/vector"
)

var feedback = vector.Feedback{Repel: 0.5, Reweight: 0.5}
var shiftPart = 0.0

type scorer struct {
	// tree has the query in the descriptor's 65535ths.
	tree boxtree.Query
	// weights are all 1, except after feedback.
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
	for axis, share := range quantize.Shares(target.Center) {
		s.center[axis] = share * whole
		s.farthest += share * s.weights[axis]
	}
	s.tree = s.treeQuery()
	return s, nil
}

// distance is the paper's Σ |α − α′| + |β − β′|.
func (s *scorer) distance(descriptor *[width]byte) float64 {
	var coherent, incoherent float64
	for axis := 0; axis < axes-1; axis += 2 {
		coherent += s.weights[axis] * math.Abs(s.center[axis]-float64(stored(descriptor[:], axis)))
		incoherent += s.weights[axis+1] * math.Abs(s.center[axis+1]-float64(stored(descriptor[:], axis+1)))
	}
	return (coherent + incoherent) / whole
}

func (s *scorer) Score(descriptor []byte) method.Score {
	distance := s.distance((*[width]byte)(descriptor))
	return method.Score{Value: layout.Settle(1 - distance/s.farthest), Raw: layout.Settle(distance)}
}

const (
	acceleratorVersion = boxtree.Version
	// keptAxes is as many as keep a picture within 300 bytes. The rest are colors that few pictures have.
	keptAxes = 78
)

func (m *ccv) Accelerate(rows []byte) []byte {
	return boxtree.Build(boxtree.Vectors{Count: len(rows) / width, Axes: axes, Keep: keptAxes, Read: func(row int, vector []uint16) {
		for axis := range vector {
			vector[axis] = stored(rows[row*width:], axis)
		}
	}})
}

func (s *scorer) treeQuery() boxtree.Query {
	below, above := make([]float64, axes), make([]float64, axes)
	shift := shiftPart * slices.Min(s.weights[:])
	for axis, weight := range s.weights {
		below[axis], above[axis] = weight+shift, weight-shift
	}
	return boxtree.Query{
		Metric: boxtree.L1, Center: s.center[:], Weights: below, Above: above,
		Radius: func(floor float64) float64 { return (1 - floor + 1e-9) * s.farthest * whole },
	}
}

func (s *scorer) Scan(segment method.Segment, collector method.Collector) {
	s.tree.Scan(segment, collector)
}
