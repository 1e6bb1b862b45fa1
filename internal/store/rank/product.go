package rank

import (
	"math"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

// A product's floor says little about any one term, since the others may be 1. So
// the first term's best rows are scored first. In all the rest it is below some cap,
// and the other terms must reach the floor over that cap, which rules out far more.

const (
	// leadersPerHit is how many of the first term's best are scored for each hit. More make a lower cap.
	leadersPerHit = 12
	// With at most one nominee in this many rows, scoring the first term beats another scan of it.
	fewNominees = 8
	// fullCeiling stands for a score of 1.
	fullCeiling = math.MaxUint8
)

// leaderScan is the collector of the first term's best rows.
type leaderScan struct {
	*topScan
	scored method.Mask
}

// scoreLeaders scores those rows, disallows them, and caps the first term in the others.
func (s *topScan) scoreLeaders() {
	leaders := &leaderScan{s, method.NewMask(s.segment.Count)}
	s.scanTerm(0, leaders)
	s.cap, s.allowed = leaders.Floor(), s.allowed.Clone(s.segment.Count)
	for i := range s.allowed {
		s.allowed[i] &^= leaders.scored[i]
	}
}

func (l *leaderScan) Floor() float64 { return max(l.topScan.Floor(), l.ranking.leaders.Floor()) }

func (l *leaderScan) Offer(row int) {
	if !l.admit(row) {
		return
	}
	if score := l.scoreTerm(0, row); !score.Rejected && score.Value >= l.Floor() {
		l.ranking.leaders.add(store.Hit{Score: score.Value})
		l.scored.Add(row)
		l.topScan.Offer(row)
	}
}

// nominate leaves allowed only the rows in which each term but the first may
// reach the floor over the cap, and notes how well those terms can score together.
func (s *scan) nominate(floor float64) {
	for i := 1; i < len(s.terms); i++ {
		n := &nominees{floor / s.cap * slack, method.NewMask(s.segment.Count), make([]uint8, s.segment.Count), s.ceilings}
		s.scanTerm(i, n)
		for word := range s.allowed {
			n.rows[word] &= s.allowed[word]
		}
		s.allowed, s.ceilings = n.rows, n.ceilings
	}
}

// ceiling is the most that the terms but the first can score together in a row.
func (s *scan) ceiling(row int) float64 {
	if s.ceilings == nil {
		return 1
	}
	return float64(s.ceilings[row]) * (1.0 / fullCeiling)
}

// nominees notes what a scan offers, without scoring it.
type nominees struct {
	floor float64
	rows  method.Mask
	// ceilings are rounded up. They take in the earlier terms', if there are any.
	ceilings, earlier []uint8
}

func (n *nominees) Floor() float64 { return n.floor }
func (n *nominees) Offer(row int)  { n.Note(row, 1) }

func (n *nominees) Note(row int, ceiling float64) {
	whole := uint8(fullCeiling)
	if n.earlier != nil {
		whole = n.earlier[row]
	}
	n.rows.Add(row)
	n.ceilings[row] = uint8(min(int(ceiling*float64(whole))+1, int(whole)))
}
