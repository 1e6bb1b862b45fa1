package eval

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method"
)

// How many of a method's best and worst queries a report shows, and how many hits of each.
const (
	exampleCount = 3
	exampleHits  = 9
)

// outcome is what one question scored under one method.
type outcome struct {
	QueryResult
	curve    [curveSteps + 1]float64
	time     time.Duration
	feedback []Round
}

func (e *experiment) measure(ctx context.Context, m method.Configured) (Result, error) {
	result := Result{Method: m.Spec}
	for _, part := range m.Parts() {
		c := e.columns[part.Column().Spec]
		result.Bytes += c.width
		result.ExtractMicros += median(e.pictures, func(file int) float64 { return micros(c.times[file]) })
	}
	if len(e.questions) == 0 {
		return result, nil
	}
	outcomes := make([]outcome, len(e.questions))
	err := e.each(ctx, len(outcomes), func(i int) (err error) {
		outcomes[i], err = e.ask(ctx, m, e.questions[i])
		return err
	})
	if err != nil {
		return result, err
	}
	result.Quality = summarize(outcomes)
	result.Feedback = e.summarizeFeedback(outcomes)
	if e.PerQuery {
		result.PerQuery = lists.Map(outcomes, func(o outcome) QueryResult { return o.QueryResult })
	}
	result.best, result.worst, err = e.examples(m, outcomes)
	return result, err
}

func (e *experiment) ask(ctx context.Context, m method.Configured, q question) (o outcome, err error) {
	r := e.candidates(q)
	start := time.Now()
	if err := e.score(r, m, q.request()); err != nil {
		return o, err
	}
	o.time = time.Since(start)
	files, at := r.matches()
	o.QueryResult = QueryResult{
		Query: q.name, AP: at.averagePrecision(), Precision: at.precision(e.Top),
		NS: at.nisterStewenius(), Effectiveness: at.effectiveness(), WorstRank: at.worst(),
	}
	o.curve = at.interpolatedPrecision()
	if e.PerQuery {
		for i, file := range files {
			o.Matches = append(o.Matches, Match{File: e.files[file], Rank: at[i]})
		}
	}
	o.feedback, err = e.simulateFeedback(ctx, m, q, r, at)
	return o, err
}

func summarize(outcomes []outcome) *Quality {
	quality := &Quality{
		MAP:           spread(outcomes, func(o outcome) float64 { return o.AP }).Mean,
		Precision:     spread(outcomes, func(o outcome) float64 { return o.Precision }).Mean,
		NS:            spread(outcomes, func(o outcome) float64 { return o.NS }).Mean,
		Effectiveness: spread(outcomes, func(o outcome) float64 { return o.Effectiveness }),
		WorstRank:     spread(outcomes, func(o outcome) float64 { return float64(o.WorstRank) }),
		QueryMicros:   median(outcomes, func(o outcome) float64 { return micros(o.time) }),
	}
	for step := range curveSteps + 1 {
		quality.Curve = append(quality.Curve, spread(outcomes, func(o outcome) float64 { return o.curve[step] }).Mean)
	}
	return quality
}

func spread[T any](items []T, value func(T) float64) Spread {
	s := Spread{Min: value(items[0]), Max: value(items[0])}
	for _, item := range items {
		v := value(item)
		s = Spread{Min: min(s.Min, v), Mean: s.Mean + v, Max: max(s.Max, v)}
	}
	s.Mean /= float64(len(items))
	return s
}

// median is used for times, since a few of them always include a pause of the thread.
func median[T any](items []T, value func(T) float64) float64 {
	values := lists.Map(items, value)
	slices.Sort(values)
	return values[len(values)/2]
}

func micros(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

// example is a query with its first hits, for people to look at.
type example struct {
	Query string
	AP    float64
	Hits  []exampleHit
}

type exampleHit struct {
	File  string
	Match bool
}

func (e *experiment) examples(m method.Configured, outcomes []outcome) (best, worst []example, err error) {
	order := make([]int, len(outcomes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(outcomes[b].AP, outcomes[a].AP) })
	half := (len(order) + 1) / 2
	if best, err = e.illustrate(m, outcomes, order[:half]); err != nil {
		return nil, nil, err
	}
	slices.Reverse(order[half:])
	worst, err = e.illustrate(m, outcomes, order[half:])
	return best, worst, err
}

// illustrate takes the first of the questions that come from different groups,
// since three of one group tell no more than one.
func (e *experiment) illustrate(m method.Configured, outcomes []outcome, order []int) ([]example, error) {
	var examples []example
	shown := map[*group]bool{}
	for _, i := range order {
		q := e.questions[i]
		if len(examples) == exampleCount || shown[q.groups[0]] {
			continue
		}
		shown[q.groups[0]] = true
		r := e.candidates(q)
		if err := e.score(r, m, q.request()); err != nil {
			return nil, err
		}
		hits := lists.Map(r.top(exampleHits), func(hit candidate) exampleHit {
			return exampleHit{e.files[hit.file], hit.match}
		})
		examples = append(examples, example{Query: q.name, AP: outcomes[i].AP, Hits: hits})
	}
	return examples, nil
}
