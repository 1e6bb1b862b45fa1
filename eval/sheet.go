package eval

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// sheet is a table of figures for people, as both the terminal and the page show it.
type sheet struct {
	Title    string
	Headings []string
	Rows     [][]cell
}

type cell struct {
	Text string
	// Best marks the best figure of its column.
	Best bool
}

// figure is a column of a sheet, with one row for each method.
type figure struct {
	heading  string
	decimals int
	// better is higher or lower, or 0 for a figure that is no contest.
	better float64
	value  func(Result) float64
}

const higher, lower = 1, -1

func (r *Report) sheets() []sheet {
	sheets := []sheet{r.sheet("Quality and cost", slices.Concat(r.qualityFigures(), r.costFigures()))}
	first := r.Methods[0]
	if first.Quality == nil {
		sheets[0].Title = "Cost"
	}
	for i := range first.Feedback {
		title := fmt.Sprintf("Feedback, round %d: the next %d unseen pictures", i+1, r.Top)
		sheets = append(sheets, r.sheet(title, []figure{
			{"precision", 3, higher, func(m Result) float64 { return m.Feedback[i].Precision }},
			{"without feedback", 3, 0, func(m Result) float64 { return m.Feedback[i].PlainPrecision }},
			{"recall so far", 3, higher, func(m Result) float64 { return m.Feedback[i].Recall }},
			{"without feedback", 3, 0, func(m Result) float64 { return m.Feedback[i].PlainRecall }},
		}))
	}
	if first.Robustness != nil {
		var figures []figure
		for i, name := range alterations {
			figures = append(figures, figure{name, 3, higher, func(m Result) float64 { return m.Robustness[i].First }})
		}
		figures = append(figures, figure{"mean", 3, higher, func(m Result) float64 {
			return spread(m.Robustness, func(r Robustness) float64 { return r.First }).Mean
		}})
		title := fmt.Sprintf("Robustness: share of %d altered copies whose first hit is their original", r.Originals)
		sheets = append(sheets, r.sheet(title, figures))
	}
	return sheets
}

func (r *Report) qualityFigures() []figure {
	if r.Queries == 0 {
		return nil
	}
	figures := []figure{
		{"mAP", 3, higher, func(m Result) float64 { return m.MAP }},
		{fmt.Sprint("P@", r.Top), 3, higher, func(m Result) float64 { return m.Precision }},
		{"N-S", 2, higher, func(m Result) float64 { return m.NS }},
		{"eff. min", 3, 0, func(m Result) float64 { return m.Effectiveness.Min }},
		{"eff. mean", 3, higher, func(m Result) float64 { return m.Effectiveness.Mean }},
		{"eff. max", 3, 0, func(m Result) float64 { return m.Effectiveness.Max }},
		{"mean worst", 1, lower, func(m Result) float64 { return m.WorstRank.Mean }},
		{"worst rank", 0, 0, func(m Result) float64 { return m.WorstRank.Max }},
	}
	if r.ByName {
		return slices.Delete(figures, 2, 3) // N-S counts the example as a hit.
	}
	return figures
}

func (r *Report) costFigures() []figure {
	figures := []figure{
		{"bytes", 0, 0, func(m Result) float64 { return float64(m.Bytes) }},
		{"extract µs", 0, 0, func(m Result) float64 { return m.ExtractMicros }},
	}
	if r.Queries > 0 {
		figures = append(figures, figure{"query µs", 0, 0, func(m Result) float64 { return m.QueryMicros }})
	}
	return figures
}

func (r *Report) sheet(title string, figures []figure) sheet {
	s := sheet{Title: title, Headings: []string{"method"}}
	for _, m := range r.Methods {
		s.Rows = append(s.Rows, []cell{{Text: m.Method}})
	}
	for _, f := range figures {
		s.Headings = append(s.Headings, f.heading)
		merit := func(m Result) float64 { return f.better * f.value(m) }
		all := spread(r.Methods, merit)
		for i, m := range r.Methods {
			text := strconv.FormatFloat(f.value(m), 'f', f.decimals, 64)
			s.Rows[i] = append(s.Rows[i], cell{Text: text, Best: merit(m) == all.Max && all.Min < all.Max})
		}
	}
	return s
}

// querySheet has the ranks of a query's matches under every method, as the 1995 paper's tables do.
func (r *Report) querySheet(query int) sheet {
	s := sheet{Title: "Ranks of the matches of " + r.Methods[0].PerQuery[query].Query, Headings: []string{"match"}}
	worst := []cell{{Text: "worst rank"}}
	precision := []cell{{Text: "average precision"}}
	byFile := func(a, b Match) int { return strings.Compare(a.File, b.File) }
	for i, m := range r.Methods {
		q := m.PerQuery[query]
		s.Headings = append(s.Headings, m.Method)
		for row, match := range slices.SortedFunc(slices.Values(q.Matches), byFile) {
			if i == 0 {
				s.Rows = append(s.Rows, []cell{{Text: match.File}})
			}
			s.Rows[row] = append(s.Rows[row], cell{Text: strconv.Itoa(match.Rank)})
		}
		worst = append(worst, cell{Text: strconv.Itoa(q.WorstRank)})
		precision = append(precision, cell{Text: fmt.Sprintf("%.3f", q.AP)})
	}
	s.Rows = append(s.Rows, worst, precision)
	return s
}

// scope is one line on what was measured.
func (r *Report) scope() string {
	size := "full size"
	if r.Side > 0 {
		size = fmt.Sprint(r.Side, " px")
	}
	queries := "by example"
	if r.ByName {
		queries = "by name"
	}
	switch r.Queries {
	case 0:
		return fmt.Sprintf("%d pictures at %s", r.Pictures, size)
	case 1:
		return fmt.Sprintf("%d pictures at %s, 1 query %s", r.Pictures, size, queries)
	}
	return fmt.Sprintf("%d pictures at %s, %d queries %s", r.Pictures, size, r.Queries, queries)
}
