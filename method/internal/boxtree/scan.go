package boxtree

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method"
)

const (
	// The limit is kept between these numbers of steps: high, so that rounding
	// loses little, but within what one axis can reach alone.
	fewestSteps, mostSteps = 1500, 4000
	// A batch of blocks goes through each stage together, so that their loads overlap.
	// In a sweep of all leaves the cutoff hardly falls between batches, so those are larger.
	ringBatch, sweepBatch = 128, 512
	// settlingLeaves is how many leaves give a first cutoff by which to judge the boxes.
	settlingLeaves = 8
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
	for i := range s.levels {
		s.levels[i].release()
	}
	scans.Put(s)
}

var scans = sync.Pool{New: func() any { return new(scan) }}

type inputs struct {
	query     *Query
	segment   method.Segment
	collector method.Collector
	// numbers are the tree's row numbers.
	numbers []byte
}

type scan struct {
	inputs
	boxes bounder
	// levels bound the rows by their cells, then by each refinement.
	levels []bounder
	// spans are about the greatest totals that the refinements can give.
	spans [refinements]float64
	// cutoff is the greatest total at which a row can still score the threshold.
	// It includes offset, by which the sphere's query differs from the caller's.
	threshold, cutoff, offset float64

	allBoxes, pending       batch
	batchSize, largestBatch int
	// visited counts leaves.
	visited int
	candidates
}

// start works out the query's terms for this tree.
func (s *scan) start() {
	tree := s.segment.Accelerator
	h := decodeHeader(tree.Slice(0, headerSize))
	l := newLayout(s.segment.Count, h)
	axes := tree.Slice(headerSize, h.axes*axisSize)
	s.query, s.offset = h.stretched(s.query)
	s.numbers = tree.Slice(l.numbers, l.size-l.numbers)
	s.levels = lists.Resized(s.levels, len(l.rows))
	for n, level := range l.rows {
		b := &s.levels[n]
		b.reset(tree, level, s.query.Metric)
		for i := range b.tables {
			var a axis
			a.decode((*[axisSize]byte)(axes[i*axisSize:]))
			if n == 0 {
				s.query.terms(&a, &b.tables[i])
			} else {
				s.query.refinedTerms(&a, n-1, &b.tables[i])
			}
		}
		b.rank(h.axes)
		if n > 0 {
			farthest := func(t *terms) float32 { return max(t[0], t[cells/4], t[cells/2], t[3*cells/4]) }
			s.spans[n-1] = s.query.typical(b.tables, farthest)
		}
	}
	s.boxes.reset(tree, l.boxes, s.query.Metric)
	for i := range l.boxes.columns / 2 {
		s.levels[0].tables[i].sides(&s.boxes.tables[2*i], &s.boxes.tables[2*i+1])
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
		total = s.query.typical(s.levels[0].tables, func(t *terms) float32 { return (t[cells/4] + t[3*cells/4]) / 4 })
	}
	return mostSteps / max(total, least)
}

// nearBoxes returns the blocks of boxes that have one within the cutoff.
func (s *scan) nearBoxes() []uint32 {
	s.allBoxes.empty()
	for group := range ceilDiv(s.boxes.items, groupItems) {
		s.allBoxes.add(&s.boxes.level, group)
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
		ring, s.batchSize = mostSteps/256, 1
	}
	// Growing by steps would leave enough garbage to start a collection in a short-lived process.
	s.pending.blocks = slices.Grow(s.pending.blocks, min(s.boxes.items/blockGroups+1, sweepBatch))
	for ; ; ring *= 4 {
		if !settling || s.visited >= settlingLeaves {
			near = noColumns.Max(s.allBoxes.blocks, near, s.boxes.limit(s.cutoff))
			if 2*s.allBoxes.within(near) > s.boxes.items {
				// The boxes rule out little, and memory is read fastest in one sweep.
				ring = math.MaxUint16
				s.largestBatch = sweepBatch
				if !settling {
					s.batchSize = ringBatch
				}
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
		for group, inside := range takeWithin(s.allBoxes.blocks[i:i+1], limit) {
			first := int(i)*blockItems + group*groupItems
			for ; inside != 0; inside &= inside - 1 {
				leaf := first + bits.TrailingZeros64(inside)
				if leaf%blockGroups == 0 && len(s.pending.all) >= s.batchSize {
					s.visitPending()
				}
				s.pending.add(&s.levels[0].level, leaf)
			}
		}
	}
	s.visitPending()
}

// takeWithin removes the items whose totals are at most limit from a lone block, and returns them.
func takeWithin(lone []block, limit uint16) [blockGroups]uint64 {
	before := lone[0].Within
	noColumns.Max(lone, []uint32{0}, limit)
	taken := lone[0].Within
	for group := range taken {
		lone[0].Within[group] = before[group] &^ taken[group]
	}
	return taken
}

// noColumns just compares totals with a limit.
var noColumns lookups

// visitPending offers the pending leaves' rows that are within the cutoff.
func (s *scan) visitPending() {
	if len(s.pending.all) == 0 {
		return
	}
	live, scale := s.pending.all, s.scale()
	var last *bounder
	for n := range s.levels {
		if n > 0 && s.spans[n-1] < s.cutoff*3/2 {
			break
		}
		last = &s.levels[n]
		if last.scale*mostSteps < scale*fewestSteps || last.scale > scale {
			last.rescale(scale)
		}
		live = last.bound(s.pending.blocks, live, s.cutoff)
	}
	s.collect(live)
	if s.query.Sifter != nil {
		s.offerSifted()
	} else {
		s.offerNearestFirst(last)
	}
	s.visited += blockGroups * len(s.pending.blocks)
	s.pending.empty()
	s.batchSize = min(2*s.batchSize, s.largestBatch)
}
