package look

import (
	"math"

	"github.com/huedex/huedex/internal/boxtree"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/vector"
)

const scale vector.Scale = 0.8 * unit

type scorer struct {
	boxtree.Query
}

func (look) Prepare(q method.Query) (method.Scorer, error) {
	target, err := vector.Feedback{Repel: 0.8}.Target(q, axes, decode)
	if err != nil {
		return nil, err
	}
	for i, value := range target.Center {
		target.Center[i] = origin + unit*value
	}
	return &scorer{boxtree.Query{Metric: boxtree.L2, Center: target.Center, Weights: target.Weights, Radius: scale.Radius}}, nil
}

func (s *scorer) Score(descriptor []byte) method.Score {
	var squares float64
	for i, value := range descriptor {
		difference := float64(value) - s.Center[i]
		squares += float64(difference * difference)
	}
	return scale.Score(math.Sqrt(squares))
}
