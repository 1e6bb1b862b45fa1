package dsch

import (
	"math"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/layout"
	"github.com/huedex/huedex/method/internal/quantize"
)

// simHSV is the paper's chromatic similarity. No two colors are more than √5 apart.
func simHSV(k, u *color) float64 {
	x, y, v := k.x-u.x, k.y-u.y, k.v-u.v
	return 1 - math.Sqrt(layout.Min((x*x+y*y+v*v)*0.2, 1))
}

// entrySimilarity is the paper's f_s: how alike two entries are in share, place
// and spread, weighted by how alike their colors are.
func entrySimilarity(k, u *entry) float64 {
	spatial := layout.Ratio(k.Share, u.Share) + layout.Place(&k.Entry, &u.Entry) + layout.Spread(&k.Entry, &u.Entry)
	return spatial * (1.0 / 3) * simHSV(&k.color, &u.color)
}

// directed is the paper's equation 6 in both directions, f(I→J) and f(J→I): the
// mean, over one signature's entries, of the best match in the other. The mean
// over I has the given weights.
func directed(i []entry, weights []float64, j []entry) (forward, backward float64) {
	var bestForJ [quantize.MaxColors]float64
	for k := range i {
		best := 0.0
		for u := range j {
			s := entrySimilarity(&i[k], &j[u])
			best, bestForJ[u] = layout.Max(best, s), layout.Max(bestForJ[u], s)
		}
		forward += weights[k] * best
	}
	for _, best := range bestForJ[:len(j)] {
		backward += best / float64(len(j))
	}
	return forward, backward
}

type scorer struct {
	entries []entry
	// weights sum to 1.
	weights []float64
	// symmetric is set for a whole picture, which is compared in both directions.
	symmetric bool
	bound     bound
}

// newScorer compares pictures with the entries. Without weights, they are a whole picture's.
func (m *dsch) newScorer(entries []entry, weights []float64) *scorer {
	s := &scorer{entries: entries, weights: weights, symmetric: weights == nil}
	if s.symmetric {
		s.weights = equalWeights(len(entries))
	}
	s.bound = newBound(entries, s.weights, m.k)
	return s
}

func equalWeights(n int) []float64 {
	weights := make([]float64, n)
	for i := range weights {
		weights[i] = 1 / float64(n)
	}
	return weights
}

// Score is the paper's equation 7: the better of the two directions.
func (s *scorer) Score(descriptor []byte) method.Score {
	similarity, backward := directed(s.entries, s.weights, decode(make([]entry, 0, 16), descriptor))
	if s.symmetric {
		similarity = max(similarity, backward)
	}
	similarity = layout.Settle(similarity)
	return method.Score{Value: similarity, Raw: similarity}
}
