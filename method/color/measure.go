package color

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/huedex/huedex/internal/simd"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color/internal/kernel"
)

// leafMeasurer does what [term.measure] does, for the rows of a leaf, a block at a time.
type leafMeasurer struct {
	measures    [measureCount][leafRows]int16
	match       [leafRows * slots]int16
	otherMatch  [leafRows * slots]int16
	interior    [leafRows * slots]uint8
	accelerator accelerator
}

// noNames is a plane of a leaf in which no swatch has a name.
var noNames = sync.OnceValue(func() []byte { return slices.Repeat([]byte{noName}, leafRows*slots) })

// blocksOf returns the start and the end of the blocks that hold some rows of a leaf.
func blocksOf(rows uint64) (start, end int) {
	start = bits.TrailingZeros64(rows) &^ (lanes - 1)
	end = (bits.Len64(rows) + lanes - 1) &^ (lanes - 1)
	return start, end
}

func (m *leafMeasurer) prefetch(t *term, leaf int, rows uint64) {
	if rows == 0 || t.isTrait {
		return
	}
	start, end := blocksOf(rows)
	for _, plane := range [...]int{lightnessPlane, chromaPlane, huePlane, t.weights} {
		simd.Prefetch(m.accelerator.plane(plane, leaf*leafRows+start, end-start))
	}
	if t.named {
		simd.Prefetch(m.accelerator.plane(firstNamePlane, leaf*leafRows+start, end-start))
		simd.Prefetch(m.accelerator.plane(secondNamePlane, leaf*leafRows+start, end-start))
	}
	for i := range t.cells {
		if plane := t.cells[i].plane; i == 0 || plane != t.cells[i-1].plane {
			simd.Prefetch(m.accelerator.plane(plane, leaf*leafRows+start, end-start))
		}
	}
}

func (m *leafMeasurer) measure(t *term, leaf int, rows uint64) {
	first := leaf * leafRows
	start, end := blocksOf(rows)
	if t.isTrait {
		m.accelerator.traitMasses(m.measures[mass][start:end], t.trait, first+start)
		return
	}
	match := m.match[:(end-start)*slots]
	plane := func(plane int) []byte { return m.accelerator.plane(plane, first+start, end-start) }
	m.accelerator.match(match, &t.matcher, first+start)
	m.accelerator.matchOthers(match, m.otherMatch[:], t.others, first+start)
	if t.skipsSkin {
		kernel.PaletteName(match, plane(skinPlane), noNames(), 0)
	}
	if !t.onlyInside() {
		weights := plane(t.weights)
		if t.background == method.KeepInterior {
			weights = m.withInterior(weights, plane(saliencePlane))
		}
		kernel.PaletteSum(m.measures[mass][start:end], m.measures[peak][start:end], match, weights, &t.tally)
	}
	if len(t.cells) > 0 {
		clear(m.measures[inside][start:end])
	}
	for i := range t.cells {
		kernel.PaletteCover(m.measures[inside][start:end], match, plane(t.cells[i].plane), &t.cells[i].Cell)
	}
}

// withInterior returns blocks of shares in which the backdrop has that of its enclosed areas.
func (m *leafMeasurer) withInterior(shares, saliences []byte) []byte {
	copy(m.interior[:], shares)
	for at := backdropSlot * lanes; at < len(shares); at += kernel.PaletteBlock {
		copy(m.interior[at:at+lanes], saliences[at:])
	}
	return m.interior[:len(shares)]
}

// onlyInside reports whether a term, as a sketch's do, needs no sums and counts every match as it is.
func (t *term) onlyInside() bool {
	return t.curves[mass].at == nil && t.curves[peak].at == nil &&
		t.tally.Backdrop != 0 && t.tally.Cut == 0 && t.tally.Ramp.Gain == 1
}

func (a *accelerator) traitMasses(masses []int16, trait, first int) {
	for i, value := range a.trait(trait, first, len(masses)) {
		masses[i] = traitMass(value)
	}
}

// match is [matcher.match] for whole blocks.
func (a *accelerator) match(match []int16, m *matcher, first int) {
	plane := func(plane int) []byte { return a.plane(plane, first, len(match)/slots) }
	if m.box == everyColor {
		// Doubling a run is many times as fast as a loop.
		match[0] = kernel.PaletteOne
		for done := 1; done < len(match); done *= 2 {
			copy(match[done:], match[:done])
		}
	} else {
		kernel.PaletteMatch(match, plane(lightnessPlane), plane(chromaPlane), plane(huePlane), &m.box)
	}
	if m.named {
		kernel.PaletteName(match, plane(firstNamePlane), plane(secondNamePlane), uint8(m.name))
	}
}
