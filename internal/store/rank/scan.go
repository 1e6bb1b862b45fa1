package rank

import (
	"bytes"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/huedex/huedex/internal/simd"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

const (
	// With at most one allowed row in this many, scoring them beats a scan.
	sparse = 48
	// rowsAhead is how many rows are fetched before they are scored.
	rowsAhead = 8
	// offersPerCheck is how often a scan looks for cancellation.
	offersPerCheck = 1024
	// rounding allows for the error of products that are taken in another order.
	rounding = 1 - 1e-12
)

// scan scores the rows of one segment that its terms offer.
type scan struct {
	ctx     context.Context
	terms   []store.Term
	segment *Segment
	// allowed are the rows that may be offered now.
	allowed method.Mask
	// In those rows the first term scores at most firstBound. Unless bounds is nil, it has
	// for each row the most that the other terms can score together.
	firstBound float64
	bounds     []uint8
	// ceilings is room for sifting.
	ceilings []float64

	last     []scored
	offers   int
	canceled bool
}

// scored is a term's latest score, which a run of equal descriptors shares.
type scored struct {
	descriptor []byte
	method.Score
}

func newScan(ctx context.Context, terms []store.Term, segment *Segment) scan {
	last := make([]scored, len(terms))
	return scan{ctx: ctx, terms: terms, segment: segment, allowed: segment.Allowed, firstBound: 1, last: last}
}

// isNarrowable reports whether this is a product whose terms are worth scanning one by one.
func (s *scan) isNarrowable() bool {
	isPlain := func(c Column) bool { return !c.Accelerated }
	return len(s.terms) > 1 && !s.isSparse(sparse) && !slices.ContainsFunc(s.segment.Columns, isPlain)
}

func (s *scan) run(collector method.Collector) {
	if s.isNarrowable() {
		s.runProduct(collector)
		return
	}
	few := sparse
	if len(s.terms) == 1 {
		if scanner, ok := s.terms[0].Scorer.(method.SparseScanner); ok {
			few = scanner.Sparsest()
		}
	}
	if len(s.terms) > 0 && s.segment.Columns[0].Accelerated && !s.isSparse(few) {
		s.scanTerm(0, collector)
	} else {
		s.offerAll(collector)
	}
}

func (s *scan) offerAll(collector method.Collector) {
	var fetched [rowsAhead]int
	count := 0
	for row := range s.allowed.Rows(s.segment.Count) {
		if len(s.terms) > 0 {
			simd.Prefetch(s.descriptor(0, row))
		}
		if count >= rowsAhead {
			collector.Offer(fetched[count%rowsAhead])
			if s.canceled {
				return
			}
		}
		fetched[count%rowsAhead] = row
		count++
	}
	for i := max(count-rowsAhead, 0); i < count; i++ {
		collector.Offer(fetched[i%rowsAhead])
	}
}

// isSparse reports whether at most one row in so many is allowed. It stops
// counting early, since a mask usually lacks only a few rows.
func (s *scan) isSparse(rows int) bool {
	room := s.segment.Count / rows
	for _, word := range s.allowed {
		room -= bits.OnesCount64(word)
		if room < 0 {
			return false
		}
	}
	return s.allowed != nil
}

func (s *scan) scanTerm(i int, collector method.Collector) {
	if !s.canceled {
		s.terms[i].Scorer.Scan(s.column(i), collector)
	}
}

// column returns the segment as a term's scorer sees it.
func (s *scan) column(term int) method.Segment {
	c := &s.segment.Columns[term]
	return method.Segment{Count: s.segment.Count, Rows: c.Rows, Accelerator: c.Accelerator, Allowed: s.allowed}
}

// admit reports whether an offered row is to be scored.
func (s *scan) admit(row int) bool {
	s.offers++
	if s.offers%offersPerCheck == 0 {
		s.canceled = s.ctx.Err() != nil
	}
	return !s.canceled && s.allowed.Has(row)
}

// score multiplies the terms' scores, and rejects a row as soon as it is below the threshold.
func (s *scan) score(row int, threshold float64) method.Score {
	bound := s.bound(row)
	if s.firstBound*bound < threshold*rounding {
		return method.Score{Rejected: true}
	}
	total := method.Score{Value: 1}
	for i := range s.terms {
		score := s.scoreTerm(i, row)
		total.Value *= score.Value
		if score.Rejected || total.Value*bound < threshold*rounding {
			return method.Score{Rejected: true}
		}
		if i == 0 {
			total.Raw = score.Raw
			bound = 1
		}
	}
	total.Rejected = math.IsNaN(total.Value) || total.Value < threshold
	return total
}

func (s *scan) descriptor(term, row int) []byte {
	width := s.terms[term].Column.Width
	return s.segment.Columns[term].Rows.Slice(row*width, width)
}

func (s *scan) scoreTerm(i, row int) method.Score {
	descriptor := s.descriptor(i, row)
	last := &s.last[i]
	if last.descriptor == nil || !bytes.Equal(descriptor, last.descriptor) {
		*last = scored{descriptor, s.terms[i].Scorer.Score(descriptor)}
	}
	return last.Score
}
