package huedex

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/query"
)

// selection is a query in the store's terms.
type selection struct {
	store.Selection
	// lead is the method of the first term.
	lead method.Configured
	// explainer is set when hits are to be explained.
	explainer method.Scorer
}

// planner turns a query into a selection, within one snapshot.
type planner struct {
	snapshot
	ctx     context.Context
	decoder *picture.Decoder
	q       Query
	columns []store.Column
	// own are the indexed pictures among the examples.
	own store.IDs
}

// withSelection plans a query, and returns what run makes of it in the same snapshot.
func withSelection[T any](ctx context.Context, ix *Index, q Query, run func(snapshot, selection) (T, error)) (value T, err error) {
	colors, err := q.colorQuery(ctx, ix)
	if err != nil {
		return value, err
	}
	return inSnapshot(ctx, ix, func(s snapshot) (value T, err error) {
		p := planner{snapshot: s, ctx: ctx, decoder: ix.decoder, q: q}
		if p.columns, err = s.Columns(); err != nil {
			return value, err
		}
		selected, err := p.plan(colors)
		if err != nil {
			return value, err
		}
		return run(s, selected)
	})
}

// colorQuery checks a query, and returns the part that is in colors rather than examples.
func (q Query) colorQuery(ctx context.Context, ix *Index) (colors method.Query, err error) {
	colors = method.Query{Colors: q.Colors, Background: q.Background}
	switch hasText := strings.TrimSpace(q.Text) != ""; {
	case !isScore(q.MinScore):
		return colors, invalidf("the minimum score must be from 0 to 1, not %v", q.MinScore)
	case len(q.Like)+len(q.Unlike) > MaxExamples:
		return colors, invalidf("a query can have at most %d pictures", MaxExamples)
	case hasText && q.Colors != nil:
		return colors, invalidf("give either Text or Colors")
	case hasText:
		if colors.Colors, err = query.Parse(q.Text); err != nil {
			return colors, mark(ErrInvalid, err)
		}
	}
	if q.Sketch.kind != noSource {
		colors.Sketch, err = ix.Load(ctx, q.Sketch, picture.WorkingSide)
	}
	return colors, err
}

func (p *planner) plan(colors method.Query) (selected selection, err error) {
	filter, err := p.q.Filter.compile(p.snapshot)
	if err != nil {
		return selected, err
	}
	named, err := p.namedMethod()
	if err != nil {
		return selected, err
	}
	hasColors := colors.Colors != nil || colors.Sketch != nil
	if len(p.q.Like) > 0 {
		err = p.addExamples(&selected, named)
	}
	if hasColors && err == nil {
		err = p.addColors(&selected, named, colors)
	}
	if len(p.q.Like) == 0 && len(p.q.Unlike) > 0 && err == nil {
		err = p.addAversion(&selected, named)
	}
	if p.q.Explain && err == nil {
		selected.explainer, err = p.explainer(colors)
	}
	if selected.Filter, selected.MinScore = filter, p.q.MinScore; len(p.own) > 0 {
		selected.Filter = store.Not{Filter: p.own}
		if filter != nil {
			selected.Filter = store.And{filter, selected.Filter}
		}
	}
	return selected, err
}

// namedMethod returns the method that the query names, or else the default for examples.
func (p *planner) namedMethod() (method.Configured, error) {
	if p.q.Method != "" {
		return Method(p.q.Method)
	}
	preferred := mustMethod(DefaultMethod)
	isPreferred := func(column store.Column) bool { return column.Spec == preferred.Column().Spec }
	if len(p.columns) == 0 || slices.ContainsFunc(p.columns, isPreferred) {
		return preferred, nil
	}
	return Method(p.columns[0].Spec)
}

func (p *planner) addTerm(selected *selection, m method.Configured, scorer method.Scorer) error {
	column, err := requireColumn(p.columns, m)
	if len(selected.Terms) == 0 {
		selected.lead = m
	}
	selected.Terms = append(selected.Terms, store.Term{Column: column, Scorer: scorer})
	return err
}

func (p *planner) addExamples(selected *selection, m method.Configured) (err error) {
	examples := method.Query{Background: p.q.Background}
	if examples.Likes, err = p.descriptors(m, p.q.Like); err != nil {
		return err
	}
	if examples.Unlikes, err = p.descriptors(m, p.q.Unlike); err != nil {
		return err
	}
	scorer, err := m.Prepare(examples)
	if err != nil {
		return mark(ErrInvalid, err)
	}
	return p.addTerm(selected, m, scorer)
}

// addColors uses the named method if it can answer, as sch11 and dsch can. Beside
// an example, a method that cannot leaves the colors to the method color.
func (p *planner) addColors(selected *selection, m method.Configured, colors method.Query) error {
	if p.q.Method == "" {
		m = colorMethod()
	}
	scorer, err := m.Prepare(colors)
	if errors.Is(err, method.ErrUnanswerable) && len(p.q.Like)+len(p.q.Unlike) > 0 {
		m = colorMethod()
		scorer, err = m.Prepare(colors)
	}
	if errors.Is(err, method.ErrUnanswerable) && m.Spec != colorMethod().Spec {
		err = fmt.Errorf("%s: %w; to search by color, leave the method out", m.Spec, err)
	}
	if err != nil {
		return mark(ErrInvalid, err)
	}
	return p.addTerm(selected, m, scorer)
}

func (p *planner) addAversion(selected *selection, m method.Configured) error {
	unlikes, err := p.descriptors(m, p.q.Unlike)
	if err != nil {
		return err
	}
	scorer, err := method.Avoid(m, unlikes, p.q.Background)
	if err != nil {
		return mark(ErrInvalid, err)
	}
	m.Raw = ""
	return p.addTerm(selected, m, scorer)
}

func (p *planner) descriptors(m method.Configured, sources []Source) ([][]byte, error) {
	if _, err := requireColumn(p.columns, m); err != nil {
		return nil, err
	}
	descriptors := make([][]byte, len(sources))
	for i, source := range sources {
		id, descriptor, err := p.describe(p.ctx, p.decoder, m, source)
		if err != nil {
			return nil, err
		}
		if descriptors[i] = descriptor; id != 0 {
			p.own = append(p.own, id)
		}
	}
	return descriptors, nil
}

// describe returns a picture's descriptor, from the index if that has a current
// one. The id is 0 for a picture that is not indexed.
func (s snapshot) describe(ctx context.Context, decoder *picture.Decoder, m method.Method, source Source) (store.ID, []byte, error) {
	record, err := s.require(source)
	if err != nil && (source.isStored() || !errors.Is(err, ErrNotFound)) {
		return 0, nil, err
	}
	if err == nil && (source.isStored() || isCurrent(record, source.name)) {
		stored, err := s.Descriptors(record.ID, []store.Column{ingest.ColumnOf(m)})
		if err != nil || len(stored) == 1 && stored[0] != nil {
			return record.ID, slices.Concat(stored...), err
		}
	}
	if source.isStored() {
		if source, err = s.content(source); err != nil {
			return 0, nil, err
		}
	}
	working, err := source.Decode(ctx, decoder, picture.WorkingSide)
	if err != nil {
		return 0, nil, err
	}
	defer working.Release()
	return record.ID, method.Descriptor(m, working), nil
}

// isCurrent reports whether a record is the best that is known of a file: it is unchanged, or offline.
func isCurrent(record store.Record, path string) bool {
	stat, err := crawl.StatFile(path)
	return err != nil && !record.Missing || err == nil && crawl.Unchanged(record.Stamp, stat.Stamp)
}
