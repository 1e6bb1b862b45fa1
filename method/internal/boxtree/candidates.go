package boxtree

import (
	"math/bits"
	"slices"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/simd"
)

// candidates are the rows that no stage has ruled out.
type candidates struct {
	rows []uint32
	// totals are their lower bounds, and ceilings the most that they can score.
	totals   []uint16
	ceilings []float64
	sorter
}

// collect makes a candidate of each allowed row that is still within the cutoff.
func (s *scan) collect(live []uint32) {
	rows, totals := s.rows[:0], s.totals[:0]
	for _, i := range live {
		b := &s.pending.blocks[i]
		for group, within := range b.Within {
			for ; within != 0; within &= within - 1 {
				item := bits.TrailingZeros64(within)
				rows = append(rows, b.Index*blockItems+uint32(group*groupItems+item))
				totals = append(totals, *b.total(group, item))
			}
		}
	}
	// So far these are places in the tree. In a loop of their own, the loads of their numbers overlap.
	kept := 0
	for i, place := range rows {
		number := s.numbers[place*numberSize:][:numberSize]
		rows[kept] = uint32(number[0]) | uint32(number[1])<<8 | uint32(number[2])<<16
		totals[kept] = totals[i]
		if s.segment.Allowed.Has(int(rows[kept])) {
			kept++
		}
	}
	s.rows = rows[:kept]
	s.totals = totals[:kept]
}

// offerSifted hands over the candidates that pass the query's sifter.
func (s *scan) offerSifted() {
	s.ceilings = lists.Resized(s.ceilings, len(s.rows))
	s.query.Sifter.Sift(s.segment, s.rows, s.ceilings)
	for i, ceiling := range s.ceilings {
		if ceiling >= s.threshold {
			s.collector.Offer(int(s.rows[i]))
			s.updateCutoff()
		}
	}
}

// offerNearestFirst hands over the candidates, whose totals are in the bounder's steps.
// The nearest raise the threshold, so that most of the others need no score.
func (s *scan) offerNearestFirst(b *bounder) {
	// So many rows are fetched before they are offered.
	const rowsAhead = 8
	order := s.nearestFirst()
	fetched := 0
	for n, i := range order {
		limit := b.limit(s.cutoff)
		for ; fetched < min(n+rowsAhead, len(order)); fetched++ {
			if next := order[fetched]; s.totals[next] <= limit {
				simd.Prefetch(s.segment.Row(int(s.rows[next])))
			}
		}
		if s.totals[i] <= limit {
			s.collector.Offer(int(s.rows[i]))
			s.updateCutoff()
		}
	}
}

// nearestFirst returns the candidates' indexes, roughly by their totals if they are many.
func (c *candidates) nearestFirst() []uint32 {
	const few = 24
	c.unsorted = c.unsorted[:0]
	for i := range c.rows {
		c.unsorted = append(c.unsorted, uint32(i))
	}
	if len(c.rows) <= few {
		return c.unsorted
	}
	shift := max(bits.Len16(slices.Max(c.totals))-8, 0)
	c.keys = c.keys[:0]
	for _, total := range c.totals {
		c.keys = append(c.keys, uint8(total>>shift))
	}
	return c.sort()
}
