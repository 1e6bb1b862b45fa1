package color

import (
	"maps"
	"slices"
	"sync"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method/color/internal/kernel"
	"github.com/huedex/huedex/query"
)

// An envelope is a fixed matcher that matches every color at least as well as some of the matchers
// that queries use. The accelerator stores each block's highest measures under each envelope, as a
// block-max index of text does for words, and so bounds the score of any query in that block.
type envelope struct {
	matcher
	// others are the further colors of a named palette. One envelope for all of them
	// bounds it far better than the sum of an envelope for each would.
	others []matcher
	// kinds are the maxima that blocks keep, each in a list. The lists are numbered from firstList.
	kinds     kindSet
	firstList int
}

// envelopes has the tighter ones first. To change them is to change the accelerator's version.
var envelopes = sync.OnceValue(func() (all []envelope) {
	bins := envelopeBins()
	all = make([]envelope, 0, 5*len(bins))
	lists := scannedTraitCount
	add := func(kinds kindSet, m matcher, others ...matcher) {
		all = append(all, envelope{m, others, kinds, lists})
		lists += kinds.count()
	}
	for _, graded := range []bool{true, false} {
		for name := range colorspace.Name(colorspace.NameCount) {
			add(allKinds, basicMatcher(query.Basic{Name: name}, graded))
		}
	}
	for _, bin := range bins {
		// An example asks for shares alone, and for so many colors that a loose bound on each adds up.
		for _, part := range refined(bin) {
			add(1<<shareMaximum, aroundAll(part, exampleLooseness))
		}
	}
	for _, bin := range bins {
		add(allKinds&^bandKinds, aroundAll(bin, typedLooseness))
		add(bandKinds, aroundAll(bin, paintLooseness))
	}
	for _, mood := range slices.Sorted(maps.Keys(moodRegions)) {
		add(allKinds, matcherOf(mood, true))
	}
	for name := range colorspace.FinerName(colorspace.FinerCount) {
		add(allKinds, finerMatcher(name))
	}
	for _, palette := range query.Palettes() {
		colors := matchersOf(palette, true)
		add(allKinds, colors[0], colors[1:]...)
	}
	add(allKinds, matcher{box: everyColor})
	return all
})

// refined cuts a bin of dull colors, which most pictures have, into a darker and a lighter half.
func refined(bin region) []region {
	const vivid = 0.1
	if bin.Chroma.Low > vivid {
		return []region{bin}
	}
	darker, lighter := bin, bin
	darker.Lightness.High = (bin.Lightness.Low + bin.Lightness.High) / 2
	lighter.Lightness.Low = darker.Lightness.High
	return []region{darker, lighter}
}

// envelopeRings cut the bytes of OKLCH into bins. A ring has the chromas up to its own, in equal
// arcs of hue and in levels of lightness. The levels are equal from darkest to lightest, and the
// outer two take in the rest.
var envelopeRings = [...]struct{ chroma, arcs, levels, darkest, lightest int }{
	{9, 1, 14, 15, 255},
	{20, 4, 8, 25, 255},
	{36, 7, 8, 35, 250},
	{57, 10, 7, 45, 245},
	{84, 14, 6, 60, 245},
	{117, 14, 5, 70, 245},
	{155, 16, 4, 80, 245},
	{195, 16, 3, 90, 245},
	{255, 16, 2, 90, 200},
}

// envelopeBins returns the bins of the rings that hold a color of sRGB.
func envelopeBins() (bins []region) {
	dullest := 0
	for _, ring := range envelopeRings {
		edge := func(level int) float64 {
			if level%ring.levels == 0 {
				return float64(level / ring.levels)
			}
			return float64(ring.darkest+(ring.lightest-ring.darkest)*level/ring.levels) / 255
		}
		arcWidth := 360 / float64(ring.arcs)
		for level := range ring.levels {
			for arc := range ring.arcs {
				bin := region{
					Lightness: between(edge(level), edge(level+1)),
					Chroma:    between(float64(dullest)/chromaScale, float64(ring.chroma)/chromaScale),
					Hue:       (float64(arc) + 0.5) * arcWidth,
					HueWidth:  arcWidth / 2,
				}
				if touchesSRGB(bin) {
					bins = append(bins, bin)
				}
			}
		}
		dullest = ring.chroma
	}
	return bins
}

// touchesSRGB looks for a real color on a bin's dull side. One that it misses is only searched more slowly.
func touchesSRGB(bin region) bool {
	const steps, margin = 6, 0.9
	for step := range steps + 1 {
		lightness := bin.Lightness.Low + (bin.Lightness.High-bin.Lightness.Low)*float64(step)/steps
		for _, hue := range [...]float64{bin.Hue - bin.HueWidth, bin.Hue, bin.Hue + bin.HueWidth} {
			if colorful.OkLch(lightness, margin*bin.Chroma.Low, hue).IsValid() {
				return true
			}
		}
	}
	return false
}

// aroundAll encloses the matcher of every point in a bin, up to a looseness.
func aroundAll(bin region, looseness float64) matcher {
	// A match is widest for the darkest and most vivid color. The margins cover the rounding to bytes.
	widest := colorspace.OKLab{L: bin.Lightness.Low - 1.0/255, A: bin.Chroma.High + 1.0/chromaScale}
	r := nearby(widest, looseness)
	r.Lightness = bin.Lightness
	r.Chroma = bin.Chroma
	r.Hue = bin.Hue
	r.HueWidth = bin.HueWidth + 360.0/256
	return matcher{box: boxOf(r)}
}

// encloses reports whether no color matches the other better, but for rounding.
func (m *matcher) encloses(other *matcher) bool {
	if m.named && (!other.named || other.name != m.name) {
		return false
	}
	a, b := &m.box, &other.box
	if *a == everyColor {
		return true
	}
	softer := func(a, b kernel.Slope) bool { return a.Gain <= b.Gain }
	turn := int16(int8(a.Hue - b.Hue))
	return a.Base >= b.Base && a.Base+a.Tail >= b.Base+b.Tail &&
		a.Darkest <= b.Darkest && a.Lightest >= b.Lightest && softer(a.Light, b.Light) &&
		a.Dullest <= b.Dullest && softer(a.Duller, b.Duller) &&
		a.Vividest >= b.Vividest && softer(a.Vivider, b.Vivider) &&
		(a.HueWidth >= 128 || a.HueWidth >= b.HueWidth+max(turn, -turn) && softer(a.Turn, b.Turn))
}

// lacks reports whether a matcher is none of the envelope's own.
func (e *envelope) lacks(m matcher) bool { return e.matcher != m && !slices.Contains(e.others, m) }

// envelopeHaving returns an envelope that has all of some matchers as they are, or nil.
func envelopeHaving(matchers ...matcher) *envelope {
	all := envelopes()
	for i := range all {
		// A bin's envelopes keep only some kinds, and are no query's own.
		if e := &all[i]; e.kinds == allKinds && !slices.ContainsFunc(matchers, e.lacks) {
			return e
		}
	}
	return nil
}

// envelopeOf returns an envelope that bounds a matcher, and keeps a kind of maximum. The last bounds any.
func envelopeOf(m *matcher, kind int) *envelope {
	if same := envelopeHaving(*m); same != nil {
		return same
	}
	all := envelopes()
	for i := range all {
		if e := &all[i]; e.kinds.has(kind) && e.others == nil && e.encloses(m) {
			return e
		}
	}
	return &all[len(all)-1]
}

// listsOf returns the numbers of some lists of a kind of maximum that together bound a term.
func listsOf(t *term, kind int) (lists []int) {
	matchers := t.matchers()
	if same := envelopeHaving(matchers...); same != nil {
		return []int{same.list(kind)}
	}
	for i := range matchers {
		lists = append(lists, envelopeOf(&matchers[i], kind).list(kind))
	}
	slices.Sort(lists)
	return slices.Compact(lists)
}
