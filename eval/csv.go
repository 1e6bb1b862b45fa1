package eval

import (
	"fmt"
	"io"
	"math"

	"github.com/huedex/huedex/internal/ingest/table"
)

// WriteCSV writes one row for each method or, after [Options.PerQuery], for
// each method, query and match.
func (r *Report) WriteCSV(w io.Writer) error {
	if r.Methods[0].PerQuery != nil {
		return table.Write(w, r.matchRows)
	}
	return table.Write(w, r.methodRows)
}

func (r *Report) matchRows(yield func([]any) bool) {
	if !yield([]any{"method", "query", "relevant", "rank"}) {
		return
	}
	for _, m := range r.Methods {
		for _, q := range m.PerQuery {
			for _, match := range q.Matches {
				if !yield([]any{m.Method, q.Query, match.File, match.Rank}) {
					return
				}
			}
		}
	}
}

func (r *Report) methodRows(yield func([]any) bool) {
	for i, m := range r.Methods {
		headings, cells := r.methodRow(m)
		if i == 0 && !yield(headings) || !yield(cells) {
			return
		}
	}
}

func (r *Report) methodRow(m Result) (headings, cells []any) {
	headings = []any{"method"}
	cells = []any{m.Method}
	add := func(heading string, value float64) {
		headings = append(headings, heading)
		cells = append(cells, math.Round(value*1e6)/1e6)
	}
	addSpread := func(heading string, s Spread) {
		add(heading+"_min", s.Min)
		add(heading+"_mean", s.Mean)
		add(heading+"_max", s.Max)
	}
	if m.Quality != nil {
		add("map", m.MAP)
		add(fmt.Sprint("precision_at_", r.Top), m.Precision)
		add("ns", m.NS)
		addSpread("effectiveness", m.Effectiveness)
		addSpread("worst_rank", m.WorstRank)
	}
	for _, round := range m.Feedback {
		prefix := fmt.Sprint("round_", round.Round)
		add(prefix+"_precision", round.Precision)
		add(prefix+"_plain_precision", round.PlainPrecision)
		add(prefix+"_recall", round.Recall)
		add(prefix+"_plain_recall", round.PlainRecall)
	}
	for _, altered := range m.Robustness {
		add(altered.Alteration+"_first", altered.First)
		add(altered.Alteration+"_mrr", altered.MRR)
	}
	add("bytes", float64(m.Bytes))
	add("extract_us", m.ExtractMicros)
	if m.Quality != nil {
		add("query_us", m.QueryMicros)
	}
	return headings, cells
}
