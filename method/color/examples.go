package color

import (
	"math"
	"slices"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color/internal/palette"
	"github.com/huedex/huedex/picture"
)

// sketchColors is the most colors of a sketch that count.
const sketchColors = 6

// sketchTerms wants each of a sketch's colors in the cells where it is painted.
// People paint backdrops too, so those count.
func sketchTerms(sketch *picture.Picture) []term {
	var d descriptor
	d.encode(palette.Extract(sketch, palette.Options{Patches: sketchColors, NoBackdrop: true}))
	var terms []term
	for slot := range sketchColors {
		covers := d.covers(slot)
		if covers.sum() == 0 {
			continue
		}
		text := d.name(slot) + " " + covers.inWords()
		// Paint that only strays into a cell says little, and each cell takes time.
		stray := slices.Max(covers[:]) / 5
		for cell, cover := range covers {
			if cover < stray {
				covers[cell] = 0
			}
		}
		t := newTerm(painted(d.color(slot)), graded, 0.008, method.KeepBackground)
		t.text = text
		t.curves[inside] = upTo(t.want(covers), 0.8)
		t.weight = math.Pow(covers.sum(), 0.7)
		terms = append(terms, t)
	}
	return normalize(terms)
}

// paletteTerms returns a term for each of the colors that some pictures have between them.
func paletteTerms(pictures [][]byte, background method.Background) []term {
	swatches := view(pictures[0]).swatches(background)
	if len(pictures) > 1 {
		collection := NewCollection(background)
		for _, bytes := range pictures {
			collection.Add(bytes)
		}
		swatches = collection.palette(palette.MaxPatches, false)
	}
	terms := make([]term, len(swatches))
	for i, swatch := range swatches {
		terms[i] = newTerm(around(swatch.Color, exampleLooseness), graded, swatch.Share/5, background)
		terms[i].text = swatch.Name
		terms[i].weight = math.Sqrt(swatch.Share)
	}
	return normalize(terms)
}

// massAmong returns the mean of a term's mass over some pictures, and the deviation of its root.
func (t *term) massAmong(pictures [][]byte) (mean, deviation float64) {
	var roots, squares float64
	for _, bytes := range pictures {
		m := t.massOf(view(bytes))
		roots += math.Sqrt(m) / float64(len(pictures))
		squares += m / float64(len(pictures))
	}
	return squares, math.Sqrt(max(0, squares-roots*roots))
}

// exampleTerms wants the examples' colors in their shares. Where they disagree on a color, it matters less.
func exampleTerms(likes [][]byte, background method.Background) []term {
	terms := paletteTerms(likes, background)
	if len(terms) == 0 {
		// The examples are entirely transparent, so they want none of any color.
		terms = []term{newTerm(matcher{box: everyColor}, graded, 1, background)}
		terms[0].text = "nothing"
	}
	for i := range terms {
		t := &terms[i]
		mean, deviation := t.massAmong(likes)
		t.curves[mass] = about(mean, shortfall+deviation, surplus+deviation)
	}
	return terms
}

// unlikeTerms counts against the colors that the unwanted pictures have more of than the wanted.
func unlikeTerms(unlikes, likes [][]byte, background method.Background) (terms []term) {
	if len(unlikes) == 0 {
		return nil
	}
	for _, t := range paletteTerms(unlikes, background) {
		unwanted, _ := t.massAmong(unlikes)
		wanted, _ := t.massAmong(likes)
		if unwanted > wanted+trace {
			t.text = "less " + t.text
			t.curves[mass] = fewer(wanted, unwanted, 0.8*(unwanted-wanted)/unwanted)
			terms = append(terms, t)
		}
	}
	return terms
}
