package color

import (
	"math"
	"sync"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color/internal/kernel"
	"github.com/huedex/huedex/method/color/internal/shopname"
	"github.com/huedex/huedex/query"
)

// measures are what a term reads from a palette, in Q15.
const (
	// mass is the weight of the swatches that match, or a trait.
	mass = iota
	// peak is the best match of a swatch that is large enough to count.
	peak
	// inside is how much of the wanted cells the matching swatches cover.
	inside
	measureCount
)

// term is one wanted color. Its score is the product of a curve of each measure.
type term struct {
	// text is the part of the query that the term stands for.
	text string
	matcher
	// others match the color's further alternatives.
	others     []matcher
	background method.Background
	// weights is the plane that mass adds up.
	weights  int
	counting counting
	tally    kernel.Tally
	cells    []kernel.Cell
	// isTrait makes the mass a trait of the picture, and leaves no other measure.
	isTrait bool
	trait   int
	// plainCells, if any, are the cells in which copy space is wanted.
	plainCells cellSet
	// shopName, if set, caps the score. A scan ignores it, and so only overestimates.
	shopName *shopname.Model
	// skipsSkin keeps a model's skin from counting.
	skipsSkin bool
	// brand, if set, lets only the swatches within its difference count.
	brand *query.Within

	curves [measureCount]curve
	// weight is the term's part in the mean. A term that only limits has 1, on top of the others.
	weight float64
}

// measure reads a palette. It leaves in counted how much each swatch counts.
func (t *term) measure(d *descriptor, counted *[slots]int16) (m [measureCount]int16) {
	if t.isTrait {
		m[mass] = traitMass(d.traitOf(t))
		return m
	}
	for slot, share := range d.plane(sharePlane) {
		counted[slot] = 0
		if share > 0 {
			counted[slot] = t.bestMatch(d, slot)
		}
	}
	if t.skipsSkin {
		for slot, skin := range d.plane(skinPlane) {
			counted[slot] = kernel.NameMatch(counted[slot], skin, noName, 0)
		}
	}
	if t.brand != nil {
		t.dropUnlikeBrand(d, counted)
	}
	weights := *d.plane(t.weights)
	if t.background == method.KeepInterior {
		weights[backdropSlot] = d.backdropShare(t.background)
	}
	m[mass], m[peak] = t.tally.Sum(counted[:], weights[:], 1)
	for i := range t.cells {
		plane, _ := coverNibble(int(t.cells[i].Number))
		m[inside] += t.cells[i].Cover(counted[:], d.plane(plane)[:])
	}
	return m
}

func traitMass(trait uint8) int16 { return int16(trait)<<7 | int16(trait>>1) }

func fraction(measure int16) float64 { return float64(measure) / kernel.PaletteOne }

// score is 0 when the picture fails a filter, and otherwise above 0.
// It leaves in counted how much each swatch counts.
func (t *term) score(d *descriptor, counted *[slots]int16) float64 {
	measures := t.measure(d, counted)
	score := 1.0
	for i, curve := range t.curves {
		if curve.at != nil {
			score *= curve.at(fraction(measures[i]))
		}
	}
	if t.shopName != nil {
		return min(score, d.shopFit(t.shopName))
	}
	return score
}

type scorer struct {
	terms []term
	// bounds are built on the first scan.
	bounds []*bound
	once   sync.Once
}

func (s *scorer) add(terms []term) { s.terms = append(s.terms, terms...) }

// normalize makes the weights add up to 1.
func normalize(terms []term) []term {
	total := 0.0
	for _, t := range terms {
		total += t.weight
	}
	for i := range terms {
		terms[i].weight /= total
	}
	return terms
}

// Score is the weighted power mean of the terms' scores, with exponent -1/2. A
// weak term pulls it down further than it would a geometric mean, so having all
// the colors beats having most of them well.
func (s *scorer) Score(bytes []byte) method.Score {
	var counted [slots]int16
	cost := 0.0
	for i := range s.terms {
		t := &s.terms[i]
		score := t.score(view(bytes), &counted)
		if score == 0 {
			return method.Score{Rejected: true}
		}
		cost += t.weight * (1/math.Sqrt(score) - 1)
	}
	return method.Score{Value: 1 / ((1 + cost) * (1 + cost))}
}
