package color

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/huedex/huedex/internal/kernel"
	"github.com/huedex/huedex/method"
)

// The accelerator is the descriptors transposed, so that the kernels can measure
// a block of 16 pictures at once, and a query reads only the planes that it
// needs. Each plane but the sRGB ones runs over the whole segment, padded to
// whole blocks; each trait follows.
const (
	lanes         = kernel.PaletteLanes
	scannedPlanes = rgbPlanes
)

func padded(rows int) int { return (rows + lanes - 1) / lanes * lanes }

func (colorMethod) Accelerate(rows []byte) []byte {
	count := len(rows) / width
	length := padded(count)
	accelerator := make([]byte, length*(scannedPlanes*slots+traitCount))
	for row := range count {
		d := view(rows[row*width:])
		for plane := range scannedPlanes {
			block := accelerator[plane*slots*length+row/lanes*kernel.PaletteBlock+row%lanes:]
			for slot, value := range d.plane(plane) {
				block[slot*lanes] = value
			}
		}
		for trait := range traitCount {
			accelerator[(scannedPlanes*slots+trait)*length+row] = d[traitsOffset+trait]
		}
	}
	return accelerator
}

// bound holds, for each measure of a term, the least that it can cost when its
// top eight bits are known. A cost is minus the weighted logarithm of a score, so costs add up.
type bound struct {
	*term
	costs [measureCount][256]float32
}

const bucketShift = 7

// rejected is the cost of failing a filter, and unlimited a budget that allows anything else.
const (
	rejected  = 1e9
	unlimited = 1e6
)

func (s *scorer) buildBounds() {
	s.bounds = make([]bound, len(s.terms))
	for i := range s.terms {
		b := &s.bounds[i]
		b.term = &s.terms[i]
		for measure, c := range b.curves {
			for bucket := 0; c.at != nil && bucket < len(b.costs[measure]); bucket++ {
				low := int16(bucket << bucketShift)
				best := c.at(min(max(c.best, fraction(low)), fraction(low|(1<<bucketShift-1))))
				b.costs[measure][bucket] = float32(min(-b.weight*math.Log(best)*(1-1e-5), rejected))
			}
		}
	}
	// The term that costs most when its color is missing rules out the most pictures.
	slices.SortStableFunc(s.bounds, func(a, b bound) int { return cmp.Compare(b.stake(), a.stake()) })
}

func (b *bound) stake() float32 {
	// Vivid colors are missing more often.
	return (b.costs[mass][0] + b.costs[peak][0] + b.costs[inside][0]) * (1 + float32(b.box.Dullest)/30)
}

// chunk is the number of rows whose measures stay in the first cache.
const chunk = 16 * lanes

// scan is the state of one pass over a segment.
type scan struct {
	segment  method.Segment
	match    [chunk * slots]int16
	measures [measureCount][chunk]int16
	spent    [chunk]float32
	rows     [chunk]uint8
}

// Scan measures one term after another, and drops a row once its costs leave it below the floor.
func (s *scorer) Scan(segment method.Segment, collector method.Collector) {
	s.once.Do(s.buildBounds)
	sc, lead := &scan{segment: segment}, &s.bounds[0]
	floor, budget, window := -1.0, float32(0), window{}
	for first := 0; first < segment.Count; first += chunk {
		if raised := collector.Floor(); raised > 1 {
			return
		} else if raised != floor {
			floor, budget = raised, budgetAt(raised)
			window = lead.window(budget)
		}
		count := min(chunk, segment.Count-first)
		if segment.Allowed != nil && segment.Allowed[first/64:(first+count+63)/64].Count(count) == 0 {
			continue
		}
		sc.measureBlocks(lead.term, first, 0, padded(count))
		alive := sc.charge(lead, sc.admit(window, first, count), budget)
		for i := 1; i < len(s.bounds) && len(alive) > 0; i++ {
			sc.measureRows(s.bounds[i].term, first, alive)
			alive = sc.charge(&s.bounds[i], alive, budget)
		}
		for _, row := range alive {
			if sc.spent[row] <= budget {
				collector.Offer(first + int(row))
				budget = budgetAt(collector.Floor())
			}
		}
	}
}

func budgetAt(floor float64) float32 { return float32(min(-math.Log(max(floor, 0))+1e-9, unlimited)) }

// window is the range of one measure outside which its cost alone is over the budget.
type window struct {
	measure   int
	low, high uint64
}

func (b *bound) window(budget float32) window {
	w := window{measure: mass, low: 0, high: kernel.PaletteOne}
	if len(b.cells) > 0 {
		w.measure = inside
	}
	costs := &b.costs[w.measure]
	for w.low < w.high && costs[w.low>>bucketShift] > budget {
		w.low += 1 << bucketShift
	}
	for w.low < w.high && costs[w.high>>bucketShift] > budget {
		w.high -= 1 << bucketShift
	}
	return w
}

// admit lists a chunk's allowed rows that are in the window. Few are, so it tests
// four at once: the top bit of a lane survives a subtraction that does not borrow.
func (sc *scan) admit(w window, first, count int) []uint8 {
	const each, tops = 0x0001000100010001, 0x8000800080008000
	rows, low, high := sc.rows[:0], w.low*each, w.high*each|tops
	for at := 0; at < count; at += 4 {
		m := sc.measures[w.measure][at:][:4]
		four := uint64(uint16(m[0])) | uint64(uint16(m[1]))<<16 | uint64(uint16(m[2]))<<32 | uint64(uint16(m[3]))<<48
		for within := ((four | tops) - low) & (high - four) & tops; within != 0; within &= within - 1 {
			if row := at + bits.TrailingZeros64(within)/16; row < count && sc.segment.Allowed.Has(first+row) {
				rows, sc.spent[row] = append(rows, uint8(row)), 0
			}
		}
	}
	return rows
}

// charge adds a term's costs to the rows, and returns those within the budget.
func (sc *scan) charge(b *bound, rows []uint8, budget float32) []uint8 {
	kept := 0
	for _, row := range rows {
		spent := sc.spent[row] + b.costs[mass][uint8(sc.measures[mass][row]>>bucketShift)] +
			b.costs[peak][uint8(sc.measures[peak][row]>>bucketShift)] + b.costs[inside][uint8(sc.measures[inside][row]>>bucketShift)]
		sc.spent[row], rows[kept] = spent, row
		if spent <= budget {
			kept++
		}
	}
	return rows[:kept]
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
	accelerator, length := sc.segment.Accelerator, padded(sc.segment.Count)
	if t.isTrait {
		for i, trait := range accelerator.Slice((scannedPlanes*slots+t.trait)*length+first+start, end-start) {
			sc.measures[mass][start+i] = traitMass(trait)
		}
		return
	}
	match := sc.match[:(end-start)*slots]
	plane := func(plane int) []byte { return accelerator.Slice((plane*length+first+start)*slots, len(match)) }
	kernel.PaletteMatch(match, plane(lightnessPlane), plane(chromaPlane), plane(huePlane), &t.box)
	if t.named {
		kernel.PaletteName(match, plane(firstNamePlane), plane(secondNamePlane), uint8(t.name))
	}
	kernel.PaletteSum(sc.measures[mass][start:end], sc.measures[peak][start:end], match, plane(t.weights), &t.tally)
	clear(sc.measures[inside][start:end])
	for i := range t.cells {
		kernel.PaletteCover(sc.measures[inside][start:end], match, plane(t.cells[i].plane), &t.cells[i].Cell)
	}
}
