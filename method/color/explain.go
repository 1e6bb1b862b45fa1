package color

import (
	"cmp"
	"slices"

	"github.com/huedex/huedex/method"
)

// Reason says how a picture answers one part of a query.
type Reason struct {
	// Part is the part as text, such as "blue on top". A sketch or an example has a part for each of its colors.
	Part string
	// Score is from 0 to 1. It is 0 only when the picture fails a filter.
	Score float64
	// Answers are the picture's colors that count for the part, the weightiest first. There may be none.
	Answers []Answer
}

// Answer is a color of a picture, and where it is.
type Answer struct {
	Swatch
	// Place is in words, such as "on top", "at the bottom left" or "all over".
	Place string
	// Difference is the CIEDE2000 from the color of a part such as "#e4002b within 5". It is nil for other parts.
	Difference *float64
}

// maxAnswers is the most colors that a reason lists.
const maxAnswers = 3

// Explain says why a picture scores as it does, part by part in the order of the
// query. It returns nil for a scorer that another method prepared.
func Explain(prepared method.Scorer, descriptor []byte) []Reason {
	s, ok := prepared.(*scorer)
	if !ok {
		return nil
	}
	d := view(descriptor)
	reasons := make([]Reason, len(s.terms))
	for i := range s.terms {
		t := &s.terms[i]
		var counted [slots]int16
		reasons[i] = Reason{Part: t.text, Score: t.score(d, &counted)}
		reasons[i].Answers = t.answers(d, &counted)
	}
	return reasons
}

func (t *term) answers(d *descriptor, counted *[slots]int16) []Answer {
	var order []int
	var weights [slots]float64
	for slot := range slots {
		weights[slot] = d.share(slot, t.background)
		if !t.isTrait {
			weights[slot] *= t.contribution(d, slot, counted[slot])
		}
		if weights[slot] > 0 {
			order = append(order, slot)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	var answers []Answer
	for _, slot := range order[:min(len(order), maxAnswers)] {
		answer := Answer{Swatch: d.swatch(slot, d.share(slot, t.background)), Place: d.covers(slot).inWords()}
		if t.brand != nil {
			answer.Difference = new(hundredths(answer.Color.CIEDE2000(t.brand.Color)))
		}
		answers = append(answers, answer)
	}
	return answers
}

// contribution is how much of a swatch counts: none if it matches too poorly to mention, or lies elsewhere.
func (t *term) contribution(d *descriptor, slot int, counted int16) float64 {
	if fraction(counted) < 0.2 {
		return 0
	}
	if len(t.cells) == 0 {
		return fraction(counted)
	}
	covers := d.covers(slot)
	wanted := 0.0
	for _, c := range t.cells {
		wanted += covers[c.Number]
	}
	return fraction(counted) * wanted / max(covers.sum(), 1e-9)
}
