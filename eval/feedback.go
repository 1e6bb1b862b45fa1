package eval

import (
	"context"
	"slices"

	"github.com/huedex/huedex/method"
)

// simulateFeedback plays a user who marks every hit of every page as liked or
// unliked. A picture is shown once, so no round gains from what was marked.
// It takes the plain query's ranking, which it changes, and the ranks of the matches in that.
func (e *experiment) simulateFeedback(
	ctx context.Context, m method.Configured, q question, unseen ranking, plain ranks,
) ([]Round, error) {
	if e.Feedback == 0 {
		return nil, nil
	}
	marked := q.request()
	page := unseen.top(e.Top)
	var rounds []Round
	for round := 1; round <= e.Feedback; round++ {
		for _, hit := range page {
			if hit.match {
				marked.likes = append(marked.likes, hit.file)
			} else {
				marked.unlikes = append(marked.unlikes, hit.file)
			}
		}
		unseen = slices.DeleteFunc(unseen, func(c candidate) bool {
			return slices.ContainsFunc(page, func(hit candidate) bool { return hit.file == c.file })
		})
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := e.score(unseen, m, marked); err != nil {
			return nil, err
		}
		page = unseen.top(e.Top)
		_, found := page.matches()
		plainBefore := plain.within(round * e.Top)
		plainSoFar := plain.within((round + 1) * e.Top)
		rounds = append(rounds, Round{
			Precision:      found.precision(e.Top),
			PlainPrecision: float64(plainSoFar-plainBefore) / float64(e.Top),
			Recall:         float64(len(marked.likes)-1+len(found)) / float64(len(plain)),
			PlainRecall:    float64(plainSoFar) / float64(len(plain)),
		})
	}
	return rounds, nil
}

func (e *experiment) summarizeFeedback(outcomes []outcome) (rounds []Round) {
	for i := range e.Feedback {
		rounds = append(rounds, Round{
			Round:          i + 1,
			Precision:      spread(outcomes, func(o outcome) float64 { return o.feedback[i].Precision }).Mean,
			PlainPrecision: spread(outcomes, func(o outcome) float64 { return o.feedback[i].PlainPrecision }).Mean,
			Recall:         spread(outcomes, func(o outcome) float64 { return o.feedback[i].Recall }).Mean,
			PlainRecall:    spread(outcomes, func(o outcome) float64 { return o.feedback[i].PlainRecall }).Mean,
		})
	}
	return rounds
}
