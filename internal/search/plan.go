package search

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/look"
	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/query"
)

// MaxExamples is the most pictures that a query can have.
const MaxExamples = 1000

// Query has the fields of huedex.Query, which documents them.
type Query struct {
	Like, Unlike []Source
	Text         string
	Colors       *query.Query
	Sketch       Source
	Background   method.Background
	Method       string
	Filter       Filter
	MinScore     float64
	Top          int
	After        string
	Explain      bool
	Palette      int
}

// Plan is a query that is ready to run in one snapshot.
type Plan struct {
	*Snapshot
	Selection store.Selection

	query Query
	// colors is the part of the query that is in colors rather than examples.
	colors method.Query
	// lead is the method of the selection's first term.
	lead method.Configured
	// examples are the indexed pictures among the query's own. They are never hits.
	examples store.IDs
}

// Run plans a query, and returns what use makes of the plan.
func Run[T any](ctx context.Context, r *Reader, q Query, use func(*Plan) (T, error)) (T, error) {
	var none T
	colors, err := r.parseColors(ctx, q)
	if err != nil {
		return none, err
	}
	return Read(ctx, r, func(s *Snapshot) (T, error) {
		plan := &Plan{Snapshot: s, query: q, colors: colors}
		if err := plan.build(ctx); err != nil {
			return none, err
		}
		return use(plan)
	})
}

// parseColors checks a query, and returns the part that is in colors rather than examples.
func (r *Reader) parseColors(ctx context.Context, q Query) (colors method.Query, err error) {
	colors = method.Query{Colors: q.Colors, Background: q.Background}
	hasText := strings.TrimSpace(q.Text) != ""
	switch {
	case !isScore(q.MinScore):
		return colors, store.Invalidf("the minimum score must be from 0 to 1, not %v", q.MinScore)
	case len(q.Like)+len(q.Unlike) > MaxExamples:
		return colors, store.Invalidf("a query can have at most %d pictures", MaxExamples)
	case hasText && q.Colors != nil:
		return colors, store.Invalidf("give either Text or Colors")
	case hasText:
		if colors.Colors, err = query.Parse(q.Text); err != nil {
			return colors, store.Mark(store.ErrInvalid, err)
		}
	}
	if q.Sketch.Kind != NoSource {
		colors.Sketch, err = r.Load(ctx, q.Sketch, picture.WorkingSide)
	}
	return colors, err
}

func (p *Plan) hasColors() bool { return p.colors.Colors != nil || p.colors.Sketch != nil }

func (p *Plan) build(ctx context.Context) error {
	filter, err := p.Compile(p.query.Filter)
	if err != nil {
		return err
	}
	if err := p.addTerms(ctx); err != nil {
		return err
	}
	p.Selection.MinScore = p.query.MinScore
	p.Selection.Filter = filter
	if len(p.examples) > 0 {
		p.narrow(store.Not{Filter: p.examples})
	}
	return nil
}

// narrow adds a condition to the selection's filter.
func (p *Plan) narrow(condition store.Filter) {
	if p.Selection.Filter != nil {
		condition = store.And{p.Selection.Filter, condition}
	}
	p.Selection.Filter = condition
}

func (p *Plan) addTerms(ctx context.Context) error {
	m, err := p.namedMethod()
	if err == nil && len(p.query.Like) > 0 {
		err = p.addExamples(ctx, m)
	}
	if err == nil && p.hasColors() {
		err = p.addColors(m)
	}
	if err == nil && len(p.query.Like) == 0 && len(p.query.Unlike) > 0 {
		err = p.addAversion(ctx, m)
	}
	return err
}

// namedMethod returns the method that the query names, or else the default for examples.
func (p *Plan) namedMethod() (method.Configured, error) {
	if p.query.Method != "" {
		return p.Methods.Parse(p.query.Method)
	}
	columns, err := p.Columns()
	preferred := p.BuiltIn(look.Definition)
	isPreferred := func(column store.Column) bool { return column.Spec == preferred.Column().Spec }
	if len(columns) == 0 || slices.ContainsFunc(columns, isPreferred) {
		return preferred, err
	}
	return p.Methods.Parse(columns[0].Spec)
}

func (p *Plan) addTerm(m method.Configured, scorer method.Scorer) error {
	column, err := p.Column(m)
	if len(p.Selection.Terms) == 0 {
		p.lead = m
	}
	p.Selection.Terms = append(p.Selection.Terms, store.Term{Column: column, Scorer: scorer})
	return err
}

func (p *Plan) addExamples(ctx context.Context, m method.Configured) error {
	likes, err := p.describeExamples(ctx, m, p.query.Like)
	if err != nil {
		return err
	}
	unlikes, err := p.describeExamples(ctx, m, p.query.Unlike)
	if err != nil {
		return err
	}
	scorer, err := m.Prepare(method.Query{Likes: likes, Unlikes: unlikes, Background: p.query.Background})
	if err != nil {
		return store.Mark(store.ErrInvalid, err)
	}
	return p.addTerm(m, scorer)
}

// addColors uses the named method if it can answer, as sch11 and dsch can. Beside an example,
// a method that cannot leaves the colors to the method color.
func (p *Plan) addColors(m method.Configured) error {
	if p.query.Method == "" {
		m = p.colorMethod()
	}
	scorer, err := m.Prepare(p.colors)
	if errors.Is(err, method.ErrUnanswerable) && len(p.query.Like)+len(p.query.Unlike) > 0 {
		m = p.colorMethod()
		scorer, err = m.Prepare(p.colors)
	}
	if errors.Is(err, method.ErrUnanswerable) && m.Spec != p.colorMethod().Spec {
		err = fmt.Errorf("%s: %w; to search by color, leave the method out", m.Spec, err)
	}
	if err != nil {
		return store.Mark(store.ErrInvalid, err)
	}
	return p.addTerm(m, scorer)
}

// addAversion ranks by distance from the unwanted pictures, when there is no wanted one.
func (p *Plan) addAversion(ctx context.Context, m method.Configured) error {
	unlikes, err := p.describeExamples(ctx, m, p.query.Unlike)
	if err != nil {
		return err
	}
	scorer, err := method.Avoid(m, unlikes, p.query.Background)
	if err != nil {
		return store.Mark(store.ErrInvalid, err)
	}
	m.Raw = ""
	return p.addTerm(m, scorer)
}

// describeExamples returns the pictures' descriptors, and notes which of them are indexed.
func (p *Plan) describeExamples(ctx context.Context, m method.Configured, sources []Source) ([][]byte, error) {
	if _, err := p.Column(m); err != nil {
		return nil, err
	}
	descriptors := make([][]byte, len(sources))
	for i, source := range sources {
		id, descriptor, err := p.Describe(ctx, m, source)
		if err != nil {
			return nil, err
		}
		descriptors[i] = descriptor
		if id != 0 {
			p.examples = append(p.examples, id)
		}
	}
	return descriptors, nil
}

func isScore(score float64) bool { return score >= 0 && score <= 1 }
