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
	// In a sweep of all leaves the cutoff hardly falls between batches, so those are larger.
	ringBatch, sweepBatch = 256, 1024
	// settlingLeaves is how many leaves give a first cutoff by which to judge the boxes.
	settlingLeaves = 8
	// rowsAhead is how many rows are fetched before they are offered.
	rowsAhead = 8
	// boxColumns is the most columns that boxes are bounded by.
	boxColumns = 2 * stageColumns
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
	boxes bounder
	// rows are bounded by their cells, then by each refinement.
	rows []bounder
	// spans are about the greatest totals that the refinements can give.
	spans [refinements]float64
	// numbers is where the row numbers start in the tree.
	numbers int
	// cutoff is the greatest total at which a row can still score the threshold.
	// It includes offset, by which the sphere's query differs from the caller's.
	threshold, cutoff, offset float64

	allBoxes, pending       batch
	batchSize, largestBatch int
	// visited counts leaves.
	visited    int
	candidates []candidate
	// unsorted and keys are room for sorting the candidates.
	unsorted []candidate
	keys     []uint8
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
	l := newLayout(s.segment.Count, h)
	axes := tree.Slice(headerSize, h.axes*axisSize)
	s.query, s.offset = h.stretched(s.query)
	s.numbers = l.numbers
	s.rows = slices.Grow(s.rows[:0], len(l.rows))[:len(l.rows)]
	for n, level := range l.rows {
		b := &s.rows[n]
		b.reset(tree, level, s.query.Metric)
		for i := range b.tables {
			a := decodeAxis(axes[i*axisSize:])
			if n == 0 {
				s.query.terms(&a, &b.tables[i])
			} else {
				s.query.refinedTerms(&a, n-1, &b.tables[i])
			}
		}
		b.rank(h.axes)
		if n > 0 {
			farthest := func(t *terms) float64 { return max(t[0], t[cells/4], t[cells/2], t[3*cells/4]) }
			s.spans[n-1] = s.query.typical(b.tables, farthest)
		}
	}
	s.boxes.reset(tree, l.boxes, s.query.Metric)
	for i := range l.boxes.columns / 2 {
		s.rows[0].tables[i].sides(&s.boxes.tables[2*i], &s.boxes.tables[2*i+1])
	}
	s.boxes.rank(boxColumns)
	s.threshold = math.NaN()
	s.updateCutoff()
	s.boxes.rescale(s.scale())
}

// updateCutoff follows the collector's threshold.
func (s *scan) updateCutoff() {
	if threshold := s.collector.Threshold(); threshold != s.threshold {
		s.threshold = threshold
		radius := max(s.query.Radius(threshold), 0)
		s.cutoff = max(s.query.total(radius)+s.offset, 0)
	}
}

// scale fits the steps to the cutoff or, while there is none, to a near row's total.
func (s *scan) scale() float64 {
	const least = 1e-30
	total := s.cutoff
	if math.IsInf(total, 1) {
		total = s.query.typical(s.rows[0].tables, func(t *terms) float64 { return (t[cells/4] + t[3*cells/4]) / 4 })
	}
	return mostSteps / max(total, least)
}

// nearBoxes returns the blocks of boxes that have one within the cutoff.
func (s *scan) nearBoxes() []uint32 {
	s.allBoxes.empty()
	for index := range ceilDiv(s.boxes.items, lanes) {
		s.allBoxes.add(&s.boxes.level, index)
	}
	return s.boxes.bound(s.allBoxes.blocks, s.allBoxes.all, s.cutoff)
}

// visitRings visits the leaves in widening rings around the center, since the
// near ones lower the cutoff. Within a ring they are in memory order.
func (s *scan) visitRings(near []uint32) {
	s.visited = 0
	s.batchSize, s.largestBatch = ringBatch/16, ringBatch
	ring := mostSteps / 4
	settling := math.IsInf(s.cutoff, 1)
	if settling {
		// The cutoff falls fastest at the start, and the scale is only a guess.
		ring, s.batchSize = mostSteps/256, 2
	}
	// Growing by steps would leave enough garbage to start a collection in a short-lived process.
	s.pending.blocks = slices.Grow(s.pending.blocks, min(s.boxes.items, sweepBatch))
	for ; ; ring *= 4 {
		if !settling || s.visited >= settlingLeaves {
			near = noColumns.Max(s.allBoxes.blocks, near, s.boxes.limit(s.cutoff))
			if 2*s.allBoxes.within(near) > s.boxes.items {
				// The boxes rule out little, and memory is read fastest in one sweep.
				ring = math.MaxUint16
				s.batchSize, s.largestBatch = ringBatch, sweepBatch
			}
		}
		s.visitRing(near, ring)
		if ring >= int(s.boxes.limit(s.cutoff)) {
			return
		}
	}
}

// visitRing visits the leaves not yet seen whose boxes are within so many steps.
func (s *scan) visitRing(near []uint32, ring int) {
	for _, i := range near {
		limit := uint16(min(ring, int(s.boxes.limit(s.cutoff))))
		for inside := takeWithin(s.allBoxes.blocks[i:i+1], limit); inside != 0; inside &= inside - 1 {
			s.pending.add(&s.rows[0].level, int(i)*lanes+bits.TrailingZeros64(inside))
			if len(s.pending.all) == s.batchSize {
				s.visitPending()
			}
		}
	}
	s.visitPending()
}

// takeWithin removes the items whose totals are at most limit from a lone block, and returns them.
func takeWithin(lone []block, limit uint16) uint64 {
	before := lone[0].Within
	noColumns.Max(lone, []uint32{0}, limit)
	taken := lone[0].Within
	lone[0].Within = before &^ taken
	return taken
}

// noColumns just compares totals with a limit.
var noColumns lookups

// visitPending offers the pending leaves' rows that are within the cutoff.
func (s *scan) visitPending() {
	if len(s.pending.all) == 0 {
		return
	}
	leaves, scale := s.pending.all, s.scale()
	var last *bounder
	for n := range s.rows {
		if n > 0 && s.spans[n-1] < s.cutoff*3/2 {
			break
		}
		last = &s.rows[n]
		if last.scale*mostSteps < scale*fewestSteps || last.scale > scale {
			last.rescale(scale)
		}
		leaves = last.bound(s.pending.blocks, leaves, s.cutoff)
	}
	s.collect(leaves)
	s.sortCandidates()
	s.offer(last)
	s.visited += len(s.pending.blocks)
	s.pending.empty()
	s.batchSize = min(2*s.batchSize, s.largestBatch)
}

// collect makes a candidate of each allowed row that is within the cutoff.
func (s *scan) collect(leaves []uint32) {
	numbers := func(leaf *block) []byte {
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
			row := int(number[0]) | int(number[1])<<8 | int(number[2])<<16
			if s.segment.Allowed.Has(row) {
				s.candidates = append(s.candidates, candidate{int32(row), leaf.Totals[lane]})
			}
		}
	}
}

// sortCandidates puts the nearest about first, if they are many. Those raise
// the threshold, so that most of the others need no score.
func (s *scan) sortCandidates() {
	const few = 24
	if len(s.candidates) <= few {
		return
	}
	var most uint16
	for _, c := range s.candidates {
		most = max(most, c.total)
	}
	shift := max(bits.Len16(most)-8, 0)
	s.keys = s.keys[:0]
	for _, c := range s.candidates {
		s.keys = append(s.keys, uint8(c.total>>shift))
	}
	s.unsorted = append(s.unsorted[:0], s.candidates...)
	sortByKey(s.candidates, s.unsorted, s.keys)
}

// offer hands over the candidates, whose totals are in the bounder's steps.
func (s *scan) offer(b *bounder) {
	width := s.segment.Rows.Len() / s.segment.Count
	fetched := 0
	for i, c := range s.candidates {
		limit := b.limit(s.cutoff)
		for ; fetched < min(i+rowsAhead, len(s.candidates)); fetched++ {
			if next := s.candidates[fetched]; next.total <= limit {
				simd.Prefetch(s.segment.Rows.Slice(int(next.row)*width, width))
			}
		}
		if c.total <= limit {
			s.collector.Offer(int(c.row))
			s.updateCutoff()
		}
	}
}
