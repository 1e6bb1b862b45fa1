package sch

import (
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/layout"
	"github.com/huedex/huedex/method/internal/quantize"
	"github.com/huedex/huedex/method/internal/vector"
	"github.com/huedex/huedex/query"
)

var feedback = vector.Feedback{Repel: 0.5, Reweight: 0.5}

func (m *sch) Prepare(q method.Query) (method.Scorer, error) {
	build := m.exampleTerms
	if q.Colors != nil {
		build = m.partialTerms
	}
	terms, err := build(q)
	if err != nil {
		return nil, err
	}
	return m.newScorer(terms), nil
}

// exampleTerms are a lone example's entries. With feedback, the shares follow
// Rocchio's rule, and each color lies where the liked pictures have it.
func (m *sch) exampleTerms(q method.Query) ([]term, error) {
	target, err := feedback.Target(q, m.Column().Width, m.shares)
	if err != nil {
		return nil, err
	}
	var terms []term
	for label, share := range vector.Shares(target.Center) {
		if share == 0 {
			continue
		}
		var mean layout.Mean
		for _, like := range q.Likes {
			e := m.entry(like, label)
			mean.Add(e, e.Share)
		}
		t := term{mean.Entry(), 1 << label, target.Weights[label]}
		t.Share = share
		terms = append(terms, t)
	}
	return terms, nil
}

func (m *sch) shares(descriptor []byte) []float64 {
	shares := make([]float64, m.palette.Size)
	for label := range shares {
		shares[label] = m.entry(descriptor, label).Share
	}
	return shares
}

func (m *sch) partialTerms(q method.Query) ([]term, error) {
	wanted, err := layout.Partial(q, m.labelsOf)
	terms := make([]term, len(wanted))
	for i, w := range wanted {
		terms[i] = term{w.Entry, w.Color, 1}
	}
	return terms, err
}

// labelsOf gives a basic name all the palette's colors that it covers, and any other color its own label.
func (m *sch) labelsOf(color query.Color, region query.Region) (colors labels) {
	basic, named := color.(query.Basic)
	if !named || basic.Tone != query.Plain && m.palette != quantize.Basic {
		return 1 << m.palette.Label(region.Color)
	}
	for label := range m.palette.Size {
		if m.palette.Covers(region.Name, label) {
			colors |= 1 << label
		}
	}
	return colors
}
