package moment

import (
	"math"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/boxtree"
	"github.com/huedex/huedex/method/internal/vector"
)

// A descriptor holds values in [-2, 2), a word each.
const (
	least = -2
	step  = 1.0 / (1 << 14)
)

// Encode writes values as a descriptor.
func Encode(descriptor []byte, values ...float64) {
	for i, value := range values {
		vector.PutWord(descriptor, i, vector.NearestWord((value-least)/step))
	}
}

// Decode returns a descriptor's values, for people to read.
func Decode(descriptor []byte) []float64 {
	values := vector.Words(descriptor)
	for i, word := range values {
		values[i] = vector.Readable(word*step + least)
	}
	return values
}

// Space compares descriptors by a weighted sum of absolute differences. It is the
// part of a [method.Method] that does not look at pictures.
type Space struct {
	// Name is the column's spec, and Version its version.
	Name    string
	Version int
	// Weights has one entry for each value of a descriptor.
	Weights  []float64
	Scale    vector.Scale
	Feedback vector.Feedback
}

func (s Space) width() int { return len(s.Weights) * vector.WordSize }

// Column is the same under any weights.
func (s Space) Column() method.Column {
	return method.Column{Spec: s.Name, Version: s.Version, AcceleratorVersion: boxtree.Version<<8 | 1, Width: s.width()}
}

// Accelerate builds a box tree of all the values.
func (s Space) Accelerate(rows []byte) []byte {
	axes := len(s.Weights)
	return boxtree.Build(boxtree.Vectors{
		Count: len(rows) / s.width(), Axes: axes, Keep: axes, Fine: true, Read: vector.ReadRows(rows),
	})
}

// Prepare returns the scorer for examples.
func (s Space) Prepare(q method.Query) (method.Scorer, error) {
	target, err := s.Feedback.Target(q, s.width(), vector.Words)
	if err != nil {
		return nil, err
	}
	for i, weight := range s.Weights {
		target.Weights[i] *= weight * step
	}
	bound := boxtree.Query{Metric: boxtree.L1, Center: target.Center, Weights: target.Weights, Radius: s.Scale.Radius}
	return &scorer{bound, s.Scale}, nil
}

type scorer struct {
	boxtree.Query
	scale vector.Scale
}

// Score is Stricker and Orengo's d_mom.
func (s *scorer) Score(descriptor []byte) method.Score {
	distance := 0.0
	for i, center := range s.Center {
		// The conversion rules out a fused multiply-add, so all processors agree.
		distance += float64(s.Weights[i] * math.Abs(float64(vector.Word(descriptor, i))-center))
	}
	return s.scale.Score(distance)
}
