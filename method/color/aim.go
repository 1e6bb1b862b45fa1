package color

import (
	"cmp"
	"sync"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/query"
)

// Aim returns the vector of the picture that would answer the query best. That works for
// plain names and exact colors, with or without shares and places. The best answers to
// examples, sketches, moods, tones and accents lie far apart, so those have no aim.
func (s *scorer) Aim() (target []float32, depth int) {
	var h histograms
	for i := range s.terms {
		t := &s.terms[i]
		share, covers := t.wanted()
		switch inWords := t.curves[peak].at != nil; {
		case share == 0:
			// The term only rules pictures out.
		case inWords && t.tally.Backdrop == 0 && (t.isPlainName() || t.isPoint()) && share > query.TouchShare:
			h.paint(t, share*float32(t.weight), &covers)
			depth = 1000
		default:
			return nil, 0
		}
	}
	target = make([]float32, dimensions)
	h.roots(target)
	return target, depth
}

func (m *matcher) isPlainName() bool { return m.named && *m == plainNames()[m.name] }
func (m *matcher) isPoint() bool     { return m.box.Darkest == m.box.Lightest }

// wanted returns how much of a term's color scores best, and where.
func (t *term) wanted() (share float32, covers [cellCount]float32) {
	for _, c := range t.cells {
		cell := c.number()
		covers[cell] = float32(fraction(c.Want) * t.curves[inside].best)
		share += covers[cell] / cellCount
	}
	return cmp.Or(float32(t.curves[mass].best), share), covers
}

func (h *histograms) paint(t *term, share float32, covers *[cellCount]float32) {
	if t.isPlainName() {
		// The fine bins only break the ties of the name.
		h.names[t.name], share = h.names[t.name]+share, share*0.05
	}
	for _, example := range t.examples() {
		some := *covers
		for cell := range some {
			some[cell] *= example.weight
		}
		h.addFine(example.polar, share*example.weight)
		h.addCovers(example.polar, &some)
	}
}

type weighted struct {
	polar
	weight float32
}

// examples returns the colors that match best, with weights that add up to 1.
func (m *matcher) examples() (examples []weighted) {
	if box := &m.box; m.isPoint() {
		return []weighted{{polar{float32(box.Darkest) / 255, float32(box.Vividest) / chromaScale, uint8(box.Hue)}, 1}}
	}
	palettes, total := gamut(), float32(0)
	for i := range len(palettes) * slots {
		if match := float32(fraction(m.match(&palettes[i/slots], i%slots))); match > 0.1 {
			fit := match * match * match * match
			examples, total = append(examples, weighted{palettes[i/slots].polar(i % slots), fit}), total+fit
		}
	}
	for i := range examples {
		examples[i].weight /= total
	}
	return examples
}

// gamut is palettes of colors from all over sRGB.
var gamut = sync.OnceValue(func() []descriptor {
	levels := [...]uint8{0, 40, 76, 112, 148, 184, 220, 255}
	const n = len(levels)
	palettes := make([]descriptor, n*n*n/slots+1)
	for i := range len(palettes) * slots {
		var p patch
		p.setColor(colorspace.RGB{R: levels[i%n], G: levels[i/n%n], B: levels[i/n/n%n]}, false)
		palettes[i/slots].setColor(i%slots, &p)
	}
	return palettes
})
