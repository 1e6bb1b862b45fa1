package embedded

import (
	"maps"
	"slices"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/segment"
	"github.com/huedex/huedex/internal/store/rank"
	"github.com/huedex/huedex/method"
)

// selector turns the parts of a snapshot into what package rank scans.
type selector struct {
	match matcher
	terms []termColumn
	// uncovered counts the rows so far that pass the filter but lack a term's column.
	uncovered int
}

type termColumn struct {
	serial int
	// method is nil if this program does not know the accelerators' layout.
	method             method.Method
	acceleratorVersion int
}

func (v *view) selector(selection store.Selection) *selector {
	s := &selector{match: v.compile(selection.Filter), terms: make([]termColumn, len(selection.Terms))}
	for i, term := range selection.Terms {
		s.terms[i] = termColumn{serial: v.serial(term.Column), method: v.store.method(term.Column)}
		if m := s.terms[i].method; m != nil {
			s.terms[i].acceleratorVersion = m.Column().AcceleratorVersion
		}
	}
	return s
}

// segment returns false if no row of the part is allowed.
func (s *selector) segment(p *part) (rank.Segment, bool) {
	allowed, count := p.present, p.presentCount
	if passing := s.match(p); passing != nil {
		allowed = intersect(allowed, passing)
		count = allowed.Count(p.Count)
	}
	for _, term := range s.terms {
		if has := p.having(term.serial); has != nil {
			allowed = intersect(allowed, has)
			covered := allowed.Count(p.Count)
			s.uncovered += count - covered
			count = covered
		}
	}
	if count == 0 {
		return rank.Segment{}, false
	}
	columns := make([]rank.Column, len(s.terms))
	for i, term := range s.terms {
		stored := p.reader.Column(term.serial)
		columns[i].Rows = stored.Descriptors()
		if term.method != nil && stored.AcceleratorVersion == term.acceleratorVersion {
			columns[i].Accelerator = stored.Accelerator()
			columns[i].Accelerated = true
		}
	}
	return rank.Segment{Count: p.Count, Allowed: allowed, ID: p.reader.ID, LeastID: p.FirstID, Columns: columns}, true
}

func (v *view) Search(plan store.Plan) (result store.Result, err error) {
	selector := v.selector(plan.Selection)
	err = v.guard(func() (err error) {
		segments := make([]rank.Segment, 0, len(v.parts))
		for _, p := range v.parts {
			if s, some := selector.segment(p); some {
				segments = append(segments, s)
			}
		}
		result.Hits, err = rank.Search(v.ctx, plan, segments...)
		return err
	})
	result.Uncovered = selector.uncovered
	return result, err
}

// eachSelected visits the parts that may have selected rows.
func (v *view) eachSelected(selection store.Selection, visit func(*part, method.Mask) error) error {
	selector := v.selector(selection)
	return v.guard(func() error {
		var parts []*part
		var segments []rank.Segment
		for _, p := range v.parts {
			if s, some := selector.segment(p); some {
				parts = append(parts, p)
				segments = append(segments, s)
			}
		}
		selected, err := rank.SelectAll(v.ctx, selection, segments)
		if err != nil {
			return err
		}
		for i, p := range parts {
			if err := visit(p, selected[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

// Release is for a caller that reads the whole index once.
func (v *view) Release() {
	for _, p := range v.parts {
		p.evict()
	}
}

func (v *view) Rows(selection store.Selection, columns []store.Column, visit func(store.ID, [][]byte) error) error {
	stored := make([]*segment.Column, len(columns))
	cells := make([][]byte, len(columns))
	return v.eachSelected(selection, func(p *part, selected method.Mask) error {
		for i, c := range columns {
			stored[i] = p.reader.Column(v.serial(c))
			selected = intersect(selected, p.having(v.serial(c)))
		}
		for row := range selected.Rows(p.Count) {
			for i := range stored {
				cells[i] = stored[i].Cell(row)
			}
			if err := visit(p.reader.ID(row), cells); err != nil {
				return err
			}
		}
		return nil
	})
}

func (v *view) TagNames() ([]string, error) {
	names := map[string]bool{}
	err := v.guard(func() error {
		for _, p := range v.parts {
			p.reader.TagNames(p.present, names)
		}
		return nil
	})
	return slices.Sorted(maps.Keys(names)), err
}
