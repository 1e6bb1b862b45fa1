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
	store.Selection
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
	s := &selector{Selection: selection, match: v.compile(selection.Filter), terms: make([]termColumn, len(selection.Terms))}
	for i, term := range selection.Terms {
		t := termColumn{serial: v.serial(term.Column), method: v.store.method(term.Column)}
		if t.method != nil {
			t.acceleratorVersion = t.method.Column().AcceleratorVersion
		}
		s.terms[i] = t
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
			s.uncovered, count = s.uncovered+count-covered, covered
		}
	}
	if count == 0 {
		return rank.Segment{}, false
	}
	reader := p.reader()
	columns := make([]rank.Column, len(s.terms))
	for i, term := range s.terms {
		stored := reader.Column(term.serial)
		columns[i].Rows = stored.Descriptors()
		if term.method != nil && stored.AcceleratorVersion == term.acceleratorVersion {
			columns[i].Accelerator, columns[i].Accelerated = stored.Accelerator(), true
		}
	}
	return rank.Segment{Count: p.Count, Allowed: allowed, ID: reader.ID, LeastID: p.FirstID, Columns: columns}, true
}

func (v *view) Search(plan store.Plan) (result store.Result, err error) {
	err = v.do(func() {
		selector := v.selector(plan.Selection)
		segments := make([]rank.Segment, 0, len(v.parts))
		for _, p := range v.parts {
			if s, some := selector.segment(p); some {
				segments = append(segments, s)
			}
		}
		hits, err := rank.Search(v.ctx, plan, segments...)
		must(err)
		result = store.Result{Hits: hits, Uncovered: selector.uncovered}
	})
	return result, err
}

// eachSelected visits the parts that may have selected rows.
func (v *view) eachSelected(selection store.Selection, visit func(*part, method.Mask)) {
	// Nothing is visited before it is sure that the snapshot will not go away.
	v.mapAll()
	selector := v.selector(selection)
	for _, p := range v.parts {
		if s, some := selector.segment(p); some {
			selected, err := rank.Select(v.ctx, selection, s)
			must(err)
			visit(p, selected)
		}
	}
}

func (v *view) Rows(selection store.Selection, columns []store.Column, visit func(store.ID, [][]byte) error) error {
	stored, cells := make([]*segment.Column, len(columns)), make([][]byte, len(columns))
	return v.do(func() {
		v.eachSelected(selection, func(p *part, selected method.Mask) {
			reader := p.reader()
			for i, c := range columns {
				serial := v.serial(c)
				stored[i], selected = reader.Column(serial), intersect(selected, p.having(serial))
			}
			for row := range selected.Rows(p.Count) {
				for i := range stored {
					cells[i] = stored[i].Cell(row)
				}
				must(visit(reader.ID(row), cells))
			}
		})
	})
}

func (v *view) Counts(selection store.Selection, keys []string) (store.Counts, error) {
	counts := store.Counts{Values: make(map[string]map[store.Value]int, len(keys))}
	for _, key := range keys {
		counts.Values[key] = map[store.Value]int{}
	}
	err := v.do(func() {
		v.eachSelected(selection, func(p *part, selected method.Mask) {
			counts.Pictures += selected.Count(p.Count)
			for key, values := range counts.Values {
				p.reader().CountValues(key, selected, values)
			}
		})
	})
	return counts, err
}

func (v *view) TagNames() ([]string, error) {
	names := map[string]bool{}
	err := v.do(func() {
		for _, p := range v.parts {
			p.reader().TagNames(p.present, names)
		}
	})
	return slices.Sorted(maps.Keys(names)), err
}

func (v *view) Descriptors(id store.ID, columns []store.Column) ([][]byte, error) {
	descriptors := make([][]byte, len(columns))
	err := v.do(func() {
		if at, found := v.locate(id); found {
			for i, c := range columns {
				descriptors[i] = slices.Clone(at.cell(v.serial(c)))
			}
		}
	})
	return descriptors, err
}
