package query

import (
	"slices"
	"strings"

	"github.com/huedex/huedex/colorspace"
)

// wholePalette are the adjectives that describe all of a list, even in the singular: "pastel pink and blue".
const wholePalette = " pastel neon fluorescent earthy "

// shareAdjectives gives the adjectives at the head of a list to its other colors, so that
// "muted blues and greens" are both muted. In "dark blue and green", only the blue is dark.
func shareAdjectives(tokens []token) {
	for i, head := range tokens {
		adjectives := adjectivesOf(head.text)
		if len(adjectives) == 0 || !head.isOneColor() {
			continue
		}
		members, hasAnd := listAfter(tokens, i)
		describesAll := hasAnd && listed(wholePalette, adjectives[0].text)
		for _, member := range members {
			isSamePhrase := member.end == head.end // "bold primary colors"
			if isSamePhrase || isPlural(head.text) && isPlural(member.text) || describesAll && is[Basic](*member) {
				*member = withAdjectives(adjectives, *member)
			}
		}
	}
}

// isPlainAnd reports an "and" that continues a list. "with" and "but" mean "and" too, but they end one.
func (t token) isPlainAnd() bool { return t.meaning == and && listed(" and & + ", t.text) }

// adjectivesOf returns the adjectives that a color's text starts with.
func adjectivesOf(text string) (adjectives []token) {
	for _, p := range split(text) {
		e := core().get(p.key)
		if e == nil || !is[adjective](e.token()) {
			break
		}
		adjectives = append(adjectives, token{meaning: e.meaning, text: p.text})
	}
	return adjectives
}

// listAfter returns the colors without adjectives that continue a list, and whether "and" joins any of them.
func listAfter(tokens []token, head int) (members []*token, hasAnd bool) {
	for at := head + 1; ; at++ {
		start := at
		joinedByAnd := false
		for slices.Contains([]any{comma, and, or}, tokenAt(tokens, at).meaning) {
			if tokens[at].meaning == and && !tokens[at].isPlainAnd() {
				return members, hasAnd
			}
			joinedByAnd = joinedByAnd || tokens[at].meaning == and
			at++
		}
		next := tokenAt(tokens, at)
		if at == start || !next.isOneColor() || len(adjectivesOf(next.text)) > 0 {
			return members, hasAnd
		}
		members = append(members, &tokens[at])
		hasAnd = hasAnd || joinedByAnd
	}
}

// isPlural reports text that ends in the plural of a color.
func isPlural(text string) bool {
	pieces := split(text)
	last := pieces[len(pieces)-1].key
	stem, endsInS := strings.CutSuffix(last, "s")
	return endsInS && findEnglish(last) == nil && findEnglish(stem) != nil
}

// withAdjectives returns a color as those of some adjectives change it that can be said of it.
func withAdjectives(adjectives []token, color token) token {
	typed := color.span
	for _, a := range slices.Backward(adjectives) {
		if a.meaning.(adjective).modifier.suits(color.color()) {
			color, _ = modified(a, color)
		}
	}
	color.span = typed
	return color
}

// suits reports whether people would say a modifier of a color. There is no dark cream and no neon gray.
func (m modifier) suits(c Color) bool {
	if m == warmer || m == cooler {
		return true
	}
	if basic, isBasic := c.(Basic); isBasic {
		isVivid := m == vivider || m == neon
		return basic.Name != colorspace.Black && basic.Name != colorspace.White &&
			(basic.Name != colorspace.Gray || !isVivid)
	}
	lightness := polarOf(c).Lightness
	return 0.3 < lightness && lightness < 0.88
}
