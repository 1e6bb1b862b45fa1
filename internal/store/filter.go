package store

import (
	"slices"

	"github.com/huedex/huedex/internal/index"
	"github.com/huedex/huedex/method"
)

// Masks may be shared, so none of these functions changes one. Nil has every row.

func intersect(a, b method.Mask) method.Mask {
	if a == nil {
		return b
	} else if b == nil {
		return a
	}
	both := make(method.Mask, len(a))
	for i := range both {
		both[i] = a[i] & b[i]
	}
	return both
}

func complement(mask method.Mask, count int) method.Mask {
	if mask == nil {
		return method.NewMask(count)
	}
	others := method.Mask(nil).Clone(count)
	for i := range others {
		others[i] &^= mask[i]
	}
	return others
}

// matcher returns the rows of a part that pass a filter, dead or not.
type matcher func(*part) method.Mask

// compile does once the work that all parts share.
func (s *snapshot) compile(filter index.Filter) matcher {
	switch f := filter.(type) {
	case nil:
		return func(*part) method.Mask { return nil }
	case index.And:
		return s.compileAnd(f)
	case index.Or:
		return s.compileOr(f)
	case index.Not:
		inner := s.compile(f.Filter)
		return func(p *part) method.Mask {
			if mask := inner(p); mask == nil || mask.Count(p.Count) > 0 {
				return complement(mask, p.Count)
			}
			return nil
		}
	case index.Lacks:
		serial := s.serial(f.Column)
		return func(p *part) method.Mask { return complement(p.having(serial), p.Count) }
	case index.IDs:
		return matchIDs(slices.Sorted(slices.Values(f)))
	}
	return func(p *part) method.Mask { return p.reader().Match(filter) }
}

func (s *snapshot) compileEach(filters []index.Filter) []matcher {
	matchers := make([]matcher, len(filters))
	for i, filter := range filters {
		matchers[i] = s.compile(filter)
	}
	return matchers
}

func (s *snapshot) compileAnd(filters []index.Filter) matcher {
	matchers := s.compileEach(filters)
	return func(p *part) (all method.Mask) {
		for _, match := range matchers {
			all = intersect(all, match(p))
		}
		return all
	}
}

func (s *snapshot) compileOr(filters []index.Filter) matcher {
	matchers := s.compileEach(filters)
	return func(p *part) method.Mask {
		union := method.NewMask(p.Count)
		for i, match := range matchers {
			// Every sync asks what lacks any column, and nearly always nothing does.
			if lacks, ok := filters[i].(index.Lacks); ok && p.having(s.serial(lacks.Column)) == nil {
				continue
			}
			mask := match(p)
			if mask == nil {
				return nil
			}
			for w := range union {
				union[w] |= mask[w]
			}
		}
		return union
	}
}

func matchIDs(sorted []index.ID) matcher {
	return func(p *part) method.Mask {
		mask := method.NewMask(p.Count)
		for i, _ := slices.BinarySearch(sorted, p.FirstID); i < len(sorted) && sorted[i] <= p.LastID; i++ {
			if row, found := p.reader().Row(sorted[i]); found {
				mask.Add(row)
			}
		}
		return mask
	}
}
