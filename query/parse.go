package query

import (
	"slices"
	"strings"

	"github.com/huedex/huedex/colorspace"
)

// Context is what an index adds to the language. The zero Context adds nothing.
type Context struct {
	// Names are the user's own color names.
	Names *Names
	// HasWord reports whether any picture has a word in its tags or file name.
	// Without it, a word that is no part of the language needs the prefix "word:".
	HasWord func(word string) bool
}

// Parse reads a query, with no index at hand. Any error is an [*Error].
func Parse(text string) (*Query, error) { return Context{}.Parse(text) }

// Parse reads a query. Any error is an [*Error].
func (c Context) Parse(text string) (*Query, error) {
	r := reader{c, text}
	q, err := r.read()
	if err != nil {
		return nil, err
	}
	return q, nil
}

// reader takes one text through the stages of parsing.
type reader struct {
	Context
	text string
}

func (r *reader) typed(s span) string { return r.text[s.start:s.end] }

func (r *reader) read() (*Query, *Error) {
	if len(r.text) > MaxLength {
		excess := span{MaxLength, len(r.text)}
		return nil, excess.errorf("the query has %d bytes, and the limit is %d", len(r.text), MaxLength)
	}
	tokens, err := r.tokenize()
	if err != nil {
		return nil, err
	}
	r.markWords(tokens)
	tokens = joinColors(tokens)
	shareAdjectives(tokens)
	if err := r.checkWords(tokens); err != nil {
		return nil, err
	}
	if err := r.checkDoubts(tokens); err != nil {
		return nil, err
	}
	if tokens, err = r.applySchemes(tokens); err != nil {
		return nil, err
	}
	for i, t := range tokens {
		// Black and white shoes have both colors, where a black and white photo need only be colorless.
		namesBoth := t.meaning == BlackAndWhite && strings.Contains(t.text, "white")
		if namesBoth && is[word](tokenAt(tokens, i+1)) && !is[Amount](tokenAt(tokens, i-1)) {
			tokens[i].partners = []Color{Basic{Name: colorspace.Black}, Basic{Name: colorspace.White}}
		}
		// A name that would be read otherwise on its own must not be printed.
		if named, ok := t.meaning.(Named); ok && !r.readsBack(named) {
			tokens[i].meaning = named.Color
		}
	}
	return r.assemble(joinAmountsAndPlaces(dropFillers(tokens)))
}

// readsBack reports whether a point's name, on its own, stands for that point.
func (c Context) readsBack(named Named) bool {
	// It must do so whichever words the pictures have.
	c.HasWord = func(string) bool { return true }
	r := reader{c, named.Name}
	tokens, err := r.tokenize()
	if err != nil {
		return false
	}
	r.markWords(tokens)
	tokens = joinColors(tokens)
	// After another color, "almost black" would describe that one.
	return len(tokens) == 1 && tokens[0].meaning == named && !startsWithLike(named.Name)
}

// dropFillers leaves only the fillers that say something where they stand.
func dropFillers(tokens []token) []token {
	var kept []token
	for i, t := range tokens {
		before := tokenAt(kept, len(kept)-1)
		nextAt := skipFillers(tokens, i, 1)
		next, afterNext := tokenAt(tokens, nextAt), tokenAt(tokens, nextAt+1)
		afterFigure := is[Color](before) || is[word](before) || before.meaning == Touch
		beforeGround := next.isOneColor() && (!is[word](afterNext) || listed(grounds, afterNext.text))
		switch {
		case t.meaning == on && afterFigure && beforeGround:
			// "white on navy", but not "white on a navy shirt"
		case t.meaning == of && before.language != nil && before.isOneColor():
			t.meaning = or // Dutch
		case t.meaning == of && !is[direction](next):
		case t.meaning == comma && next.meaning == or:
			continue
		case is[stacking](t) && is[word](next), t.isFiller(), t.meaning == deltaE:
			continue
		}
		kept = append(kept, t)
	}
	return kept
}

// quantity is an amount with its share.
type quantity struct {
	amount Amount
	share  float64
}

// joinAmountsAndPlaces makes one token of "at least" and its share, and of the words of a place.
func joinAmountsAndPlaces(tokens []token) []token {
	for i := len(tokens) - 1; i >= 0; i-- {
		joined, both := join(tokens[i].meaning, tokenAt(tokens, i+1).meaning)
		tokens[i].meaning = joined
		if both {
			tokens[i].end = tokens[i+1].end
			tokens = slices.Delete(tokens, i+1, i+2)
		}
	}
	return tokens
}

// join returns what a token means before another, and whether that takes in both.
func join(meaning, next any) (joined any, both bool) {
	stated, isStated := next.(quantity)
	isStated = isStated && stated.amount == About
	switch m := meaning.(type) {
	case percentage:
		if amount, ok := next.(afterShare); ok {
			return quantity{Amount(amount), float64(m)}, true
		}
		return quantity{About, float64(m)}, false
	case Amount:
		if m.hasShare() && isStated {
			return quantity{m, stated.share}, true
		}
		if !m.hasShare() {
			// "a little bit of" is one amount, but "not without" is not.
			return quantity{amount: m}, m != None && next == quantity{amount: m}
		}
	case stacking:
		if isStated && m.before == top { // "over 20%"
			return quantity{AtLeast, stated.share}, true
		}
		if isStated {
			return quantity{AtMost, stated.share}, true
		}
	case direction:
		if d, ok := next.(direction); ok && m.joins(d) {
			return m | d, true
		}
	}
	return meaning, false
}
