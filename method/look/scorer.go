package look

import (
	"math"

	"github.com/huedex/huedex/internal/boxtree"
	"github.com/huedex/huedex/method"
)

// halfway is the distance, in the steps of a byte, that scores one half.
const halfway = 0.85 * unit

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

// Score is 1 / (1 + (distance/halfway)⁴), of the Euclidean distance.
func (s *scorer) Score(descriptor []byte) method.Score {
	squares := 0
	for i, value := range (*[axes]byte)(descriptor) {
		difference := int(value) - int(s.center[i])
		squares += difference * difference
	}
	return method.Score{Value: 1 / (1 + float64(squares)*float64(squares)/(halfway*halfway*halfway*halfway))}
}

// radius is a distance beyond which no score reaches floor.
func radius(floor float64) float64 {
	const rounding = 1e-12
	return halfway * math.Sqrt(math.Sqrt(max(0, (1+rounding)/max(floor, 0)-1)))
}
