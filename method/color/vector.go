package color

import (
	"cmp"
	"math"
	"sync"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/query"
)

// A palette's vector is the square roots of three kinds of histogram. Each has a
// fixed length, so a query can leave one at zero and it counts the same for all pictures.
type histograms struct {
	// fine has the subject's colors, on rings in OKLCH.
	fine [fineBins]float32
	// names has the mass of each basic name, and then the rest.
	names [colorspace.NameCount + 1]float32
	// cells has the colors of each cell, coarsely: three grays, and then five hues.
	cells [cellCount][cellGrays + cellHues]float32
}

const (
	fineBins            = 108
	cellGrays, cellHues = 3, 5
	namesOffset         = fineBins
	cellsOffset         = namesOffset + int(colorspace.NameCount) + 1
	dimensions          = cellsOffset + cellCount*(cellGrays+cellHues)
	// The lengths of the histograms, beside 1 for the fine one.
	namesLength, cellLength = 0.7, 0.2
)

// rings divide the fine bins. Photos are mostly dull, so the rings are closer there.
var rings = [...]struct {
	chroma, darkest, lightest float32
	first, tones, hues        int
}{
	{0.003, 0.12, 0.97, 0, 6, 1},
	{0.027, 0.25, 0.9, 6, 4, 6},
	{0.07, 0.3, 0.88, 30, 4, 9},
	{0.16, 0.45, 0.85, 66, 3, 14},
}

// split divides a weight of 1 between two neighboring bins.
type split [2]struct {
	bin    int
	weight float32
}

func ramp(value, from, to float32) float32 { return min(max((value-from)/(to-from), 0), 1) }

func splitLine(value, first, last float32, bins int) split {
	position := ramp(value, first, last) * float32(bins-1)
	bin := min(int(position), bins-2)
	return split{{bin, float32(bin+1) - position}, {bin + 1, position - float32(bin)}}
}

// splitHue has its first bin at red.
func splitHue(hue uint8, bins int) split {
	const red = 18
	position := int(hue-red) * bins
	bin := position >> 8
	past := float32(position&255) / 256
	return split{{bin, 1 - past}, {(bin + 1) % bins, past}}
}

// polar is a color in OKLCH, as a descriptor has it.
type polar struct {
	lightness, chroma float32
	hue               uint8
}

func (d *descriptor) polar(slot int) polar {
	return polar{
		lightness: float32(d.plane(lightnessPlane)[slot]) * (1.0 / 255),
		chroma:    float32(d.plane(chromaPlane)[slot]) * (1.0 / chromaScale),
		hue:       d.plane(huePlane)[slot],
	}
}

func (h *histograms) addFine(c polar, share float32) {
	inner := 0
	for inner < len(rings)-2 && c.chroma > rings[inner+1].chroma {
		inner++
	}
	outward := ramp(c.chroma, rings[inner].chroma, rings[inner+1].chroma)
	for i, weight := range [2]float32{share * (1 - outward), share * outward} {
		ring := &rings[inner+i]
		hues := splitHue(c.hue, ring.hues)
		for _, tone := range splitLine(c.lightness, ring.darkest, ring.lightest, ring.tones) {
			bins := h.fine[ring.first+tone.bin*ring.hues:]
			bins[hues[0].bin] += weight * tone.weight * hues[0].weight
			bins[hues[1].bin] += weight * tone.weight * hues[1].weight
		}
	}
}

func (h *histograms) addCovers(c polar, covers *[cellCount]float32) {
	colored := ramp(c.chroma, 0.015, 0.1)
	grays := splitLine(c.lightness, 0.2, 0.95, cellGrays)
	hues := splitHue(c.hue, cellHues)
	for cell, cover := range covers {
		if cover > 0 {
			bins := &h.cells[cell]
			gray, hued := cover*(1-colored), cover*colored
			bins[grays[0].bin] += gray * grays[0].weight
			bins[grays[1].bin] += gray * grays[1].weight
			bins[cellGrays+hues[0].bin] += hued * hues[0].weight
			bins[cellGrays+hues[1].bin] += hued * hues[1].weight
		}
	}
}

// roots writes the vector. A histogram that adds up to 1 gets its full length.
func (h *histograms) roots(dst []float32) {
	put := func(dst, histogram []float32, length float32) {
		for i, share := range histogram {
			dst[i] = length * float32(math.Sqrt(float64(share)))
		}
	}
	put(dst, h.fine[:], 1)
	put(dst[namesOffset:], h.names[:], namesLength)
	for cell := range h.cells {
		put(dst[cellsOffset+cell*len(h.cells[cell]):], h.cells[cell][:], cellLength)
	}
}

// topUp gives what a histogram lacks of 1 to one of its bins.
func topUp(histogram []float32, bin int) {
	rest := float32(1)
	for _, share := range histogram {
		rest -= share
	}
	histogram[bin] += max(rest, 0)
}

// plainNames match each basic name as a query does.
var plainNames = sync.OnceValue(func() *[colorspace.NameCount]matcher {
	var matchers [colorspace.NameCount]matcher
	for name := range matchers {
		matchers[name] = matcherOf(query.Basic{Name: colorspace.Name(name)}, true)
	}
	return &matchers
})

func (colorMethod) Dimensions() int { return dimensions }

func (colorMethod) Embed(bytes []byte, dst []float32) {
	d := view(bytes)
	names := plainNames()
	var h histograms
	for slot, share := range d.plane(sharePlane) {
		if share == 0 {
			continue
		}
		var covers [cellCount]float32
		for cell := range covers {
			plane, shift := coverNibble(cell)
			covers[cell] = float32(d.plane(plane)[slot]>>shift&15) * (1.0 / wholeNibble)
		}
		h.addCovers(d.polar(slot), &covers)
		if slot == backdropSlot {
			continue
		}
		h.addFine(d.polar(slot), float32(share)*(1.0/wholeShare))
		for _, plane := range [...]int{firstNamePlane, secondNamePlane} {
			name, lack := d.plane(plane)[slot]>>4, d.plane(plane)[slot]&15
			if lack < wholeNibble && int(name) < len(names) {
				salience := float32(d.plane(saliencePlane)[slot]) * (1.0 / wholeShare)
				h.names[name] += float32(fraction(names[name].match(d, slot))) * salience
			}
		}
	}
	// Without this, a transparent picture would be near every query.
	topUp(h.fine[:], rings[0].tones/2)
	topUp(h.names[:], len(h.names)-1)
	for cell := range h.cells {
		topUp(h.cells[cell][:], cellGrays/2)
	}
	h.roots(dst)
}

// Aim returns the vector of the picture that would answer the query best. That works for
// names and exact colors, with or without shares and places. The best answers to
// examples, sketches, moods, filters and accents lie far apart, so those have no target.
func (s *scorer) Aim() (target []float32, depth int) {
	var h histograms
	for i := range s.terms {
		t := &s.terms[i]
		share, covers := t.wanted()
		inWords := t.curves[peak].at != nil && t.brand == nil && len(t.others) == 0
		switch {
		case share == 0:
			// The term only rules pictures out.
		case inWords && t.tally.Backdrop == 0 && (t.isPlainName() || t.compact) && share > query.TouchShare:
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

// wanted returns how much of a term's color scores best, and where.
func (t *term) wanted() (share float32, covers [cellCount]float32) {
	for _, c := range t.cells {
		covers[c.Number] = float32(fraction(c.Want) * t.curves[inside].best)
		share += covers[c.Number] / cellCount
	}
	return cmp.Or(float32(t.curves[mass].best), share), covers
}

func (h *histograms) paint(t *term, share float32, covers *[cellCount]float32) {
	if t.isPlainName() {
		// The fine bins only break the ties of the name.
		h.names[t.name] += share
		share *= 0.05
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
	if m.compact {
		middle := polar{
			lightness: float32(m.box.Darkest+m.box.Lightest) / (2 * 255),
			chroma:    float32(m.box.Dullest+m.box.Vividest) / (2 * chromaScale),
			hue:       uint8(m.box.Hue),
		}
		return []weighted{{middle, 1}}
	}
	palettes := gamut()
	var total float32
	for i := range len(palettes) * slots {
		if match := float32(fraction(m.match(&palettes[i/slots], i%slots))); match > 0.1 {
			fit := match * match * match * match
			examples = append(examples, weighted{palettes[i/slots].polar(i % slots), fit})
			total += fit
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
		palettes[i/slots].paint(i%slots, colorspace.RGB{R: levels[i%n], G: levels[i/n%n], B: levels[i/n/n%n]})
	}
	return palettes
})
