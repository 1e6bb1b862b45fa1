package color_test

import (
	"strings"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/query"
)

func colorMethod(tb testing.TB) method.Method { return methodtest.New(tb, color.Definition, "color") }

func parse(tb testing.TB, text string) method.Query {
	tb.Helper()
	q, err := query.Parse(text)
	if err != nil {
		tb.Fatal(err)
	}
	return method.Query{Colors: q}
}

// parseAll reads queries that semicolons separate.
func parseAll(tb testing.TB, texts string) (queries []method.Query) {
	for text := range strings.SplitSeq(texts, ";") {
		queries = append(queries, parse(tb, text))
	}
	return queries
}

func TestConformance(t *testing.T) { methodtest.Run(t, color.Definition) }

func TestScanFindsWhatScoreWould(t *testing.T) {
	m := colorMethod(t)
	queries := parseAll(t, "at least 30% gray on top; at least 0% red; no colorful; "+
		"mostly green at the bottom; a touch of blue on the left")
	for _, kind := range kinds {
		queries = append(queries, parseAll(t, kind.texts)...)
	}
	for n := range 10 {
		// A picture's own color makes a high threshold, near which the bounds have to be right.
		main := color.Palette(method.Descriptor(m, methodtest.Scene(20+n, 20, 14)), 3, method.IgnoreBackground)
		queries = append(queries, parse(t, main[len(main)-1].Color.Hex()+[]string{"", " 40%"}[n%2]))
	}
	// This place is too small to lie in any cell.
	speck := query.Part{Color: query.Basic{Name: colorspace.Red}, Place: query.Place{Right: 1e-4, Bottom: 1e-4}}
	queries = append(queries, method.Query{Colors: &query.Query{Parts: []query.Part{speck}}})
	for n := range 4 {
		queries = append(queries, method.Query{Sketch: methodtest.Scene(n, 30, 20), Colors: queries[n].Colors})
	}
	for _, q := range queries {
		for _, q.Background = range []method.Background{method.KeepBackground, method.KeepInterior} {
			queries = append(queries, q)
		}
	}
	rows := rowsWithRings(t, 600)
	methodtest.CheckScan(t, m, rows, queries...)

	segment := method.Segment{
		Count: 600, Rows: method.NewBlob(rows, nil), Accelerator: method.NewBlob(m.Accelerate(rows), nil),
	}
	for i, q := range queries {
		scorer, err := m.Prepare(q)
		if err != nil {
			t.Fatal(err)
		}
		noted := make(ceilings, segment.Count)
		scorer.Scan(segment, noted)
		for row, ceiling := range noted {
			if score := scorer.Score(rows[row*m.Column().Width:]).Value; score > ceiling {
				t.Fatalf("query %d: row %d scores %v, above its ceiling of %v", i, row, score, ceiling)
			}
		}
	}
}

// ceilings is a [method.Noter] with no threshold.
type ceilings []float64

func (ceilings) Threshold() float64              { return 0 }
func (ceilings) Offer(int)                       {}
func (c ceilings) Note(row int, ceiling float64) { c[row] = ceiling }
