package boxtree

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/huedex/huedex/internal/kernel"
	"github.com/huedex/huedex/method"
)

const (
	// The limit is kept between these numbers of steps: high, so that rounding
	// loses little, but within what one axis can reach alone.
	fewestSteps, mostSteps = 1500, 4000
	// batchBlocks are bounded stage by stage together, so that their loads overlap.
	batchBlocks = 64
	// lookAhead is how many blocks or rows are fetched before their turn.
	lookAhead = 8
)

// Scan does the work of [method.Scorer.Scan] for a segment whose accelerator is a tree.
func (q *Query) Scan(segment method.Segment, collector method.Collector) {
	if segment.Accelerator.Len() == 0 {
		for row := range segment.Allowed.Rows(segment.Count) {
			collector.Offer(row)
		}
		return
	}
	s := scans.Get().(*scan)
	s.inputs = inputs{q, segment, collector}
	s.start()
	leaves := s.nearLeaves()
	// Small batches come first, since they bring the radius down the most.
	for size := 4; len(leaves) > 0; size = min(2*size, batchBlocks) {
		size = min(size, len(leaves))
		s.visit(leaves[:size])
		leaves = leaves[size:]
	}
	s.inputs = inputs{}
	scans.Put(s)
}

var scans = sync.Pool{New: func() any { return new(scan) }}

type inputs struct {
	query     *Query
	segment   method.Segment
	collector method.Collector
}

type scan struct {
	inputs
	layout
	axes                 []terms
	boxTables, rowTables tables
	// reach is the greatest total of terms at which a row can still score floor.
	floor, reach float64

	batch      [batchBlocks]block
	pending    []*block
	leaves     []uint32
	unsorted   []uint32
	keys       []uint8
	candidates []uint64
}

// block is 32 boxes or rows on their way through the stages.
type block struct {
	totals [kernel.Lanes]uint16
	codes  []byte
	index  int
	within uint32
}

func (s *scan) start() {
	count := int(binary.LittleEndian.Uint32(s.segment.Accelerator.Slice(0, countSize)))
	s.layout = newLayout(s.segment.Count, count)
	header := s.segment.Accelerator.Slice(countSize, count*axisSize)
	s.axes = slices.Grow(s.axes[:0], count)[:count]
	for i := range s.axes {
		s.query.terms(decodeAxis(header[i*axisSize:]), &s.axes[i])
	}
	s.floor = math.NaN()
	s.follow()
	scale := s.scale()
	s.boxTables.fillBoxes(s.axes[:s.boxes.width], scale)
	s.rowTables.fillRows(s.axes, scale)
}

// follow brings reach up to date with the collector.
func (s *scan) follow() {
	if floor := s.collector.Floor(); floor != s.floor {
		s.floor, s.reach = floor, s.query.total(max(s.query.Radius(floor), 0))
	}
}

// scale fits the tables to reach or, while there is none, to a near row's total.
func (s *scan) scale() float64 {
	const least = 1e-30
	if !math.IsInf(s.reach, 1) {
		return mostSteps / max(s.reach, least)
	}
	typical := 0.0
	for i := range s.axes {
		if term := (s.axes[i][cells/4] + s.axes[i][3*cells/4]) / 2; s.query.Metric == LInf {
			typical = max(typical, term)
		} else {
			typical += term / 2
		}
	}
	return mostSteps / max(typical, least)
}

// nearLeaves returns the leaves whose boxes are within reach, about nearest
// first. Each is its box's total times 2¹⁶, plus its index.
func (s *scan) nearLeaves() []uint32 {
	s.unsorted, s.keys = s.unsorted[:0], s.keys[:0]
	for first := 0; first < s.boxes.blocks(); first += batchBlocks {
		s.pending = s.pending[:0]
		for index := first; index < min(first+batchBlocks, s.boxes.blocks()); index++ {
			s.enqueue(index)
		}
		for _, b := range s.bound(s.boxes, &s.boxTables) {
			for within := b.within; within != 0; within &= within - 1 {
				lane := bits.TrailingZeros32(within)
				s.unsorted = append(s.unsorted, uint32(b.totals[lane])<<16|uint32(b.index*kernel.Lanes+lane))
				s.keys = append(s.keys, uint8(min(b.totals[lane]>>5, 255)))
			}
		}
	}
	s.leaves = append(s.leaves[:0], s.unsorted...)
	sortByKey(s.leaves, s.unsorted, s.keys)
	return s.leaves
}

func (s *scan) enqueue(index int) {
	b := &s.batch[len(s.pending)]
	b.totals, b.index = [kernel.Lanes]uint16{}, index
	s.pending = append(s.pending, b)
}

// bound takes the pending blocks through a level's stages, and returns those
// that still have an item within reach.
func (s *scan) bound(l level, t *tables) []*block {
	blocks, limit := s.pending, t.limit(s.reach)
	for first := 0; first < l.width && len(blocks) > 0; first += kernel.LookupPairs {
		start, width := l.stage(0, first)
		pairs, size := t.pairs[first:first+width], width*kernel.Lanes
		for i, b := range blocks {
			if b.codes = s.segment.Accelerator.Slice(start+b.index*size, size); i < lookAhead {
				kernel.Prefetch(b.codes)
			}
		}
		kept := 0
		for i, b := range blocks {
			if i+lookAhead < len(blocks) {
				kernel.Prefetch(blocks[i+lookAhead].codes)
			}
			if s.query.Metric == LInf {
				b.within = kernel.MaxLookups(&b.totals, b.codes, pairs, limit)
			} else {
				b.within = kernel.AddLookups(&b.totals, b.codes, pairs, limit)
			}
			if blocks[kept] = b; b.within != 0 {
				kept++
			}
		}
		blocks = blocks[:kept]
	}
	for _, b := range blocks {
		// The last block is padded.
		b.within &= math.MaxUint32 >> max(0, (b.index+1)*kernel.Lanes-l.items)
	}
	return blocks
}

// visit offers the leaves' rows that are within reach, nearest first.
func (s *scan) visit(leaves []uint32) {
	s.follow()
	s.pending = s.pending[:0]
	limit := s.boxTables.limit(s.reach)
	for _, leaf := range leaves {
		if uint16(leaf>>16) <= limit {
			s.enqueue(int(uint16(leaf)))
		}
	}
	if len(s.pending) == 0 {
		return
	}
	if steps := s.reach * s.rowTables.scale; steps < fewestSteps || steps > mostSteps+1 && !math.IsInf(steps, 1) {
		if scale := s.scale(); scale != s.rowTables.scale {
			s.rowTables.fillRows(s.axes, scale)
		}
	}
	s.collect(s.bound(s.rows, &s.rowTables))
	s.offer()
}

// collect makes a candidate of each allowed row that is within reach: its total
// times 2³², plus its number.
func (s *scan) collect(blocks []*block) {
	for _, b := range blocks {
		first := b.index * leafRows
		b.codes = s.segment.Accelerator.Slice(s.numbers+first*numberSize, min(leafRows, s.rows.items-first)*numberSize)
		kernel.Prefetch(b.codes)
	}
	s.candidates = s.candidates[:0]
	for _, b := range blocks {
		for within := b.within; within != 0; within &= within - 1 {
			lane := bits.TrailingZeros32(within)
			number := b.codes[lane*numberSize:][:numberSize]
			if row := int(number[0]) | int(number[1])<<8 | int(number[2])<<16; s.segment.Allowed.Has(row) {
				s.candidates = append(s.candidates, uint64(b.totals[lane])<<32|uint64(row))
			}
		}
	}
	slices.Sort(s.candidates)
}

func (s *scan) offer() {
	width, fetched := s.segment.Rows.Len()/s.segment.Count, 0
	for i, candidate := range s.candidates {
		if s.follow(); uint16(candidate>>32) > s.rowTables.limit(s.reach) {
			return
		}
		for ; fetched < min(i+lookAhead, len(s.candidates)); fetched++ {
			kernel.Prefetch(s.segment.Rows.Slice(int(uint32(s.candidates[fetched]))*width, width))
		}
		s.collector.Offer(int(uint32(candidate)))
	}
}
