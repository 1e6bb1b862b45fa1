package rank_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sort"
	"sync/atomic"
	"testing"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/rank"
	"github.com/huedex/huedex/method"
)

// brightness scores a one-byte descriptor by its value, and rejects 13.
type brightness struct{ scores atomic.Int64 }

func (b *brightness) Score(descriptor []byte) method.Score {
	b.scores.Add(1)
	return method.Score{Value: float64(descriptor[0]) / 255, Raw: float64(descriptor[0]), Rejected: descriptor[0] == 13}
}

// Scan goes backward and ignores the mask, as the contract allows.
func (b *brightness) Scan(segment method.Segment, collector method.Collector) {
	for row, value := range slices.Backward(segment.Rows.Slice(0, segment.Count)) {
		score := float64(value) / 255
		if noter, notes := collector.(method.Noter); notes && row%3 > 0 && score >= noter.Threshold() {
			noter.Note(row, score)
		} else if score >= collector.Threshold() {
			collector.Offer(row)
		}
	}
}

func term() store.Term { return store.Term{Column: store.Column{Width: 1}, Scorer: &brightness{}} }

func segmentOf(first store.ID, count, terms int, value func(row int) byte) rank.Segment {
	segment := rank.Segment{Count: count, LeastID: first, ID: func(row int) store.ID { return first + store.ID(row) }}
	for range terms {
		rows := make([]byte, count)
		for row := range rows {
			rows[row] = value(row)
		}
		segment.Columns = append(segment.Columns, rank.Column{Rows: method.NewBlob(rows, nil), Accelerated: true})
	}
	return segment
}

func scoreAll(selection store.Selection, segments []rank.Segment) (hits []store.Hit) {
	for _, segment := range segments {
		for row := range segment.Allowed.Rows(segment.Count) {
			hit, rejected := store.Hit{ID: segment.ID(row), Score: 1}, false
			for i, term := range selection.Terms {
				score := term.Scorer.Score(segment.Columns[i].Rows.Slice(row, 1))
				hit.Score, rejected = hit.Score*score.Value, rejected || score.Rejected
				if i == 0 {
					hit.Raw = score.Raw
				}
			}
			if !rejected && hit.Score >= selection.MinScore {
				hits = append(hits, hit)
			}
		}
	}
	sort.SliceStable(hits, func(i, j int) bool { return hits[i].Score > hits[j].Score })
	return hits
}

func TestPagesAndSelectionsEqualScoringEveryRow(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		plan := store.Plan{Top: 1 + random.IntN(30), Threads: 3}
		plan.MinScore = []float64{0, 0, 0.2, 1, 2}[random.IntN(5)]
		for range random.IntN(4) {
			plan.Terms = append(plan.Terms, term())
		}
		count, levels := 1+random.IntN(400), 1+random.IntN(256)
		if seed%50 == 0 {
			count = 13000
		}
		var segments []rank.Segment
		for i := range 4 {
			segment := segmentOf(store.ID(1+i*count), count, len(plan.Terms), func(int) byte {
				return byte(random.IntN(levels) * (256 / levels))
			})
			if oneIn := []int{0, 2, 200}[random.IntN(3)]; oneIn > 0 {
				segment.Allowed = method.NewMask(count)
				for range count / oneIn {
					segment.Allowed.Add(random.IntN(count))
				}
			}
			for c := range segment.Columns {
				segment.Columns[c].Accelerated = random.IntN(5) > 0
			}
			segments = append(segments, segment)
		}
		want := scoreAll(plan.Selection, segments)
		random.Shuffle(len(segments), func(i, j int) { segments[i], segments[j] = segments[j], segments[i] })

		selected := 0
		for _, segment := range segments {
			mask, _ := rank.Select(t.Context(), plan.Selection, segment)
			selected += mask.Count(count)
		}
		if selected != len(want) {
			t.Fatalf("seed %d: selected %d rows, want %d", seed, selected, len(want))
		}
		for page := 0; page < 3 && (page == 0 || len(want) > 0); page++ {
			got, err := rank.Search(t.Context(), plan, segments...)
			if expected := want[:min(plan.Top, len(want))]; err != nil || !slices.Equal(got, expected) {
				t.Fatalf("seed %d, page %d: got %v, %v; want %v", seed, page, got, err, expected)
			}
			want = want[len(got):]
			if len(got) > 0 {
				plan.After = &got[len(got)-1]
			}
		}
	}
}

func TestProductsScoreFewRows(t *testing.T) {
	const count = 50000
	random := rand.New(rand.NewPCG(1, 1))
	plan := store.Plan{Selection: store.Selection{Terms: []store.Term{term(), term()}}, Top: 5}
	// High values are rare, so no row is high in both terms.
	rare := func(int) byte { return byte(min(24*random.ExpFloat64(), 255)) }
	segment := segmentOf(1, count, 2, rare)
	got, err := rank.Search(t.Context(), plan, segment)
	if scores := plan.Terms[1].Scorer.(*brightness).scores.Load(); scores > count/50 {
		t.Errorf("the second term scored %d rows", scores)
	}
	if want := scoreAll(plan.Selection, []rank.Segment{segment})[:plan.Top]; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestTiesAreNotScoredOneByOne(t *testing.T) {
	for _, value := range []byte{0, 100, 255} {
		plan := store.Plan{Selection: store.Selection{Terms: []store.Term{term()}}, Top: 2}
		same := func(int) byte { return value }
		hits, err := rank.Search(t.Context(), plan, segmentOf(1, 5000, 1, same), segmentOf(5001, 5000, 1, same))
		if err != nil || len(hits) != 2 || hits[0].ID != 1 || hits[1].ID != 2 {
			t.Fatalf("got %v, %v", hits, err)
		}
		if scores := plan.Terms[0].Scorer.(*brightness).scores.Load(); scores > 2 {
			t.Errorf("%d scores for copies of %d", scores, value)
		}
	}
}

// unbounded is a term that rules nothing out.
type unbounded struct{ brightness }

func (*unbounded) Scan(segment method.Segment, collector method.Collector) {
	for row := range segment.Count {
		collector.Offer(row)
	}
}

func TestAProductScoresFewRows(t *testing.T) {
	const rows = 100_000
	random := rand.New(rand.NewPCG(1, 1))
	segment := segmentOf(1, rows, 2, func(int) byte { return byte(random.IntN(256)) })
	// A fifth of the rows reach 0.8 in the first term, and a tenth reach its root.
	bounded, loose := &brightness{}, &unbounded{}
	for second, scores := range map[method.Scorer]*atomic.Int64{bounded: &bounded.scores, loose: &loose.scores} {
		terms := []store.Term{term(), {Column: store.Column{Width: 1}, Scorer: second}}
		if _, err := rank.Select(t.Context(), store.Selection{Terms: terms, MinScore: 0.8}, segment); err != nil {
			t.Fatal(err)
		}
		most := int64(rows * 21 / 100)
		if second == bounded {
			most = rows * 13 / 100
		}
		if scores.Load() > most {
			t.Errorf("%d rows were scored for %T", scores.Load(), second)
		}
	}
}

func TestCancellationStopsWithinASegment(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	segment := segmentOf(1, 50000, 1, func(row int) byte { return byte(row % 2) })
	segment.ID = func(row int) store.ID { cancel(); return store.ID(row + 1) }
	plan := store.Plan{Selection: store.Selection{Terms: []store.Term{term()}}, Top: 50000}
	_, err := rank.Search(ctx, plan, segment)
	if scores := plan.Terms[0].Scorer.(*brightness).scores.Load(); !errors.Is(err, context.Canceled) || scores > 2000 {
		t.Errorf("got %v after %d scores", err, scores)
	}
}

func TestAPanicInAnyThreadReachesTheCaller(t *testing.T) {
	var segments []rank.Segment
	for range 4 {
		segment := segmentOf(1, 20000, 1, func(int) byte { return 1 })
		segment.Columns[0].Rows = method.NewBlob(make([]byte, 20000), func(int, int) { panic("damaged") })
		segments = append(segments, segment)
	}
	defer func() {
		if cause := recover(); cause != "damaged" {
			t.Errorf("recovered %v", cause)
		}
	}()
	plan := store.Plan{Selection: store.Selection{Terms: []store.Term{term()}}, Top: 1, Threads: 4}
	_, _ = rank.Search(t.Context(), plan, segments...)
}
