package rank_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/rank"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/method/look"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/query"
)

// BenchmarkSearch times the plans that take more than one plain scan, with real methods on one thread.
func BenchmarkSearch(b *testing.B) {
	texts := strings.Split("warm|blue|red|teal|gray|no green|blue on top|"+
		"teal 60%, coral 20%|black and white|green, brown", "|")
	corpora := methodtest.Corpora(b,
		methodtest.New(b, look.Definition, "look"), methodtest.New(b, color.Definition, "color"))
	const example, text = 0, 1
	term := func(column, n int) store.Term {
		q := method.Query{Likes: corpora[example].Examples[n : n+1]}
		if column == text {
			colors, err := query.Parse(texts[n%len(texts)])
			if err != nil {
				b.Fatal(err)
			}
			q = method.Query{Colors: colors}
		}
		m := corpora[column].Method
		scorer, err := m.Prepare(q)
		if err != nil {
			b.Fatal(err)
		}
		return store.Term{Scorer: scorer, Column: store.Column{Width: m.Column().Width}}
	}
	for _, kind := range []struct {
		name    string
		columns []int
	}{{"example", []int{example}}, {"text", []int{text}}, {"both", []int{example, text}}} {
		for _, variant := range []struct {
			name    string
			top     int
			passing float64
		}{{"plain", 20, 1}, {"half", 20, 0.5}, {"hundredth", 20, 0.01}, {"deep", 1000, 1}} {
			b.Run(kind.name+"/"+variant.name, func(b *testing.B) {
				segments := segmentsOf(corpora, kind.columns, variant.passing)
				timeQueries(b, 2*len(texts), func(n int) {
					plan := store.Plan{Top: variant.top, Threads: 1}
					for _, column := range kind.columns {
						plan.Terms = append(plan.Terms, term(column, n))
					}
					if _, err := rank.Search(b.Context(), plan, segments...); err != nil {
						b.Fatal(err)
					}
				})
			})
		}
	}
}

func segmentsOf(corpora []methodtest.Corpus, columns []int, passing float64) (segments []rank.Segment) {
	random := rand.New(rand.NewPCG(1, 2))
	for i, stored := range corpora[0].Segments {
		first := store.ID(i * method.MaxSegmentRows)
		segment := rank.Segment{Count: stored.Count, LeastID: first}
		segment.ID = func(row int) store.ID { return first + store.ID(row) }
		if passing < 1 {
			segment.Allowed = method.NewMask(segment.Count)
			for row := range segment.Count {
				if random.Float64() < passing {
					segment.Allowed.Add(row)
				}
			}
		}
		for _, column := range columns {
			stored := corpora[column].Segments[i]
			column := rank.Column{Rows: stored.Rows, Accelerator: stored.Accelerator, Accelerated: true}
			segment.Columns = append(segment.Columns, column)
		}
		segments = append(segments, segment)
	}
	return segments
}

// timeQueries reports the mean and the slowest, after a round that brings in the pages.
func timeQueries(b *testing.B, count int, search func(n int)) {
	for n := range count {
		search(n)
	}
	var times []time.Duration
	for b.Loop() {
		for n := range count {
			start := time.Now()
			search(n)
			times = append(times, time.Since(start))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1e3*b.Elapsed().Seconds()/float64(len(times)), "ms/query")
	b.ReportMetric(1e3*slices.Max(times).Seconds(), "slowest-ms")
}
