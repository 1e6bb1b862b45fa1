package sch

import (
	"math/bits"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/layout"
)

// labels is a set of the palette's colors.
type labels uint64

// term is one entry of a query.
type term struct {
	layout.Entry
	// colors has one label, except for a basic name under sch64.
	colors labels
	// weight is 1, except after feedback.
	weight float64
}

// similarity is Σ_k min(h_I(k), h_J(k)) · (place(k) + spread(k)), over the query's entries.
func (m *sch) similarity(query []term, descriptor []byte) (sum float64) {
	for k := range query {
		i, j := &query[k], m.pooled(descriptor, query[k].colors)
		sum += i.weight * layout.Min(i.Share, j.Share) * (layout.Place(&i.Entry, &j) + layout.Spread(&i.Entry, &j))
	}
	return sum
}

// pooled is the entry that some of a picture's colors have together.
func (m *sch) pooled(descriptor []byte, colors labels) layout.Entry {
	pool := m.entry(descriptor, colors.first())
	for colors = colors.rest(); colors != 0; colors = colors.rest() {
		pool = layout.Union(pool, m.entry(descriptor, colors.first()))
	}
	return pool
}

func (l labels) first() int   { return bits.TrailingZeros64(uint64(l)) }
func (l labels) rest() labels { return l & (l - 1) }

type scorer struct {
	*sch
	terms []term
	// best is the similarity of a picture that has just the query's entries: 2 for an example.
	best  float64
	bound bound
}

func (m *sch) newScorer(terms []term) *scorer {
	s := &scorer{sch: m, terms: terms}
	for _, t := range terms {
		s.best += 2 * t.weight * t.Share
	}
	s.bound = s.newBound()
	return s
}

func (s *scorer) Score(descriptor []byte) method.Score {
	similarity := s.similarity(s.terms, descriptor)
	return method.Score{Value: layout.Settle(similarity / s.best), Raw: layout.Settle(similarity)}
}
