package color

import (
	"cmp"
	"math"
	"slices"
)

// bound gives the least that a term can cost, as [scorer.Score] counts costs,
// from the top eight bits of each measure.
type bound struct {
	*term
	sieve sieve
	// factors are one over the root of each curve's best score in a bucket.
	factors [measureCount][256]float32
}

const bucketShift = 7

const (
	// rejected is the factor for failing a filter, and unlimited a budget that allows anything else.
	rejected  = 1e9
	unlimited = 1e6
	// slack covers the rounding of float32.
	slack = 1e-5
)

func newBound(t *term) bound {
	b := bound{term: t}
	for measure, c := range t.curves {
		for bucket := range b.factors[measure] {
			best, low := 1.0, int16(bucket<<bucketShift)
			if c.at != nil {
				best = c.at(min(max(c.best, fraction(low)), fraction(low|(1<<bucketShift-1))))
			}
			b.factors[measure][bucket] = float32(min(1/math.Sqrt(best), rejected))
		}
	}
	b.sieve = newSieve(&b)
	return b
}

func (b *bound) cost(factor float32) float32 { return float32(b.weight) * (factor - 1) }

// budgetAt is the most that a picture may cost, and still reach a floor.
func budgetAt(floor float64) float32 {
	return float32(min((1+slack)/math.Sqrt(max(floor, 0))-1, unlimited))
}

// ceilingAt is the most that a picture can score at a cost.
func ceilingAt(cost float32) float64 {
	root := (1 + slack) / (1 + float64(cost))
	return root * root
}

// buildBounds puts first the terms that are likely to rule out the most pictures.
func (s *scorer) buildBounds() {
	for i := range s.terms {
		s.bounds = append(s.bounds, new(newBound(&s.terms[i])))
	}
	slices.SortStableFunc(s.bounds, func(a, b *bound) int { return cmp.Compare(b.stake(), a.stake()) })
}

// stake is what lacking the color costs, and more for a vivid one, which is lacking more often.
func (b *bound) stake() float32 {
	return b.cost(b.factors[mass][0]*b.factors[peak][0]*b.factors[inside][0]) * (1 + float32(b.box.Dullest)/15)
}
