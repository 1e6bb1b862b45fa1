package boxtree

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/huedex/huedex/internal/simd"
	"github.com/huedex/huedex/method"
)

const (
	// The limit is kept between these numbers of steps: high, so that rounding
	// loses little, but within what one axis can reach alone.
	fewestSteps, mostSteps = 1500, 4000
	// A batch of leaves goes through each stage together, so that their loads overlap.
	// In a sweep the reach has little left to gain between batches, so those are larger.
	ringBatch, sweepBatch = 256, 1024
	// settlingLeaves is how many leaves give a first reach by which to judge the boxes.
	settlingLeaves = 8
	// rowsAhead is how many rows are fetched before they are offered.
	rowsAhead = 8
	// boxColumns is the most columns that boxes are bounded by.
	boxColumns = 2 * MaxColumns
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
	s.inputs = inputs{query: q, segment: segment, collector: collector}
	s.start()
	s.visitRings(s.nearBoxes())
	// Nothing in the pool may point into a segment, which can be unmapped.
	s.inputs = inputs{}
	s.boxes.release()
	for i := range s.rows {
		s.rows[i].release()
	}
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
	boxes gauge
	// rows are bounded by their cells, then by each vernier.
	rows []gauge
	// spans are about the greatest totals that the verniers can give.
	spans   [verniers]float64
	numbers int
	// reach is the greatest total at which a row can still score floor, with the allowance.
	floor, reach, allowance float64

	allBoxes, pending       batch
	batchSize, largestBatch int
	// visited counts leaves.
	visited    int
	candidates []candidate
}

// candidate is a row that no stage has ruled out.
type candidate struct {
	row   int32
	total uint16
}

// start works out the query's terms for this tree.
func (s *scan) start() {
	tree := s.segment.Accelerator
	h := decodeHeader(tree.Slice(0, headerSize))
	l, axes := newLayout(s.segment.Count, h), tree.Slice(headerSize, h.axes*axisSize)
	s.query, s.allowance = h.stretched(s.query)
	s.rows, s.numbers = slices.Grow(s.rows[:0], len(l.rows))[:len(l.rows)], l.numbers
	for n, level := range l.rows {
		g := &s.rows[n]
		g.reset(tree, level, s.query.Metric)
		for i := range g.tables {
			if a := decodeAxis(axes[i*axisSize:]); n == 0 {
				s.query.terms(&a, &g.tables[i])
			} else {
				s.query.vernierTerms(&a, n-1, &g.tables[i])
			}
		}
		if g.rank(h.axes); n > 0 {
			s.spans[n-1] = s.query.typical(g.tables, func(t *terms) float64 { return max(t[0], t[cells/4], t[cells/2], t[3*cells/4]) })
		}
	}
	s.boxes.reset(tree, l.boxes, s.query.Metric)
	for i := range l.boxes.columns / 2 {
		s.rows[0].tables[i].sides(&s.boxes.tables[2*i], &s.boxes.tables[2*i+1])
	}
	s.boxes.rank(boxColumns)
	s.floor = math.NaN()
	s.follow()
	s.boxes.rescale(s.scale())
}

// follow brings reach up to date with the collector.
func (s *scan) follow() {
	if floor := s.collector.Floor(); floor != s.floor {
		s.floor, s.reach = floor, max(s.query.total(max(s.query.Radius(floor), 0))+s.allowance, 0)
	}
}

// scale fits the steps to reach or, while there is none, to a near row's total.
func (s *scan) scale() float64 {
	const least = 1e-30
	total := s.reach
	if math.IsInf(total, 1) {
		total = s.query.typical(s.rows[0].tables, func(t *terms) float64 { return (t[cells/4] + t[3*cells/4]) / 4 })
	}
	return mostSteps / max(total, least)
}

// nearBoxes returns the blocks of boxes that have one within reach.
func (s *scan) nearBoxes() []uint32 {
	s.allBoxes.empty()
	for index := range ceilDiv(s.boxes.items, Lanes) {
		s.allBoxes.add(&s.boxes.level, index)
	}
	return s.boxes.bound(s.allBoxes.blocks, s.allBoxes.all, s.reach)
}

// visitRings visits the leaves in widening rings around the center, since the
// near ones bring in the reach. Within a ring they are in memory order.
func (s *scan) visitRings(near []uint32) {
	ring, settling := mostSteps/4, math.IsInf(s.reach, 1)
	s.batchSize, s.largestBatch, s.visited = ringBatch/16, ringBatch, 0
	if settling {
		// The reach falls fastest at the start, and the scale is only a guess.
		ring, s.batchSize = mostSteps/256, 2
	}
	// Growing by steps would leave enough garbage to start a collection in a short-lived process.
	s.pending.blocks = slices.Grow(s.pending.blocks, min(s.boxes.items, sweepBatch))
	for ; ; ring *= 4 {
		if !settling || s.visited >= settlingLeaves {
			if near = nothing.Max(s.allBoxes.blocks, near, s.boxes.limit(s.reach)); 2*s.allBoxes.within(near) > s.boxes.items {
				// The boxes say little, and memory is read fastest in one sweep.
				ring, s.batchSize, s.largestBatch = math.MaxUint16, ringBatch, sweepBatch
			}
		}
		for _, i := range near {
			boxes := s.allBoxes.blocks[i : i+1]
			for inside := takeWithin(boxes, uint16(min(ring, int(s.boxes.limit(s.reach))))); inside != 0; inside &= inside - 1 {
				if s.pending.add(&s.rows[0].level, int(i)*Lanes+bits.TrailingZeros64(inside)); len(s.pending.all) == s.batchSize {
					s.visitPending()
				}
			}
		}
		if s.visitPending(); ring >= int(s.boxes.limit(s.reach)) {
			return
		}
	}
}

// takeWithin removes the items whose totals are at most limit from a lone block, and returns them.
func takeWithin(block []Block, limit uint16) uint64 {
	before := block[0].Within
	nothing.Max(block, []uint32{0}, limit)
	taken := block[0].Within
	block[0].Within = before &^ taken
	return taken
}

// nothing has no columns, so it just compares totals with a limit.
var nothing Lookups

// visitPending offers the pending leaves' rows that are within reach.
func (s *scan) visitPending() {
	if len(s.pending.all) == 0 {
		return
	}
	leaves, last, scale := s.pending.all, &s.rows[0], s.scale()
	for n := range s.rows {
		if n > 0 && s.spans[n-1] < s.reach*3/2 {
			break
		}
		if last = &s.rows[n]; last.scale*mostSteps < scale*fewestSteps || last.scale > scale {
			last.rescale(scale)
		}
		leaves = last.bound(s.pending.blocks, leaves, s.reach)
	}
	s.collect(leaves)
	s.offer(last)
	s.visited += len(s.pending.blocks)
	s.pending.empty()
	s.batchSize = min(2*s.batchSize, s.largestBatch)
}

// collect makes a candidate of each allowed row that is within reach.
func (s *scan) collect(leaves []uint32) {
	numbers := func(leaf *Block) []byte {
		first := int(leaf.Index) * leafRows
		return s.segment.Accelerator.Slice(s.numbers+first*numberSize, min(leafRows, s.segment.Count-first)*numberSize)
	}
	for _, i := range leaves {
		leaf := &s.pending.blocks[i]
		simd.Prefetch(numbers(leaf)[bits.TrailingZeros64(leaf.Within)*numberSize : bits.Len64(leaf.Within)*numberSize])
	}
	s.candidates = s.candidates[:0]
	for _, i := range leaves {
		leaf := &s.pending.blocks[i]
		for all, within := numbers(leaf), leaf.Within; within != 0; within &= within - 1 {
			lane := bits.TrailingZeros64(within)
			number := all[lane*numberSize:][:numberSize]
			if row := int(number[0]) | int(number[1])<<8 | int(number[2])<<16; s.segment.Allowed.Has(row) {
				s.candidates = append(s.candidates, candidate{int32(row), leaf.Totals[lane]})
			}
		}
	}
}

// offer hands over the candidates, whose totals are the gauge's.
func (s *scan) offer(g *gauge) {
	width, fetched := s.segment.Rows.Len()/s.segment.Count, 0
	for i, c := range s.candidates {
		limit := g.limit(s.reach)
		for ; fetched < min(i+rowsAhead, len(s.candidates)); fetched++ {
			if next := s.candidates[fetched]; next.total <= limit {
				simd.Prefetch(s.segment.Rows.Slice(int(next.row)*width, width))
			}
		}
		if c.total <= limit {
			s.collector.Offer(int(c.row))
			s.follow()
		}
	}
}
