package color

import (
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
	bin, next, past := position>>8, position>>8+1, float32(position&255)/256
	if next == bins {
		next = 0
	}
	return split{{bin, 1 - past}, {next, past}}
}

// polar is a color in OKLCH, as a descriptor has it.
type polar struct {
	lightness, chroma float32
	hue               uint8
}

func (d *descriptor) polar(slot int) polar {
	return polar{float32(d.plane(lightnessPlane)[slot]) * (1.0 / 255), float32(d.plane(chromaPlane)[slot]) * (1.0 / chromaScale), d.plane(huePlane)[slot]}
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
	grays, hues := splitLine(c.lightness, 0.2, 0.95, cellGrays), splitHue(c.hue, cellHues)
	for cell, cover := range covers {
		if bins := &h.cells[cell]; cover > 0 {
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
	d, names := view(bytes), plainNames()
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
		if h.addCovers(d.polar(slot), &covers); slot == backdropSlot {
			continue
		}
		h.addFine(d.polar(slot), float32(share)*(1.0/wholeShare))
		for _, plane := range [...]int{firstNamePlane, secondNamePlane} {
			if both := d.plane(plane)[slot]; both&15 < wholeNibble && int(both>>4) < len(names) {
				h.names[both>>4] += float32(fraction(names[both>>4].match(d, slot))) * float32(d.plane(saliencePlane)[slot]) * (1.0 / wholeShare)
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
