package embedded

import (
	"slices"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/segment"
	"github.com/huedex/huedex/method"
)

// Masks may be shared, so none of these functions changes one. Nil has every row.

var noRows [method.MaxSegmentRows / 64]uint64

// none is the empty mask. It is known at a glance, so that a filter costs nothing in
// the parts that it does not touch, as when a search leaves out its own example.
func none(count int) method.Mask { return noRows[:(count+63)/64] }

func isNone(mask method.Mask) bool { return mask != nil && &mask[0] == &noRows[0] }

func intersect(a, b method.Mask) method.Mask {
	if a == nil || isNone(b) {
		return b
	}
	if b == nil || isNone(a) {
		return a
	}
	both := make(method.Mask, len(a))
	for i := range both {
		both[i] = a[i] & b[i]
	}
	return both
}

func unite(a, b method.Mask) method.Mask {
	if a == nil || isNone(b) {
		return a
	}
	if b == nil || isNone(a) {
		return b
	}
	either := make(method.Mask, len(a))
	for i := range either {
		either[i] = a[i] | b[i]
	}
	return either
}

func complement(mask method.Mask, count int) method.Mask {
	if mask == nil {
		return none(count)
	}
	if isNone(mask) {
		return nil
	}
	others := method.Mask(nil).Clone(count)
	for i := range others {
		others[i] &^= mask[i]
	}
	return others
}

// matcher returns the rows of a part that pass a filter, dead or not.
type matcher func(*part) method.Mask

func matchAll(*part) method.Mask    { return nil }
func matchNone(p *part) method.Mask { return none(p.Count) }

// compile does once the work that all parts share.
func (s *snapshot) compile(filter store.Filter) matcher {
	switch f := filter.(type) {
	case nil:
		return matchAll
	case store.And:
		return s.combine(f, matchAll, intersect)
	case store.Or:
		if segment.IsValueList(f) {
			return func(p *part) method.Mask { return p.reader.MatchValues(f) }
		}
		return s.combine(f, matchNone, unite)
	case store.Not:
		inner := s.compile(f.Filter)
		return func(p *part) method.Mask { return complement(inner(p), p.Count) }
	case store.Lacks:
		serial := s.serial(f.Column)
		return func(p *part) method.Mask { return complement(p.having(serial), p.Count) }
	case store.IDs:
		return matchIDs(f)
	}
	return func(p *part) method.Mask { return p.reader.Match(filter) }
}

func (s *snapshot) combine(filters []store.Filter, start matcher, join func(a, b method.Mask) method.Mask) matcher {
	matchers := lists.Map(filters, s.compile)
	return func(p *part) method.Mask {
		mask := start(p)
		for _, match := range matchers {
			mask = join(mask, match(p))
		}
		return mask
	}
}

func matchIDs(ids []store.ID) matcher {
	if !slices.IsSorted(ids) {
		ids = slices.Sorted(slices.Values(ids))
	}
	return func(p *part) method.Mask {
		if mask := p.reader.RowsOf(ids); mask != nil {
			return mask
		}
		return none(p.Count)
	}
}
