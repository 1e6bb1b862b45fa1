package dsch

import (
	"fmt"
	"math"
	"slices"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/layout"
	"github.com/huedex/huedex/query"
)

func (m *dsch) Prepare(q method.Query) (method.Scorer, error) {
	if q.Colors != nil {
		return m.preparePartial(q)
	}
	if len(q.Likes) == 0 || q.Sketch != nil {
		return nil, fmt.Errorf("%w: it needs an example picture or colors", method.ErrUnanswerable)
	}
	var signatures [][]entry
	for _, descriptor := range slices.Concat(q.Likes, q.Unlikes) {
		signature := decode(nil, descriptor)
		if len(descriptor) != m.Column().Width || len(signature) == 0 {
			return nil, fmt.Errorf("an example is not a descriptor of %s", m.spec)
		}
		signatures = append(signatures, signature)
	}
	if len(signatures) == 1 {
		return m.newScorer(signatures[0], nil), nil
	}
	return m.newScorer(refine(signatures[:len(q.Likes)], signatures[len(q.Likes):])), nil
}

// preparePartial compares in one direction only, since a picture may have anything else besides.
func (m *dsch) preparePartial(q method.Query) (method.Scorer, error) {
	wanted, err := layout.Partial(q, func(_ query.Color, r query.Region) colorspace.RGB { return r.Color })
	if err != nil {
		return nil, err
	}
	entries := make([]entry, len(wanted))
	for i, w := range wanted {
		entries[i] = entry{w.Entry, colorOf(w.Color)}
	}
	return m.newScorer(entries, equalWeights(len(entries))), nil
}

const (
	// repel is how far an entry goes on past its matches in the liked pictures,
	// as a part of the way from its matches in the unliked.
	repel = 0.5
	// An entry's weight grows by e^contrast for each unit by which the liked
	// match it better than the unliked do.
	contrast = 5
)

// refine is relevance feedback. Signatures have no common axes, so each entry of
// the first liked picture follows the entries that best match it in the others.
// The query keeps its size, and a scan its speed, however many pictures are marked.
func refine(liked, unliked [][]entry) (entries []entry, weights []float64) {
	total := 0.0
	for _, e := range liked[0] {
		e, _ = matches(&e, liked)
		advantage := 0.0
		if len(unliked) > 0 {
			away, _ := matches(&e, unliked)
			e = pushed(e, away)
			_, similarity := matches(&e, unliked)
			advantage -= similarity
		}
		_, similarity := matches(&e, liked)
		weight := math.Exp(contrast * (advantage + similarity))
		entries = append(entries, e)
		weights = append(weights, weight)
		total += weight
	}
	for i := range weights {
		weights[i] /= total
	}
	return entries, weights
}

// matches returns the mean of an entry's best match in each signature, and their mean similarity.
func matches(e *entry, signatures [][]entry) (mean entry, similarity float64) {
	var layouts layout.Mean
	part := 1 / float64(len(signatures))
	for _, signature := range signatures {
		best := &signature[0]
		highest := 0.0
		for u := range signature {
			if s := entrySimilarity(e, &signature[u]); s > highest {
				best, highest = &signature[u], s
			}
		}
		layouts.Add(best.Entry, part)
		mean.color.x += part * best.color.x
		mean.color.y += part * best.color.y
		mean.color.v += part * best.color.v
		similarity += part * highest
	}
	mean.Entry = layouts.Entry()
	return mean, similarity
}

// pushed moves an entry away from another. Shares are compared by ratio, and so move by ratio.
func pushed(e, away entry) entry {
	push := func(v, from, least float64) float64 { return min(max(v+repel*(v-from), least), 1) }
	return entry{
		layout.Entry{
			Share: min(e.Share*math.Pow(e.Share/away.Share, repel), 1),
			X:     push(e.X, away.X, 0), Y: push(e.Y, away.Y, 0), Spread: push(e.Spread, away.Spread, 0),
		},
		color{push(e.color.x, away.color.x, -1), push(e.color.y, away.color.y, -1), push(e.color.v, away.color.v, 0)},
	}
}
