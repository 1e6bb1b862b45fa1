package color

import (
	"maps"
	"slices"
	"sync"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color/internal/kernel"
	"github.com/huedex/huedex/query"
)

// An envelope is a fixed matcher that matches every color at least as well as some of the matchers
// that queries use. The accelerator stores each block's highest measures under each envelope, as a
// block-max index of text does for words, and so bounds the score of any query in that block.
//
// To change the envelopes is to change the accelerator's version.
var envelopes = sync.OnceValue(func() (all []matcher) {
	for _, graded := range []bool{true, false} {
		for name := range colorspace.Name(colorspace.NameCount) {
			all = append(all, basicMatcher(query.Basic{Name: name}, graded))
		}
	}
	for _, bin := range envelopeBins() {
		all = append(all, aroundAll(bin))
	}
	for _, mood := range slices.Sorted(maps.Keys(moodRegions)) {
		all = append(all, matcherOf(mood, true))
	}
	for name := range colorspace.FinerName(colorspace.FinerCount) {
		all = append(all, finerMatcher(name))
	}
	return append(all, matcher{box: everyColor})
})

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

// aroundAll encloses the matcher of every point in a bin, be it typed or painted.
func aroundAll(bin region) matcher {
	// A match is widest for the darkest and most vivid color. The margins cover the rounding to bytes.
	widest := colorspace.OKLab{L: bin.Lightness.Low - 1.0/255, A: bin.Chroma.High + 1.0/chromaScale}
	r := nearby(widest, paintLooseness)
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

// envelopeOf returns the number of the envelope that bounds a matcher. The last bounds any.
func envelopeOf(m *matcher) int {
	if same := slices.Index(envelopes(), *m); same >= 0 {
		return same
	}
	return slices.IndexFunc(envelopes(), func(envelope matcher) bool { return envelope.encloses(m) })
}

// These are the maxima that a block keeps for each envelope.
const (
	// peakMaximum is the best match of a swatch.
	peakMaximum = iota
	// salienceMaximum is the salience that matches.
	salienceMaximum
	// shareMaximum is the share that matches, with or without the backdrop.
	shareMaximum
	// bandMaxima are how much of each row of the grid matches.
	bandMaxima
	maximaPerEnvelope = bandMaxima + gridSide
)

// maximaOf returns the number of a list of block maxima. The traits' lists come first.
func maximaOf(envelope, kind int) int { return scannedTraitCount + envelope*maximaPerEnvelope + kind }

// findMaxima writes all the maxima of some whole blocks.
func (a *accelerator) findMaxima(first, count int) {
	values := make([]int16, count)
	peaks := make([]int16, count)
	match := make([]int16, count*slots)
	for trait := range scannedTraitCount {
		a.traitMasses(values, trait, first)
		a.raiseMaxima(trait, first, values)
	}
	whole := newTerm(matcher{}, graded, 0, method.KeepBackground).tally
	subject := newTerm(matcher{}, graded, 0, method.IgnoreBackground).tally
	scratch := make([]int16, len(match))
	for i, matchers := range append(slices.Collect(slices.Chunk(envelopes(), 1)), paletteEnvelopes()...) {
		a.match(match, &matchers[0], first)
		a.matchOthers(match, scratch, matchers[1:], first)
		for band := range gridSide {
			clear(values)
			for number := band * gridSide; number < (band+1)*gridSide; number++ {
				plane, shift := coverNibble(number)
				all := kernel.Cell{Shift: int16(shift), Want: kernel.PaletteOne, Scale: kernel.PaletteOne / gridSide}
				kernel.PaletteCover(values, match, a.plane(plane, first, count), &all)
			}
			a.raiseMaxima(maximaOf(i, bandMaxima+band), first, values)
		}
		sum := func(kind, weights int, tally *kernel.Tally) {
			kernel.PaletteSum(values, peaks, match, a.plane(weights, first, count), tally)
			a.raiseMaxima(maximaOf(i, kind), first, values)
		}
		// A sum without the backdrop clears the backdrop's match, so those come last.
		sum(shareMaximum, sharePlane, &whole)
		a.raiseMaxima(maximaOf(i, peakMaximum), first, peaks)
		sum(shareMaximum, sharePlane, &subject)
		sum(salienceMaximum, saliencePlane, &subject)
	}
}

// raiseMaxima raises each block's maximum to the top eight bits of the highest of its values.
func (a *accelerator) raiseMaxima(list, first int, values []int16) {
	maxima := a.maxima(list)[first/lanes:][:len(values)/lanes]
	for block := range maxima {
		v := (*[lanes]int16)(values[block*lanes:])
		highest := max(max(v[0], v[1], v[2], v[3]), max(v[4], v[5], v[6], v[7]),
			max(v[8], v[9], v[10], v[11]), max(v[12], v[13], v[14], v[15]))
		maxima[block] = max(maxima[block], uint8(highest>>bucketShift))
	}
}
