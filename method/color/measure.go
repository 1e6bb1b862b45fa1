package color

import (
	"slices"
	"sync"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color/internal/kernel"
)

// A batch is the numbers of some blocks that are measured together, in rising order.
type batch = []int32

const (
	// batchBlocks is the most blocks in a batch.
	batchBlocks = 16
	batchRows   = batchBlocks * lanes
	// batchSpan is the most blocks from a batch's first to its last. The store verifies them all.
	batchSpan = 128
	// spanBytes is the most that a batch takes of a plane.
	spanBytes = batchSpan*kernel.PlaneBytes + lanes
)

// measurer does what [term.measure] does, for the rows of a batch.
type measurer struct {
	matches      [batchBlocks]kernel.Matches
	otherMatches [batchBlocks]kernel.Matches
	// buckets are the result: those of each measure, for one block's rows after another's.
	buckets     [measureCount][batchRows]uint8
	interior    [spanBytes]uint8
	accelerator accelerator
	fetcher     fetcher
}

// noNames is a plane in which no swatch has a name.
var noNames = sync.OnceValue(func() []byte { return slices.Repeat([]byte{noName}, spanBytes) })

// fetch returns what the next kernel is to fetch.
func (m *measurer) fetch() *kernel.Fetch { return m.fetcher.take(&m.accelerator) }

// measure leaves a term's measures in buckets.
func (m *measurer) measure(b *bound, blocks batch) {
	if b.stored != nil {
		m.load(b.stored, blocks)
		return
	}
	t := b.term
	a := &m.accelerator
	seenSlots := slots
	if t.tally.Backdrop == 0 {
		seenSlots = backdropSlot
	}
	m.match(&t.matcher, t.others, blocks, seenSlots)
	if t.skipsSkin {
		kernel.Name(m.matches[:], blocks, a.span(skinSection, blocks), noNames(), 0, m.fetch())
	}
	counted := m.matches[:]
	if !t.onlyInside() {
		weights := a.span(sectionOf[t.weights], blocks)
		if t.background == method.KeepInterior {
			weights = m.withInterior(weights, blocks)
		}
		m.sum(weights, &t.tally, blocks)
		counted = m.otherMatches[:]
	}
	if t.curves[inside].at != nil {
		m.cover(counted, b.place, blocks)
	}
}

// match is [term.bestMatch] for the first slots.
func (m *measurer) match(first *matcher, others []matcher, blocks batch, slots int) {
	m.matchOne(m.matches[:len(blocks)], first, blocks, slots)
	for i := range others {
		m.matchOne(m.otherMatches[:len(blocks)], &others[i], blocks, slots)
		kernel.Raise(m.matches[:len(blocks)], m.otherMatches[:])
	}
}

// sum measures the mass and the peak, and leaves in otherMatches how much each swatch counts.
func (m *measurer) sum(weights []byte, tally *kernel.Tally, blocks batch) {
	masses, peaks := m.buckets[mass][:], m.buckets[peak][:]
	kernel.Sum(masses, peaks, m.otherMatches[:], m.matches[:], blocks, weights, tally, m.fetch())
}

// cover bounds how much of a place the matches cover.
func (m *measurer) cover(matches []kernel.Matches, place kernel.Place, blocks batch) {
	// Other scans share the place's cells.
	place.Cells = append(make([]kernel.PlaceCell, 0, cellCount), place.Cells...)
	var bands [gridSide][]byte
	for i, c := range place.Cells {
		row, column := int(c.Number/gridSide), int(c.Number%gridSide)
		if bands[row] == nil {
			bands[row] = m.accelerator.span(bandSections+row, blocks)
		}
		place.Cells[i].Covers = bands[row][column*kernel.CellBytes:]
	}
	kernel.Cover(m.buckets[inside][:], matches, blocks, &place, m.fetch())
}

// withInterior returns a plane of shares in which the backdrop has that of its enclosed areas.
func (m *measurer) withInterior(shares []byte, blocks batch) []byte {
	saliences := m.accelerator.span(salienceSection, blocks)
	for _, block := range blocks {
		start := int(block-blocks[0]) * kernel.PlaneBytes
		backdrop := start + backdropSlot*lanes
		copy(m.interior[start:backdrop], shares[start:])
		copy(m.interior[backdrop:][:lanes], saliences[backdrop:])
	}
	return m.interior[:len(shares)]
}

// onlyInside reports whether a term, as a sketch's do, needs no sums and counts every match as it is.
func (t *term) onlyInside() bool {
	return t.curves[mass].at == nil && t.curves[peak].at == nil &&
		t.tally.Backdrop != 0 && t.tally.Cut == 0 && t.tally.Ramp.Gain == 1
}

var fullMatches = kernel.Matches(slices.Repeat([]int16{kernel.PaletteOne}, len(kernel.Matches{})))

// matchOne is [matcher.match] for the first slots of a batch.
func (m *measurer) matchOne(matches []kernel.Matches, color *matcher, blocks batch, slots int) {
	a := &m.accelerator
	if color.box == everyColor {
		for i := range matches {
			matches[i] = fullMatches
		}
	} else {
		kernel.Match(matches, blocks, a.span(colorSection, blocks), &color.box, slots, m.fetch())
	}
	if color.named {
		first, second := a.span(firstNameSection, blocks), a.span(secondNameSection, blocks)
		kernel.Name(matches, blocks, first, second, int(color.name), m.fetch())
	}
}
