package methodtest

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/rank"
	"github.com/huedex/huedex/method"
)

const benchmarkTop = 20

// Benchmark times search by example under each spec; see [Corpus.Benchmark].
func Benchmark(b *testing.B, definition method.Definition, specs ...string) {
	b.Helper()
	methods := lists.Map(specs, func(spec string) method.Method { return New(b, definition, spec) })
	for i, corpus := range Corpora(b, methods...) {
		b.Run(specs[i], func(b *testing.B) { corpus.Benchmark(b) })
	}
}

// Benchmark times Prepare and the exact top 20 on one thread, for each query in
// turn, or with no queries for each example. It also reports the slow queries,
// the rows that a query scores, and the bytes that a row takes with its accelerator.
func (c Corpus) Benchmark(b *testing.B, queries ...method.Query) {
	b.Helper()
	if len(queries) == 0 {
		for _, example := range c.Examples {
			queries = append(queries, like(example))
		}
	}
	// A first round brings in the pages.
	scored := 0
	for _, q := range queries {
		c.search(b, countingScorer{prepare(b, c.Method, q), &scored})
	}
	var times []time.Duration
	var total time.Duration
	// Whole rounds only, since queries differ widely in cost.
	for b.Loop() {
		for _, q := range queries {
			start := time.Now()
			c.search(b, prepare(b, c.Method, q))
			times = append(times, time.Since(start))
			total += times[len(times)-1]
		}
	}
	slices.Sort(times)
	rows, size := 0, 0
	for _, segment := range c.Segments {
		rows = rows + segment.Count
		size = size + segment.Rows.Len() + segment.Accelerator.Len()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1e3*total.Seconds()/float64(len(times)), "ms/query")
	b.ReportMetric(1e3*times[len(times)*99/100].Seconds(), "p99-ms")
	b.ReportMetric(float64(scored)/float64(len(queries)), "scored/query")
	b.ReportMetric(float64(size)/float64(rows), "B/row")
}

func (c Corpus) search(tb testing.TB, scorer method.Scorer) {
	segments := make([]rank.Segment, len(c.Segments))
	for i, segment := range c.Segments {
		first := store.ID(i * method.MaxSegmentRows)
		segments[i] = rank.Segment{
			Count: segment.Count, Allowed: segment.Allowed, LeastID: first,
			ID:      func(row int) store.ID { return first + store.ID(row) },
			Columns: []rank.Column{{Rows: segment.Rows, Accelerator: segment.Accelerator, Accelerated: true}},
		}
	}
	term := store.Term{Scorer: scorer}
	term.Column.Width = c.Method.Column().Width
	plan := store.Plan{Selection: store.Selection{Terms: []store.Term{term}}, Top: benchmarkTop, Threads: 1}
	if _, err := rank.Search(tb.Context(), plan, segments...); err != nil {
		tb.Fatal(err)
	}
}

type countingScorer struct {
	method.Scorer
	calls *int
}

func (s countingScorer) Score(descriptor []byte) method.Score {
	*s.calls++
	return s.Scorer.Score(descriptor)
}

// BenchmarkExtract times the extraction of all the methods from a usual working
// picture and from the largest, with the color conversions that they need.
func BenchmarkExtract(b *testing.B, methods ...method.Method) {
	b.Helper()
	descriptors := lists.Map(methods, func(m method.Method) []byte { return make([]byte, m.Column().Width) })
	for _, height := range []int{85, 128} {
		p := Scene(3, 128, height)
		b.Run(fmt.Sprint("128x", height), func(b *testing.B) {
			for b.Loop() {
				for i, m := range methods {
					m.Extract(p, descriptors[i])
				}
				p.Release()
			}
		})
	}
}
