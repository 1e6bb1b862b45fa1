package search

import (
	"context"
	"strings"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/query"
)

// MaxExamples is the most pictures that a query can have.
const MaxExamples = 1000

// Query has the fields of huedex.Query, which documents them.
type Query struct {
	Like, Unlike []Source
	Vectors      map[string][]float32
	Text         string
	Colors       *query.Query
	Sketch       Source
	Background   method.Background
	Method       string
	Filter       Filter
	MinScore     float64
	GroupBy      string
	Top          int
	After        string
	Explain      bool
	Palette      int
	Sort         string
}

// Plan is a query that is ready to run in one snapshot.
type Plan struct {
	*Snapshot
	Selection store.Selection
	// Reading says how the query's text was read.
	Reading string

	query Query
	// colors is the part of the query that is in colors rather than examples.
	colors method.Query
	// lead is the method of the selection's first term.
	lead method.Configured
	// conditions are those of the selection's terms that can reject a picture.
	conditions []store.Term
	// examples are the indexed pictures among the query's own. They are never hits.
	examples store.IDs
	// samples are those that sampleFor has taken.
	samples map[store.Column][][]byte
	// grouping is nil unless the query has GroupBy.
	grouping *grouping
}

// Run plans a query, and returns what use makes of the plan.
func Run[T any](ctx context.Context, r *Reader, q Query, use func(*Plan) (T, error)) (T, error) {
	var none T
	colors, err := r.loadSketch(ctx, q)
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

// loadSketch checks a query, and returns its sketch, to which the plan adds the colors of the text.
func (r *Reader) loadSketch(ctx context.Context, q Query) (colors method.Query, err error) {
	colors = method.Query{Background: q.Background}
	hasText := strings.TrimSpace(q.Text) != ""
	switch {
	case !isScore(q.MinScore):
		return colors, store.Invalidf("the minimum score must be from 0 to 1, not %v", q.MinScore)
	case len(q.Like)+len(q.Unlike) > MaxExamples:
		return colors, store.Invalidf("a query can have at most %d pictures", MaxExamples)
	case hasText && q.Colors != nil:
		return colors, store.Invalidf("give either Text or Colors")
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
	p.Selection.Filter = filter
	if err := p.readText(); err != nil {
		return err
	}
	if err := p.addTerms(ctx); err != nil {
		return err
	}
	if p.grouping, err = p.groupBy(p.query.GroupBy); err != nil {
		return err
	}
	p.Selection.MinScore = p.query.MinScore
	p.Selection.Workers = p.Threads
	if len(p.examples) > 0 {
		p.narrow(store.Not{Filter: p.examples})
	}
	return nil
}

// readText takes the colors to rank by, and the words to filter by, from the text or the typed query.
func (p *Plan) readText() (err error) {
	typed := p.query.Colors
	switch {
	case typed != nil:
		err = store.Mark(store.ErrInvalid, typed.Validate())
	case strings.TrimSpace(p.query.Text) != "":
		typed, err = p.Parse(p.query.Text)
	}
	if typed == nil || err != nil {
		return err
	}
	p.Reading = typed.Reading()
	if len(typed.Parts) > 0 {
		p.colors.Colors = &query.Query{Parts: typed.Parts}
	}
	for _, words := range typed.Words {
		p.narrow(p.wordFilter(words))
	}
	return nil
}

// unranked selects the same pictures as the plan, with as little scoring as it can.
// Without a minimum score, only a condition such as "no green" needs its term.
func (p *Plan) unranked() store.Selection {
	if p.Selection.MinScore > 0 {
		return p.Selection
	}
	selection := p.Selection
	selection.Terms = p.conditions
	for _, term := range p.Selection.Terms {
		selection.Filter = both(selection.Filter, store.Not{Filter: store.Lacks{Column: term.Column}})
	}
	return selection
}

// narrow adds a condition to the selection's filter.
func (p *Plan) narrow(condition store.Filter) {
	p.Selection.Filter = both(p.Selection.Filter, condition)
}

// both joins two filters, of which either may be nil.
func both(a, b store.Filter) store.Filter {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return store.And{a, b}
}

func isScore(score float64) bool { return score >= 0 && score <= 1 }
