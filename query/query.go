// Package query turns text such as "teal 60%, coral 20%" or "blue on top, no
// green" into a typed query. A query can also be built by hand:
//
//	query.Query{Parts: []query.Part{
//		{Color: query.Basic{Name: colorspace.Blue}, Place: query.Place{Right: 1, Bottom: 0.5}},
//		{Color: query.Exact{R: 255, G: 127, B: 80}, Amount: query.About, Share: 0.2},
//	}}
//
// Text is read in stages. It is cut into pieces (pieces.go), and each phrase gets its meaning
// (tokens.go) from the grammar (grammar.go), the names in the folder data (dictionary.go) or the
// user's own (names.go). Words that may also be things are decided (words.go), the words of one
// color are joined (shades.go, remarks.go), a list shares its adjectives (lists.go), what has no one
// reading is refused (doubts.go), and amounts and places go to their colors (assemble.go).
package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Limits of a query.
const (
	// MaxLength is the longest text, in bytes.
	MaxLength = 1000
	// MaxParts is the most colors and moods, and also the most alternatives of one part.
	MaxParts = 16
	// MaxWords is the most words to look for.
	MaxWords = 16
)

// Query is a search by color, palette and layout. A picture should answer all its parts,
// and must pass all its word filters.
type Query struct {
	Parts []Part
	Words []WordFilter
}

// WordFilter keeps the pictures that have a word in their tags, keywords, title, file name or key,
// in any case, singular or plural.
type WordFilter struct {
	// AnyOf are the alternatives. For one of several words, such as "high heels", all must be there.
	AnyOf []string
	// Excluded keeps the other pictures instead.
	Excluded bool
}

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

// Validate says what is wrong with a query that was built by hand. What [Parse] returns is valid.
func (q *Query) Validate() error {
	_, err := q.firstFault()
	return err
}

// firstFault returns the index of the part at which the query goes wrong, and why.
// The index is past the last part for a fault in the words.
func (q *Query) firstFault() (int, error) {
	if len(q.Parts)+len(q.Words) == 0 {
		return 0, errors.New("the query names no color")
	}
	if len(q.Parts) > MaxParts {
		return MaxParts, fmt.Errorf("a query has at most %d colors", MaxParts)
	}
	var total float64
	var stated, last int
	for i, part := range q.Parts {
		if err := part.validate(i + 1); err != nil {
			return i, err
		}
		// Moods and palettes overlap colors, so "warm 80%, red 50%" is possible.
		if _, isOne := Typical(Alternatives(part.Color)[0]); isOne && (part.Amount == About || part.Amount == AtLeast) {
			total += part.Share
			stated++
			last = i
		}
	}
	// A palette rounded to whole percents can add up to a little more than it is.
	if rounding := float64((stated-1)/2) / 100; total > 1+rounding+1e-6 {
		return last, fmt.Errorf("the shares add up to %s, which is over 100%%", percent(total))
	}
	return len(q.Parts), q.validateWords()
}

func (p Part) validate(number int) error {
	_, isWithin := p.Color.(Within)
	_, isScheme := p.Color.(Scheme)
	switch {
	case !validColor(p.Color) || p.Amount > None:
		return fmt.Errorf("part %d has no valid color and amount", number)
	case !(p.Share >= 0 && p.Share <= 1):
		return fmt.Errorf("a share is between 0%% and 100%%, not %s", percent(p.Share))
	case p.Share > 0 && !p.Amount.hasShare(), p.Share == 0 && p.Amount == About:
		return fmt.Errorf("part %d: a share above 0 goes with About, AtLeast or AtMost", number)
	case !p.Place.valid():
		return fmt.Errorf("part %d: a place is a rectangle inside the unit square", number)
	case len(Alternatives(p.Color)) > MaxParts:
		return fmt.Errorf("a part has at most %d alternatives", MaxParts)
	case isWithin && p.Amount < AtLeast:
		return fmt.Errorf("part %d: Within goes with AtLeast, AtMost or None", number)
	case isScheme && (p.Amount != Any && p.Amount != None || p.Place != Place{}):
		return fmt.Errorf("%q is said of the whole picture, so it takes no share or place", p.Color)
	case p.Color == CopySpace{} && p.Amount != Any:
		return fmt.Errorf("%q takes a place, such as \"in the left half\", but no amount", p.Color)
	}
	return nil
}

func (q *Query) validateWords() error {
	count := 0
	for _, filter := range q.Words {
		isBlank := func(phrase string) bool { return !strings.ContainsFunc(phrase, isAlphanumeric) }
		if len(filter.AnyOf) == 0 || slices.ContainsFunc(filter.AnyOf, isBlank) {
			return errors.New("a word filter needs a word")
		}
		count += len(strings.Fields(strings.Join(filter.AnyOf, " ")))
	}
	if count > MaxWords {
		return fmt.Errorf("a query has at most %d words to look for", MaxWords)
	}
	return nil
}
