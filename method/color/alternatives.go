package color

import (
	"fmt"
	"slices"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/query"
)

// paletteLooseness widens the match of a named palette's colors, so that they leave no gaps.
const paletteLooseness = paintLooseness

// matchersOf returns a matcher for each alternative of a color, and for each color of a named palette.
func matchersOf(c query.Color, graded bool) []matcher {
	var matchers []matcher
	for _, alternative := range query.Alternatives(c) {
		palette, isPalette := alternative.(query.Palette)
		if !isPalette {
			matchers = append(matchers, matcherOf(alternative, graded))
			continue
		}
		for _, member := range palette.Colors {
			matchers = append(matchers, around(member, paletteLooseness))
		}
	}
	return matchers
}

// colorTerm is [newTerm] for a color of a query. A swatch counts by the alternative that it matches best.
func colorTerm(color query.Color, isGraded bool, c counting, present float64, background method.Background) term {
	matchers := matchersOf(color, isGraded)
	t := newTerm(matchers[0], c, present, background)
	t.others = matchers[1:]
	return t
}

// paletteTerm wants a picture to keep to a named palette. A fair match counts almost in full.
func paletteTerm(palette query.Palette, background method.Background) term {
	t := colorTerm(palette, true, counting{cut: 0.15, gain: 1.5}, 0.008, background)
	t.curves[mass] = upTo(1, 1.5)
	return t
}

// varietyTerms want some of each of a palette's two families of colors, so that one orange is no sunset.
// The weight is that of the palette's own term.
func varietyTerms(palette query.Palette, background method.Background, weight float64) []term {
	var terms []term
	for family := range slices.Chunk(matchersOf(palette, true), len(palette.Colors)/2) {
		t := paletteTerm(palette, background)
		t.matcher, t.others = family[0], family[1:]
		t.curves[mass] = upTo(0.25, 0.5)
		t.weight = weight / 8
		t.text = fmt.Sprintf("%s like %s", palette.Name, palette.Colors[len(terms)*len(family)].Hex())
		terms = append(terms, t)
	}
	return terms
}

// bestMatch is a swatch's match under the best of the term's matchers.
func (t *term) bestMatch(d *descriptor, slot int) int16 {
	best := t.match(d, slot)
	for i := range t.others {
		best = max(best, t.others[i].match(d, slot))
	}
	return best
}

func (t *term) matchers() []matcher { return append([]matcher{t.matcher}, t.others...) }
