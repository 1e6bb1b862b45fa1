package look

import (
	"math"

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
	near := max(0, 1-float64(matrix.SquaredDistance(s.center[:], descriptor))/farthest)
	return method.Score{Value: (near * near) * (near * near)}
}

// radius is a distance beyond which no score reaches floor.
func radius(floor float64) float64 {
	if floor <= 0 {
		return math.Inf(1)
	}
	const rounding = 1e-12
	return math.Sqrt(farthest * max(0, 1+rounding-math.Sqrt(math.Sqrt(floor))))
}
