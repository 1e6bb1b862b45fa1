package rank

import (
	"math"
	"slices"
	"sync"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/simd"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

// When several terms multiply, the threshold says little about any one of them, since the others
// may be 1. So the first term's best rows, the leaders, are scored first. That bounds the first
// term in all other rows, where the other terms must then reach the threshold divided by that
// bound. This rules out far more.

const (
	// leadersPerHit is how many of the first term's best are scored for each hit. More lower the bound.
	leadersPerHit = 10
	// With at most one candidate in this many rows, sifting by the first term beats another scan of it.
	fewCandidates = 4
	// siftBatch is how many candidates are sifted together, so that their loads overlap.
	siftBatch = 512
	// fullBound stands for a score of 1.
	fullBound = math.MaxUint8
)

// leaderScan is the collector of the first term's best rows.
type leaderScan struct {
	*topScan
	// found are the rows that have led, with their scores.
	found []leader
}

type leader struct {
	row   int
	score float64
}

// scoreLeaders scores the first term's best rows, disallows them, and bounds that term in the others.
func (s *topScan) scoreLeaders() {
	if !s.isNarrowable() || !s.mayHaveHits() {
		return
	}
	scan := &leaderScan{topScan: s}
	s.scanTerm(0, scan)
	bound := scan.Threshold()
	leaders := slices.DeleteFunc(scan.found, func(l leader) bool { return l.score < bound })
	s.allowed = s.allowed.Clone(s.segment.Count)
	for i, l := range leaders {
		if i+rowsAhead < len(leaders) {
			simd.Prefetch(s.descriptor(1, leaders[i+rowsAhead].row))
		}
		s.Offer(l.row)
		s.allowed.Remove(l.row)
	}
	s.firstBound = bound
}

func (l *leaderScan) Threshold() float64 {
	return max(l.topScan.Threshold(), l.ranking.leaders.Threshold())
}

func (l *leaderScan) Offer(row int) {
	if !l.admit(row) {
		return
	}
	if score := l.scoreTerm(0, row); !score.Rejected && score.Value >= l.Threshold() {
		l.ranking.leaders.add(store.Hit{Score: score.Value})
		l.found = append(l.found, leader{row, score.Value})
	}
}

var boundBuffers = sync.Pool{New: func() any { return new([]uint8) }}

// runProduct offers the rows in which the product of the terms may reach the threshold.
func (s *scan) runProduct(collector method.Collector) {
	buffer := boundBuffers.Get().(*[]uint8)
	defer boundBuffers.Put(buffer)
	*buffer = lists.Resized(*buffer, s.segment.Count)
	s.bounds = *buffer
	s.narrow(collector.Threshold())
	if !s.isSparse(fewCandidates) {
		s.scanTerm(0, collector)
		return
	}
	rows := make([]uint32, 0, siftBatch)
	for row := range s.allowed.Rows(s.segment.Count) {
		rows = append(rows, uint32(row))
		if len(rows) == siftBatch {
			s.sift(rows, collector)
			rows = rows[:0]
		}
	}
	s.sift(rows, collector)
}

// sift offers those of some rows whose first term may bring the product to the threshold.
func (s *scan) sift(rows []uint32, collector method.Collector) {
	if s.ctx.Err() != nil {
		return
	}
	s.ceilings = lists.Resized(s.ceilings, len(rows))
	method.Sift(s.terms[0].Scorer, s.column(0), rows, s.ceilings)
	threshold := collector.Threshold() * rounding
	for i, row := range rows {
		if s.ceilings[i]*s.bound(int(row)) >= threshold {
			collector.Offer(int(row))
		}
	}
}

// narrow leaves allowed only the rows in which each term but the first may
// reach the threshold divided by firstBound, and notes how well those terms can score together.
func (s *scan) narrow(threshold float64) {
	for i := 1; i < len(s.terms); i++ {
		n := &candidates{
			threshold: threshold / s.firstBound * rounding,
			rows:      method.NewMask(s.segment.Count),
			bounds:    s.bounds,
			isLater:   i > 1,
		}
		s.scanTerm(i, n)
		for word := range s.allowed {
			n.rows[word] &= s.allowed[word]
		}
		s.allowed = n.rows
	}
}

// bound is the most that the terms but the first can score together in a row.
func (s *scan) bound(row int) float64 {
	if s.bounds == nil {
		return 1
	}
	return float64(s.bounds[row]) * (1.0 / fullBound)
}

// candidates notes what a scan offers, without scoring it.
type candidates struct {
	threshold float64
	rows      method.Mask
	// bounds are rounded up. For a later term, they start with those of the terms before it.
	bounds  []uint8
	isLater bool
}

func (n *candidates) Threshold() float64 { return n.threshold }
func (n *candidates) Offer(row int)      { n.Note(row, 1) }

func (n *candidates) Note(row int, bound float64) {
	whole := uint8(fullBound)
	if n.isLater {
		whole = n.bounds[row]
	}
	n.rows.Add(row)
	n.bounds[row] = uint8(min(int(bound*float64(whole))+1, int(whole)))
}
