package dsch

import (
	"fmt"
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
