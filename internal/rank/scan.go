package rank

import (
	"bytes"
	"context"
	"math"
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
	// allowed are the rows yet to be offered. With one driver it is the segment's own mask.
	allowed method.Mask
	// The first drivers terms scan in turn; driver is the one that does now.
	drivers, driver int
	last            []scored
	offers          int
	canceled        bool
}

// scored is a term's latest score, which a run of equal descriptors shares.
type scored struct {
	descriptor []byte
	method.Score
}

func newScan(ctx context.Context, terms []index.Term, segment *Segment) scan {
	s := scan{ctx: ctx, terms: terms, segment: segment, allowed: segment.Allowed, last: make([]scored, len(terms))}
	switch {
	case len(terms) == 0 || !segment.Columns[0].Accelerated:
	case segment.Allowed.Count(segment.Count)*sparse <= segment.Count:
	case len(terms) == 1 || slices.ContainsFunc(segment.Columns, func(c Column) bool { return !c.Accelerated }):
		s.drivers = 1
	default:
		s.drivers = len(terms)
		s.allowed = segment.Allowed.Clone(segment.Count)
	}
	return s
}

func (s *scan) run(collector method.Collector) {
	if s.drivers == 0 {
		for row := range s.allowed.Rows(s.segment.Count) {
			if collector.Offer(row); s.canceled {
				return
			}
		}
	}
	for s.driver = 0; s.driver < s.drivers && !s.canceled; s.driver++ {
		column, allowed := &s.segment.Columns[s.driver], s.allowed
		if s.drivers > 1 {
			// The method's mask must not change under it.
			allowed = slices.Clone(allowed)
		}
		s.terms[s.driver].Scorer.Scan(method.Segment{
			Count: s.segment.Count, Rows: column.Rows, Accelerator: column.Accelerator, Allowed: allowed,
		}, collector)
	}
}

// driverFloor is the floor of one term's scan. A product of n terms reaches a floor
// only if one of them reaches its nth root, which is a far tighter bound than the
// floor itself, at the price of a scan for each term.
func (s *scan) driverFloor(floor float64) float64 {
	if s.drivers <= 1 {
		return floor
	}
	return math.Pow(floor, 1/float64(s.drivers)) * slack
}

// admit reports whether an offered row is to be scored.
func (s *scan) admit(row int) bool {
	if s.offers++; s.offers%offersPerCheck == 0 {
		s.canceled = s.ctx.Err() != nil
	}
	if s.canceled || !s.allowed.Has(row) {
		return false
	}
	if s.drivers > 1 {
		s.allowed.Remove(row)
	}
	return true
}

// score multiplies the terms' scores, and rejects a row as soon as it is below the floor.
func (s *scan) score(row int, floor float64) method.Score {
	// The driver goes last, since it is the term that is known to be high.
	product := 1.0
	for step := range s.terms {
		score := s.scoreTerm((s.driver+1+step)%len(s.terms), row)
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
