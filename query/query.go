// Package query turns text such as "teal 60%, coral 20%" or "blue on top, no
// green" into a typed query. A query can also be built by hand:
//
//	query.Query{Parts: []query.Part{
//		{Color: query.Basic{Name: colorspace.Blue}, Place: query.Place{Right: 1, Bottom: 0.5}},
//		{Color: query.Exact{R: 255, G: 127, B: 80}, Amount: query.About, Share: 0.2},
//	}}
package query

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Limits of a query.
const (
	// MaxLength is the longest text, in bytes.
	MaxLength = 1000
	// MaxParts is the most colors and moods.
	MaxParts = 16
)

// Query is a search by color, palette and layout. A picture should answer all its parts.
type Query struct{ Parts []Part }

// Part asks for one color or mood.
type Part struct {
	Color  Color
	Amount Amount
	// Share is the fraction of the picture that About, AtLeast and AtMost refer to.
	Share float64
	Place Place
}

// Amount says how much of a color is wanted.
type Amount uint8

// The amounts. AtLeast, AtMost and None are filters: they reject pictures.
const (
	// Any prefers more of the color.
	Any Amount = iota
	// About makes the share a target.
	About
	// Mostly wants well over half.
	Mostly
	// Touch wants a small accent.
	Touch
	AtLeast
	AtMost
	None
)

// hasShare reports whether the amount refers to a part's Share.
func (a Amount) hasShare() bool { return a == About || a == AtLeast || a == AtMost }

// String writes the query in the language that [Parse] reads.
func (q *Query) String() string {
	texts := make([]string, len(q.Parts))
	for i, part := range q.Parts {
		texts[i] = part.String()
	}
	return strings.Join(texts, ", ")
}

func (p Part) String() string {
	text := p.Color.String()
	switch p.Amount {
	case About:
		text += " " + percent(p.Share)
	case Mostly:
		text = "mostly " + text
	case Touch:
		text = "a touch of " + text
	case AtLeast:
		text = "at least " + percent(p.Share) + " " + text
	case AtMost:
		text = "at most " + percent(p.Share) + " " + text
	case None:
		text = "no " + text
	}
	if p.Place != (Place{}) {
		text += " " + p.Place.String()
	}
	return text
}

func percent(share float64) string { return strconv.FormatFloat(100*share, 'f', -1, 32) + "%" }

// Validate says what is wrong with a query that was built by hand. What [Parse] returns is valid.
func (q *Query) Validate() error {
	_, err := q.firstFault()
	return err
}

// firstFault returns the index of the part at which the query goes wrong, and why.
func (q *Query) firstFault() (int, error) {
	if len(q.Parts) == 0 {
		return 0, errors.New("the query names no color")
	}
	if len(q.Parts) > MaxParts {
		return MaxParts, fmt.Errorf("a query has at most %d colors", MaxParts)
	}
	var total float64
	var stated, last int
	for i, part := range q.Parts {
		switch {
		case !validColor(part.Color) || part.Amount > None:
			return i, fmt.Errorf("part %d has no valid color and amount", i+1)
		case !(part.Share >= 0 && part.Share <= 1):
			return i, fmt.Errorf("a share is between 0%% and 100%%, not %s", percent(part.Share))
		case part.Share > 0 && !part.Amount.hasShare(), part.Share == 0 && part.Amount == About:
			return i, fmt.Errorf("part %d: a share above 0 goes with About, AtLeast or AtMost", i+1)
		case !part.Place.valid():
			return i, fmt.Errorf("part %d: a place is a rectangle inside the unit square", i+1)
		}
		// Moods overlap colors, so "warm 80%, red 50%" is possible.
		if _, mood := part.Color.(Mood); !mood && (part.Amount == About || part.Amount == AtLeast) {
			total, stated, last = total+part.Share, stated+1, i
		}
	}
	// A palette rounded to whole percents can add up to a little more than it is.
	if rounding := float64((stated-1)/2) / 100; total > 1+rounding+1e-6 {
		return last, fmt.Errorf("the shares add up to %s, which is over 100%%", percent(total))
	}
	return 0, nil
}
