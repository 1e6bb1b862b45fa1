package rank

import (
	"bytes"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/huedex/huedex/internal/index"
	"github.com/huedex/huedex/method"
)

const (
	// With at most one allowed row in this many, scoring them beats a scan.
	sparse = 128
	// offersPerCheck is how often a scan looks for cancellation.
	offersPerCheck = 1024
	// slack covers the rounding of products taken in another order.
	slack = 1 - 1e-12
)

// scan scores the rows of one segment that its terms nominate.
type scan struct {
	ctx     context.Context
	terms   []index.Term
	segment *Segment
	// allowed are the rows that may be offered now.
	allowed method.Mask
	// While root is above 1, floors are taken to that root, and offered notes the rows.
	root    int
	offered method.Mask
	rooted  struct{ floor, root float64 }

	last     []scored
	offers   int
	canceled bool
}

// scored is a term's latest score, which a run of equal descriptors shares.
type scored struct {
	descriptor []byte
	method.Score
}

func newScan(ctx context.Context, terms []index.Term, segment *Segment) scan {
	return scan{ctx: ctx, terms: terms, segment: segment, allowed: segment.Allowed, last: make([]scored, len(terms))}
}

func (s *scan) run(collector method.Collector) {
	if len(s.terms) > 1 && !s.isSparse() && !slices.ContainsFunc(s.segment.Columns, func(c Column) bool { return !c.Accelerated }) {
		s.narrow(collector)
	}
	if len(s.terms) > 0 && s.segment.Columns[0].Accelerated && !s.isSparse() {
		s.scanTerm(0, collector)
		return
	}
	for row := range s.allowed.Rows(s.segment.Count) {
		if collector.Offer(row); s.canceled {
			return
		}
	}
}

// isSparse stops counting early, since a mask usually lacks only a few rows.
func (s *scan) isSparse() bool {
	room := s.segment.Count / sparse
	for _, word := range s.allowed {
		if room -= bits.OnesCount64(word); room < 0 {
			return false
		}
	}
	return s.allowed != nil
}

func (s *scan) scanTerm(i int, collector method.Collector) {
	if column := &s.segment.Columns[i]; !s.canceled {
		s.terms[i].Scorer.Scan(method.Segment{
			Count: s.segment.Count, Rows: column.Rows, Accelerator: column.Accelerator, Allowed: s.allowed,
		}, collector)
	}
}

// narrow uses that a product of n terms reaches a floor only if one of them reaches
// its nth root, a far tighter bound than the floor itself. It scores the rows in which
// the first term may, and leaves allowed only those in which another may.
func (s *scan) narrow(collector method.Collector) {
	s.root, s.offered = len(s.terms), method.NewMask(s.segment.Count)
	s.scanTerm(0, collector)
	others := nominees{collector.Floor(), method.NewMask(s.segment.Count)}
	s.allowed = s.allowed.Clone(s.segment.Count)
	for i := range s.allowed {
		s.allowed[i] &^= s.offered[i]
	}
	if s.root = 1; s.isSparse() {
		return
	}
	for i := 1; i < len(s.terms); i++ {
		s.scanTerm(i, &others)
	}
	for i := range s.allowed {
		s.allowed[i] &= others.rows[i]
	}
}

// nominees notes what a scan offers, without scoring it.
type nominees struct {
	floor float64
	rows  method.Mask
}

func (n *nominees) Floor() float64 { return n.floor }
func (n *nominees) Offer(row int)  { n.rows.Add(row) }

// termFloor is what the term that is being scanned must reach, given the product's floor.
func (s *scan) termFloor(floor float64) float64 {
	if s.root <= 1 {
		return floor
	}
	if floor != s.rooted.floor {
		s.rooted.floor, s.rooted.root = floor, math.Pow(floor, 1/float64(s.root))*slack
	}
	return s.rooted.root
}

// admit reports whether an offered row is to be scored.
func (s *scan) admit(row int) bool {
	if s.offers++; s.offers%offersPerCheck == 0 {
		s.canceled = s.ctx.Err() != nil
	}
	if s.canceled || !s.allowed.Has(row) {
		return false
	}
	if s.root > 1 {
		s.offered.Add(row)
	}
	return true
}

// score multiplies the terms' scores, and rejects a row as soon as it is below the floor.
func (s *scan) score(row int, floor float64) method.Score {
	// The first term goes last, since its scan has already found it high enough.
	product := 1.0
	for step := range s.terms {
		score := s.scoreTerm((step+1)%len(s.terms), row)
		if product *= score.Value; score.Rejected || product < floor*slack {
			return method.Score{Rejected: true}
		}
	}
	total := method.Score{Value: 1}
	for i := range s.last {
		total.Value *= s.last[i].Value
	}
	if len(s.last) > 0 {
		total.Raw = s.last[0].Raw
	}
	total.Rejected = math.IsNaN(total.Value) || total.Value < floor
	return total
}

func (s *scan) scoreTerm(i, row int) method.Score {
	width, last := s.terms[i].Column.Width, &s.last[i]
	descriptor := s.segment.Columns[i].Rows.Slice(row*width, width)
	if last.descriptor == nil || !bytes.Equal(descriptor, last.descriptor) {
		*last = scored{descriptor, s.terms[i].Scorer.Score(descriptor)}
	}
	return last.Score
}
