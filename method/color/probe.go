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

// probes are matchers that are measured ahead, when the accelerator is built. A term
// is bounded by the first that covers it. To change one is to change the accelerator's version.
var probes = sync.OnceValue(func() (all []matcher) {
	for _, graded := range []bool{true, false} {
		for name := range colorspace.Name(colorspace.NameCount) {
			all = append(all, within(query.Basic{Name: name}, graded))
		}
	}
	dullest := 0
	for _, ring := range probeRings {
		edge := func(level int) float64 {
			if level%ring.levels == 0 {
				return float64(level / ring.levels)
			}
			return float64(ring.darkest+(ring.lightest-ring.darkest)*level/ring.levels) / 255
		}
		chroma, width := interval{float64(dullest) / chromaScale, float64(ring.chroma) / chromaScale}, 360/float64(ring.arcs)
		for level := range ring.levels {
			for arc := range ring.arcs {
				if bin := (region{lightness: interval{edge(level), edge(level + 1)}, chroma: chroma, hue: (float64(arc) + 0.5) * width, hueWidth: width / 2}); bin.touchesSRGB() {
					all = append(all, aroundAll(bin))
				}
			}
		}
		dullest = ring.chroma
	}
	for _, mood := range slices.Sorted(maps.Keys(moodRegions)) {
		all = append(all, matcherOf(mood, true))
	}
	return append(all, matcher{box: everyColor})
})

// probeRings cut the bytes of OKLCH into bins. A ring has the chromas up to its own, in equal arcs of hue and in
// levels of lightness. Those are equal from darkest to lightest, and the outer two take in the rest.
var probeRings = [...]struct{ chroma, arcs, levels, darkest, lightest int }{
	{9, 1, 14, 15, 255}, {20, 4, 8, 25, 255}, {36, 7, 8, 35, 250}, {57, 10, 7, 45, 245},
	{84, 14, 6, 60, 245}, {117, 14, 5, 70, 245}, {155, 16, 4, 80, 245}, {195, 16, 3, 90, 245}, {255, 16, 2, 90, 200},
}

// touchesSRGB looks for a real color on a bin's dull side. One that it misses is only searched more slowly.
func (r region) touchesSRGB() bool {
	const steps, margin = 6, 0.9
	for i := range (steps + 1) * 3 {
		lightness := r.lightness.low + (r.lightness.high-r.lightness.low)*float64(i/3)/steps
		if colorful.OkLch(lightness, margin*r.chroma.low, r.hue+float64(i%3-1)*r.hueWidth).IsValid() {
			return true
		}
	}
	return false
}

// aroundAll covers the matcher of every point in a bin, be it typed or painted.
func aroundAll(bin region) matcher {
	// A match is widest for the darkest and most vivid color. The margins cover the rounding to bytes.
	r := nearby(colorspace.OKLab{L: bin.lightness.low - 1.0/255, A: bin.chroma.high + 1.0/chromaScale}, paintLooseness)
	r.lightness, r.chroma, r.hue, r.hueWidth = bin.lightness, bin.chroma, bin.hue, bin.hueWidth+360.0/256
	return matcher{box: r.box()}
}

// covers reports whether no color matches the other better, but for rounding.
func (m *matcher) covers(other *matcher) bool {
	if m.named && (!other.named || other.name != m.name) {
		return false
	}
	a, b := &m.box, &other.box
	softer := func(a, b kernel.Slope) bool { return a.Gain <= b.Gain }
	turn := int16(int8(a.Hue - b.Hue))
	return *a == everyColor || a.Base >= b.Base && a.Base+a.Tail >= b.Base+b.Tail &&
		a.Darkest <= b.Darkest && a.Lightest >= b.Lightest && softer(a.Light, b.Light) &&
		a.Dullest <= b.Dullest && a.Vividest >= b.Vividest && softer(a.Duller, b.Duller) && softer(a.Vivider, b.Vivider) &&
		(a.HueWidth >= 128 || a.HueWidth >= b.HueWidth+max(turn, -turn) && softer(a.Turn, b.Turn))
}

// probeOf returns the number of the probe that bounds a matcher. The last bounds any.
func probeOf(m *matcher) int {
	if same := slices.Index(probes(), *m); same >= 0 {
		return same
	}
	return slices.IndexFunc(probes(), func(probe matcher) bool { return probe.covers(m) })
}

// A probe's readings are its best match, and what matches it: by salience, by share with or without
// the backdrop, and of each row of the grid.
const (
	peakReading = iota
	salienceReading
	shareReading
	bandReadings
	readingCount = bandReadings + gridSide
)

// A summary is a byte for each block: the top bits of a trait's or a reading's highest value in it.
func summaryOf(probe, reading int) int { return traitCount + probe*readingCount + reading }

// summarize writes all the summaries of some whole blocks.
func (a *accelerator) summarize(first, count int) {
	values, peaks, match := make([]int16, count), make([]int16, count), make([]int16, count*slots)
	keep := func(summary int, values []int16) {
		highest := a.summary(summary)[first/lanes:][:count/lanes]
		for block := range highest {
			v := (*[lanes]int16)(values[block*lanes:])
			most := max(max(v[0], v[1], v[2], v[3]), max(v[4], v[5], v[6], v[7]), max(v[8], v[9], v[10], v[11]), max(v[12], v[13], v[14], v[15]))
			highest[block] = max(highest[block], uint8(most>>bucketShift))
		}
	}
	for trait := range traitCount {
		a.traitMasses(values, trait, first)
		keep(trait, values)
	}
	whole, subject := newTerm(matcher{}, graded, 0, method.KeepBackground).tally, newTerm(matcher{}, graded, 0, method.IgnoreBackground).tally
	for i := range probes() {
		a.match(match, &probes()[i], first)
		for band := range gridSide {
			clear(values)
			for cell := band * gridSide; cell < (band+1)*gridSide; cell++ {
				plane, shift := coverNibble(cell)
				kernel.PaletteCover(values, match, a.plane(plane, first, count), &kernel.Cell{Shift: int16(shift), Want: kernel.PaletteOne, Scale: kernel.PaletteOne / gridSide})
			}
			keep(summaryOf(i, bandReadings+band), values)
		}
		sum := func(reading, weights int, tally *kernel.Tally) {
			kernel.PaletteSum(values, peaks, match, a.plane(weights, first, count), tally)
			keep(summaryOf(i, reading), values)
		}
		// A sum without the backdrop clears its match, so those come last.
		sum(shareReading, sharePlane, &whole)
		keep(summaryOf(i, peakReading), peaks)
		sum(shareReading, sharePlane, &subject)
		sum(salienceReading, saliencePlane, &subject)
	}
}
