package look

import (
	"math"
	"slices"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/boxtree"
	"github.com/huedex/huedex/method/internal/matrix"
)

type scorer struct {
	boxtree.Query
	center [axes]byte
}

func (look) Prepare(q method.Query) (method.Scorer, error) {
	if err := q.CheckExamples(axes); err != nil {
		return nil, err
	}
	s := &scorer{Query: boxtree.Query{Metric: boxtree.L2, Radius: radius}, center: [axes]byte(q.Likes[0])}
	s.Sifter = s
	if len(q.Likes)+len(q.Unlikes) > 1 {
		encode(s.center[:], ridgeRegression(q.Likes, q.Unlikes))
	}
	s.Center, s.Weights = make([]float64, axes), make([]float64, axes)
	for i, value := range s.center {
		s.Center[i], s.Weights[i] = float64(value), 1
	}
	return s, nil
}

// farthest is the squared distance between opposite descriptors, with room for rounding.
const farthest = 4.25 * unit * unit

// Score is (1 − d²/farthest)⁴, of the Euclidean distance. That is close to a
// Gaussian, so multiplying by another score adds a cost to d².
func (s *scorer) Score(descriptor []byte) method.Score {
	return method.Score{Value: scoreAt(matrix.SquaredDistance(s.center[:], descriptor))}
}

func scoreAt(squaredDistance int) float64 {
	near := 1 - float64(squaredDistance)/farthest
	if near < 0 {
		return 0
	}
	return (near * near) * (near * near)
}

// radius is a distance beyond which no score reaches threshold.
func radius(threshold float64) float64 {
	if threshold <= 0 {
		return math.Inf(1)
	}
	const rounding = 1e-12
	return math.Sqrt(farthest * max(0, 1+rounding-math.Sqrt(math.Sqrt(threshold))))
}

// ridgeRegression returns the direction w for which w·x is closest to 1 on the
// liked and at most 0 on the unliked. It minimizes mean(miss²) + ridge·|w|².
//
// That is the mean of the liked, measured against the spread of all the examples:
// what the liked share with the unliked counts for less. Descriptors have length
// 1, so the nearest to w are those with the largest w·x, and the scan is as before.
func ridgeRegression(likes, unlikes [][]byte) []float64 {
	// The curvature lies between ridge and ridge + 1, so each step of gradient
	// descent leaves at most 7/9 of the error.
	const ridge, rate, steps = 1.0 / 7, 2 / (1 + 2.0/7), 24
	examples := lists.Map(slices.Concat(likes, unlikes), decode)
	var w [axes]float64
	for range steps {
		next := w
		for i := range next {
			next[i] *= 1 - rate*ridge
		}
		for n, x := range examples {
			miss := dot(w[:], x)
			if n < len(likes) {
				miss--
			} else {
				miss = max(miss, 0)
			}
			miss *= rate / float64(len(examples))
			for i, value := range (*[axes]float64)(x) {
				next[i] -= float64(miss * value)
			}
		}
		w = next
	}
	return w[:]
}

func (look) Dimensions() int { return axes }

// Embed keeps the descriptor's own coordinates, so the nearest vectors are the best hits.
func (look) Embed(descriptor []byte, dst []float32) {
	for i, level := range descriptor {
		dst[i] = coordinate(float32(level))
	}
}

// coordinate divides by a power of two, which loses nothing in 16 bits.
func coordinate(level float32) float32 { return (level - origin) / origin }

func (s *scorer) Aim() (target []float32, depth int) {
	for _, level := range s.Center {
		target = append(target, coordinate(float32(level)))
	}
	return target, 200
}
