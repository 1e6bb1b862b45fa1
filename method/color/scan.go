package color

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"
	"unsafe"

	"github.com/huedex/huedex/internal/kernel"
	"github.com/huedex/huedex/method"
)

// chunk is the number of rows whose measures stay in the first cache.
const chunk = 16 * lanes

// scan is the state of one pass over a segment. Its rows are positions in the
// accelerator, counted from the start of a chunk.
type scan struct {
	// measures come first, where they are aligned for reading four at a time.
	measures [measureCount][chunk]int16
	match    [chunk * slots]int16
	spent    [chunk]float32
	rows     [chunk]uint8

	accelerator accelerator
	allowed     method.Mask
}

// Scan measures one term after another, and drops a row once its costs leave it below the floor.
func (s *scorer) Scan(segment method.Segment, collector method.Collector) {
	s.once.Do(s.buildBounds)
	sc, lead := &scan{accelerator: accelerator{segment.Accelerator, padded(segment.Count)}, allowed: segment.Allowed}, s.bounds[0]
	floor, budget, window := -1.0, float32(0), window{}
	follow := func() {
		if raised := collector.Floor(); raised != floor {
			floor, budget = raised, budgetAt(raised)
			window = lead.window(budget)
		}
	}
	for first := 0; first < segment.Count; first += chunk {
		if follow(); floor > 1 || window.low > window.high {
			return
		}
		count := min(chunk, segment.Count-first)
		sc.measureLead(lead, window, first, count)
		alive := sc.charge(lead, sc.admit(window, first, count), budget)
		for i := 1; i < len(s.bounds) && len(alive) > 0; i++ {
			sc.measureRows(s.bounds[i].term, first, alive)
			alive = sc.charge(s.bounds[i], alive, budget)
		}
		for _, row := range alive {
			if sc.spent[row] <= budget {
				collector.Offer(int(binary.LittleEndian.Uint32(sc.accelerator.origins(first+int(row), 1))))
				follow()
			}
		}
	}
}

// measureLead measures the first term, in every block that could be in the window.
// A name alone is cheap to measure, and no less than the name within its box.
func (sc *scan) measureLead(lead *bound, w window, first, count int) {
	if lead.byName == nil || w.low < kernel.PaletteOne/10 {
		sc.measureBlocks(lead.term, first, 0, padded(count))
		return
	}
	sc.measureBlocks(lead.byName, first, 0, padded(count))
	rows := sc.rows[:0]
	w.high = kernel.PaletteOne
	for block := 0; block < count; block += lanes {
		if sc.anyWithin(w, block) {
			rows = append(rows, uint8(block))
		}
	}
	sc.measureRows(lead.term, first, rows)
}

// anyWithin reports whether a block has a row in the window. It tests four rows
// at once: the top bit of a lane survives a subtraction that does not borrow.
func (sc *scan) anyWithin(w window, block int) bool {
	const each, tops = 0x0001000100010001, 0x8000800080008000
	m, low, high := (*[lanes / 4]uint64)(unsafe.Pointer(&sc.measures[w.measure][block])), w.low*each, w.high*each|tops
	within := func(four uint64) uint64 { return ((four | tops) - low) & (high - four) }
	return (within(m[0])|within(m[1])|within(m[2])|within(m[3]))&tops != 0
}

// admit lists a chunk's allowed rows that are in the window.
func (sc *scan) admit(w window, first, count int) []uint8 {
	kept, measures := 0, &sc.measures[w.measure]
	for block := 0; block < count; block += lanes {
		if !sc.anyWithin(w, block) {
			continue
		}
		for row := block; row < min(block+lanes, count); row++ {
			sc.rows[uint8(kept)], sc.spent[uint8(row)] = uint8(row), 0
			measure := uint64(measures[uint8(row)])
			kept += int(^((measure - w.low) | (w.high - measure)) >> 63)
		}
	}
	if sc.allowed == nil || kept == 0 {
		return sc.rows[:kept]
	}
	origins := sc.accelerator.origins(first, count)
	return slices.DeleteFunc(sc.rows[:kept], func(row uint8) bool {
		return !sc.allowed.Has(int(binary.LittleEndian.Uint32(origins[originSize*int(row):])))
	})
}

// charge adds a term's costs to the rows, and returns those within the budget.
func (sc *scan) charge(b *bound, rows []uint8, budget float32) []uint8 {
	kept, weight := 0, float32(b.weight)
	for _, row := range rows {
		factor := b.factors[mass][uint8(sc.measures[mass][row]>>bucketShift)] * b.factors[peak][uint8(sc.measures[peak][row]>>bucketShift)] *
			b.factors[inside][uint8(sc.measures[inside][row]>>bucketShift)]
		spent := sc.spent[row] + weight*(factor-1)
		sc.spent[row], sc.rows[uint8(kept)] = spent, row
		// The sign bit keeps a branch that cannot be predicted out of the loop.
		kept += int(^math.Float32bits(budget-spent) >> 31)
	}
	return sc.rows[:kept]
}

// measureRows measures the runs of blocks that the rows are in.
func (sc *scan) measureRows(t *term, first int, rows []uint8) {
	for len(rows) > 0 {
		start := int(rows[0]) &^ (lanes - 1)
		end := start + lanes
		for ; len(rows) > 0 && int(rows[0]) < end+lanes; rows = rows[1:] {
			end = int(rows[0])&^(lanes-1) + lanes
		}
		sc.measureBlocks(t, first, start, end)
	}
}

// measureBlocks is [term.measure] for a chunk's rows from start to end.
func (sc *scan) measureBlocks(t *term, first, start, end int) {
	if t.isTrait {
		masses := sc.measures[mass][start:end]
		for i, trait := range sc.accelerator.trait(t.trait, first+start, end-start) {
			masses[i] = traitMass(trait)
		}
		return
	}
	match := sc.match[:(end-start)*slots]
	plane := func(plane int) []byte { return sc.accelerator.plane(plane, first+start, end-start) }
	if t.box.Base == everyColor.Base {
		copy(match, allMatch())
	} else {
		kernel.PaletteMatch(match, plane(lightnessPlane), plane(chromaPlane), plane(huePlane), &t.box)
	}
	if t.named {
		kernel.PaletteName(match, plane(firstNamePlane), plane(secondNamePlane), uint8(t.name))
	}
	if !t.onlyInside() {
		kernel.PaletteSum(sc.measures[mass][start:end], sc.measures[peak][start:end], match, plane(t.weights), &t.tally)
	}
	if len(t.cells) > 0 {
		clear(sc.measures[inside][start:end])
	}
	for i := range t.cells {
		kernel.PaletteCover(sc.measures[inside][start:end], match, plane(t.cells[i].plane), &t.cells[i].Cell)
	}
}

// onlyInside reports whether a term, as a sketch's do, needs no sums and counts every match as it is.
func (t *term) onlyInside() bool {
	return t.curves[mass].at == nil && t.curves[peak].at == nil && t.tally.Backdrop != 0 && t.tally.Cut == 0 && t.tally.Ramp.Gain == 1
}

var allMatch = sync.OnceValue(func() []int16 { return slices.Repeat([]int16{kernel.PaletteOne}, chunk*slots) })
