package rank

import (
	"math"
	"slices"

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
	leadersPerHit = 12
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

// scoreLeaders scores those rows, disallows them, and bounds the first term in the others.
func (s *topScan) scoreLeaders() {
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

// runProduct offers the rows in which the product of the terms may reach the threshold.
func (s *scan) runProduct(collector method.Collector) {
	s.narrow(collector.Threshold())
	if !s.isSparse(fewCandidates) {
		s.scanTerm(0, collector)
		return
	}
	rows := make([]uint32, 0, siftBatch)
	ceilings := make([]float64, siftBatch)
	sift := func() {
		method.Sift(s.terms[0].Scorer, s.column(0), rows, ceilings)
		threshold := collector.Threshold() * rounding
		for i, row := range rows {
			if ceilings[i]*s.bound(int(row)) >= threshold {
				collector.Offer(int(row))
			}
		}
		rows = rows[:0]
	}
	for row := range s.allowed.Rows(s.segment.Count) {
		rows = append(rows, uint32(row))
		if len(rows) == siftBatch {
			sift()
		}
	}
	sift()
}

// narrow leaves allowed only the rows in which each term but the first may
// reach the threshold divided by firstBound, and notes how well those terms can score together.
func (s *scan) narrow(threshold float64) {
	for i := 1; i < len(s.terms); i++ {
		n := &candidates{
			threshold: threshold / s.firstBound * rounding,
			rows:      method.NewMask(s.segment.Count),
			bounds:    make([]uint8, s.segment.Count),
			earlier:   s.bounds,
		}
		s.scanTerm(i, n)
		for word := range s.allowed {
			n.rows[word] &= s.allowed[word]
		}
		s.allowed, s.bounds = n.rows, n.bounds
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
	// bounds are rounded up. They take in the earlier terms', if there are any.
	bounds, earlier []uint8
}

func (n *candidates) Threshold() float64 { return n.threshold }
func (n *candidates) Offer(row int)      { n.Note(row, 1) }

func (n *candidates) Note(row int, bound float64) {
	whole := uint8(fullBound)
	if n.earlier != nil {
		whole = n.earlier[row]
	}
	n.rows.Add(row)
	n.bounds[row] = uint8(min(int(bound*float64(whole))+1, int(whole)))
}
