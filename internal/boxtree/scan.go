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
	// firstBatch is small, because the reach falls fastest at the start.
	firstBatch = 4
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
	s.visitRings(s.nearBoxes())
	// Nothing in the pool may point into a segment, which can be unmapped.
	s.inputs, s.batch = inputs{}, [batchBlocks]block{}
	clear(s.boxBlocks)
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
	boxTables tables
	gauges    [1 + verniers]gauge
	// reach is the greatest total of terms at which a row can still score floor.
	floor, reach float64

	batch      [batchBlocks]block
	pending    []*block
	batchSize  int
	boxBlocks  []block
	near       []*block
	candidates []candidate
}

// gauge bounds rows by their cells, or by one vernier.
type gauge struct {
	tables
	axes []terms
	// span is about the greatest total that it can give.
	span float64
}

// block is 32 boxes or rows on their way through the stages.
type block struct {
	totals [kernel.Lanes]uint16
	codes  []byte
	index  int
	within uint32
}

// block returns one with all its items within reach, but not the padding after the last.
func (l level) block(index int) block {
	return block{index: index, within: math.MaxUint32 >> max(0, (index+1)*kernel.Lanes-l.items)}
}

// candidate is a row that no stage has ruled out.
type candidate struct {
	row   int32
	total uint16
}

func (s *scan) start() {
	counts := s.segment.Accelerator.Slice(0, countsSize)
	count := int(binary.LittleEndian.Uint16(counts))
	s.layout = newLayout(s.segment.Count, count, int(binary.LittleEndian.Uint16(counts[2:])))
	header := s.segment.Accelerator.Slice(countsSize, count*axisSize)
	for level := range s.rows {
		g := &s.gauges[level]
		g.axes, g.scale, g.span = slices.Grow(g.axes[:0], count)[:count], 0, math.Inf(1)
		for i := range g.axes {
			if a := decodeAxis(header[i*axisSize:]); level == 0 {
				s.query.terms(&a, &g.axes[i])
			} else {
				s.query.vernierTerms(&a, level-1, &g.axes[i])
			}
		}
		if level > 0 {
			g.span = s.query.typical(g.axes, func(t *terms) float64 { return max(t[0], t[cells/4], t[cells/2], t[3*cells/4]) })
		}
	}
	s.floor = math.NaN()
	s.follow()
	s.boxTables.fillBoxes(s.gauges[0].axes[:s.boxes.width], s.scale())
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
	total := s.reach
	if math.IsInf(total, 1) {
		total = s.query.typical(s.gauges[0].axes, func(t *terms) float64 { return (t[cells/4] + t[3*cells/4]) / 4 })
	}
	return mostSteps / max(total, least)
}

// nearBoxes returns the blocks of boxes that have one within reach.
func (s *scan) nearBoxes() []*block {
	count := s.boxes.blocks()
	s.boxBlocks, s.near = slices.Grow(s.boxBlocks[:0], count)[:count], s.near[:0]
	for index := range count {
		s.boxBlocks[index] = s.boxes.block(index)
		s.near = append(s.near, &s.boxBlocks[index])
	}
	return s.bound(s.near, s.boxes, &s.boxTables)
}

// visitRings visits the leaves in widening rings around the center, since the
// near ones bring in the reach. Within a ring they are in memory order.
func (s *scan) visitRings(boxes []*block) {
	// Looking up nothing just compares the totals with a limit.
	var nothing [1][2]kernel.Table
	var noCodes [kernel.Lanes]byte
	s.pending, s.batchSize = s.pending[:0], firstBatch
	// The rings are an eighth of the reach at first, and far less if that is only a guess.
	ring := mostSteps / 8
	if math.IsInf(s.reach, 1) {
		ring /= 32
	}
	for ; len(boxes) > 0; ring *= 2 {
		for _, b := range boxes {
			limit := uint16(min(ring, int(s.boxTables.limit(s.reach))))
			inside := b.within & kernel.MaxLookups(&b.totals, noCodes[:], nothing[:], limit)
			for b.within &^= inside; inside != 0; inside &= inside - 1 {
				leaf := &s.batch[len(s.pending)]
				*leaf = s.rows[0].block(b.index*kernel.Lanes + bits.TrailingZeros32(inside))
				if s.pending = append(s.pending, leaf); len(s.pending) == s.batchSize {
					s.visitPending()
				}
			}
		}
		if s.visitPending(); ring >= int(s.boxTables.limit(s.reach)) {
			return
		}
	}
}

// bound takes blocks through a level's stages, and returns those
// that still have an item within reach.
func (s *scan) bound(blocks []*block, l level, t *tables) []*block {
	limit := t.limit(s.reach)
	for _, stage := range t.stages {
		first := stage.first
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
				b.within &= kernel.MaxLookups(&b.totals, b.codes, pairs, limit)
			} else {
				b.within &= kernel.AddLookups(&b.totals, b.codes, pairs, limit)
			}
			if blocks[kept] = b; b.within != 0 {
				kept++
			}
		}
		if blocks = blocks[:kept]; kept == 0 {
			break
		}
	}
	return blocks
}

// visitPending offers the pending leaves' rows that are within reach.
func (s *scan) visitPending() {
	if len(s.pending) == 0 {
		return
	}
	leaves, last := s.pending, &s.gauges[0]
	for level, l := range s.rows {
		g := &s.gauges[level]
		if g.span < s.reach*3/2 {
			break
		}
		if scale := s.scale(); g.scale*mostSteps < scale*fewestSteps || g.scale > scale {
			g.fillRows(g.axes, scale)
		}
		for _, leaf := range leaves {
			clear(leaf.totals[:])
		}
		leaves, last = s.bound(leaves, l, &g.tables), g
	}
	s.collect(leaves)
	s.offer(&last.tables)
	s.pending, s.batchSize = s.pending[:0], min(2*s.batchSize, batchBlocks)
}

// collect makes a candidate of each allowed row that is within reach.
func (s *scan) collect(blocks []*block) {
	for _, b := range blocks {
		first := b.index * leafRows
		b.codes = s.segment.Accelerator.Slice(s.numbers+first*numberSize, min(leafRows, s.segment.Count-first)*numberSize)
		kernel.Prefetch(b.codes)
	}
	s.candidates = s.candidates[:0]
	for _, b := range blocks {
		for within := b.within; within != 0; within &= within - 1 {
			lane := bits.TrailingZeros32(within)
			number := b.codes[lane*numberSize:][:numberSize]
			if row := int(number[0]) | int(number[1])<<8 | int(number[2])<<16; s.segment.Allowed.Has(row) {
				s.candidates = append(s.candidates, candidate{int32(row), b.totals[lane]})
			}
		}
	}
}

func (s *scan) offer(t *tables) {
	width, fetched := s.segment.Rows.Len()/s.segment.Count, 0
	for i, c := range s.candidates {
		limit := t.limit(s.reach)
		for ; fetched < min(i+lookAhead, len(s.candidates)); fetched++ {
			if next := s.candidates[fetched]; next.total <= limit {
				kernel.Prefetch(s.segment.Rows.Slice(int(next.row)*width, width))
			}
		}
		if c.total <= limit {
			s.collector.Offer(int(c.row))
			s.follow()
		}
	}
}
