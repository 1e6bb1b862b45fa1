package color

import (
	"math"
	"math/bits"
	"slices"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color/internal/kernel"
)

// These are the kinds of maxima that a block can keep for an envelope.
const (
	// peakMaximum is the best match of a swatch.
	peakMaximum = iota
	// salienceMaximum is the salience that matches.
	salienceMaximum
	// shareMaximum is the share that matches, with or without the backdrop.
	shareMaximum
	// generousMaximum is the same, counted as [generous] does.
	generousMaximum
	// bandMaxima are how much of each row of the grid matches.
	bandMaxima
	kindCount = bandMaxima + gridSide
)

// kindSet has a bit for each kind of maximum.
type kindSet uint8

const (
	allKinds  kindSet = 1<<kindCount - 1
	bandKinds kindSet = allKinds >> bandMaxima << bandMaxima
)

func (s kindSet) has(kind int) bool { return s>>kind&1 != 0 }
func (s kindSet) count() int        { return bits.OnesCount8(uint8(s)) }

// list returns the number of one of the envelope's lists of block maxima.
func (e *envelope) list(kind int) int { return e.firstList + (e.kinds & (1<<kind - 1)).count() }

// listCount is the number of lists. Those of the traits come first.
func listCount() int { return envelopes()[len(envelopes())-1].list(kindCount) }

// findMaxima writes all the maxima. It takes a batch at a time, which stays in the cache meanwhile.
func (a *accelerator) findMaxima() {
	all := make([]int32, a.blocks)
	for block := range all {
		all[block] = int32(block)
	}
	for trait := range scannedTraitCount {
		kernel.RaiseMaxima(a.maxima(trait), a.span(traitSections+trait, all))
	}
	m := &measurer{accelerator: *a}
	for blocks := range slices.Chunk(all, batchBlocks) {
		m.storeNames(blocks)
		for i := range envelopes() {
			m.findMaxima(&envelopes()[i], blocks)
		}
	}
}

// bandPlaces are the rows of the grid. Their measure is 1 when all of one is covered.
var bandPlaces = func() (places [gridSide]kernel.Place) {
	for row := range places {
		cells := make([]kernel.Cell, gridSide)
		for column := range cells {
			number := int16(row*gridSide + column)
			cells[column] = kernel.Cell{Number: number, Want: kernel.PaletteOne, Scale: kernel.PaletteOne / gridSide}
		}
		places[row] = kernel.NewPlace(cells, true)
	}
	return places
}()

func tallyOf(c counting, background method.Background) kernel.Tally {
	return newTerm(matcher{}, c, 0, background).tally
}

// sums say which measure of which tally raises each kind of maximum.
var sums = [...]struct {
	kind, measure, weights int
	tally                  kernel.Tally
}{
	{peakMaximum, peak, shareSection, tallyOf(graded, method.KeepBackground)},
	{salienceMaximum, mass, salienceSection, tallyOf(graded, method.IgnoreBackground)},
	{shareMaximum, mass, shareSection, tallyOf(graded, method.KeepBackground)},
	{shareMaximum, mass, shareSection, tallyOf(graded, method.IgnoreBackground)},
	{generousMaximum, mass, shareSection, tallyOf(generous, method.KeepBackground)},
	{generousMaximum, mass, shareSection, tallyOf(generous, method.IgnoreBackground)},
}

// findMaxima writes an envelope's maxima for a batch without gaps.
func (m *measurer) findMaxima(e *envelope, blocks batch) {
	raise := func(kind, measure int) {
		kernel.RaiseMaxima(m.accelerator.maxima(e.list(kind))[blocks[0]:][:len(blocks)], m.buckets[measure][:])
	}
	m.match(&e.matcher, e.others, blocks, slots)
	for band, place := range bandPlaces {
		if e.kinds.has(bandMaxima + band) {
			m.cover(m.matches[:], place, blocks)
			raise(bandMaxima+band, inside)
		}
	}
	for i := range sums {
		if s := &sums[i]; e.kinds.has(s.kind) {
			m.sum(m.accelerator.span(s.weights, blocks), &s.tally, blocks)
			raise(s.kind, s.measure)
		}
	}
}

// highest returns the block maxima of one kind for a term that is bounded by several lists of them.
// Its best swatch is the best in any list, and what matches it is at most their sum.
func (a *accelerator) highest(lists []int, isPeak bool) []byte {
	all := a.maxima(lists[0])
	if len(lists) == 1 {
		return all
	}
	all = slices.Clone(all)
	for _, list := range lists[1:] {
		more := a.maxima(list)[:len(all)]
		if isPeak {
			for block, highest := range more {
				all[block] = max(all[block], highest)
			}
			continue
		}
		for block, highest := range more {
			// Each maximum has lost its low bits and has its own rounding, which the 2 makes up for.
			all[block] = uint8(min(int(all[block])+int(highest)+2, math.MaxUint8))
		}
	}
	return all
}
