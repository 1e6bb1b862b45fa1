package query

import (
	"slices"
	"strings"
)

// People often name a color and then refine it: "teal, but darker", "brown, like rust".
// Such a remark belongs to that color, and is no second thing to look for.

// dropDegrees removes the "a little" of "a little darker", which is no amount.
func dropDegrees(tokens []token) []token {
	for i := len(tokens) - 2; i >= 0; i-- {
		t, next := tokens[i], tokens[i+1]
		isDegree := next.isComparative() || is[tinge](next) || t.text == "bit" && is[adjective](next)
		if t.meaning == Touch && listed(" bit little ", t.text) && isDegree {
			tokens = slices.Delete(tokens, i, i+1)
		}
	}
	return tokens
}

// remarkLinks may stand between a color and an adjective that describes it.
const remarkLinks = " , but with a that which is very really quite slightly somewhat just "

// joinFollowingAdjectives reads "azul claro", "teal but darker" and "gray with a blue undertone".
func joinFollowingAdjectives(tokens []token) []token {
	for i := 0; i+1 < len(tokens); i++ {
		color := tokens[i]
		last := i + 1
		for last+1 < len(tokens) && listed(remarkLinks, tokens[last].text) {
			last++
		}
		links, next, afterNext := tokens[i+1:last], tokens[last], tokenAt(tokens, last+1)
		isForeign := next.language != nil && next.language.modifiersFollow ||
			color.language != nil && !is[Color](afterNext)
		endsPart := afterNext.meaning == nil || afterNext.meaning == comma
		follows := isForeign && len(links) == 0 || endsPart && isRemark(links, next)
		if !follows || !color.isOneColor() || next.meaning == very {
			continue
		}
		if joined, ok := modified(next, color); ok {
			joined.span = span{color.start, next.end}
			tokens = slices.Replace(tokens, i, last+1, joined)
		}
	}
	return tokens
}

// isRemark reports whether a word describes the color before the links.
// In "blue, dark" and "blue with pastels", it is a mood instead.
func isRemark(links []token, t token) bool {
	if slices.ContainsFunc(links, func(link token) bool { return link.text == "with" }) {
		return is[tinge](t) || strings.Contains(t.text, "undertone")
	}
	return t.isComparative() || slices.ContainsFunc(links, func(link token) bool { return link.meaning != comma })
}

// alikeShades is the distance in OKLab up to which one color can be said to be like another.
const alikeShades = 0.36

// joinLikenesses reads "orange like a pumpkin" as the second color, and "green, almost yellow"
// as one between the two.
func joinLikenesses(tokens []token) []token {
	for i := 0; i < len(tokens); i++ {
		last := likenedTo(tokens, i)
		if last < 0 {
			continue
		}
		joined := tokens[i]
		for _, t := range tokens[i+1 : last+1] {
			if t.meaning != comma {
				joined = pair(joined, t)
			}
		}
		a, b := tokens[i].color(), tokens[last].color()
		rgbA, _ := Typical(a)
		rgbB, _ := Typical(b)
		switch {
		case a == Basic{Name: rgbB.OKLab().Name()} && !is[Basic](tokens[last]):
			joined.meaning = b
		case rgbA.OKLab().DeltaE(rgbB.OKLab()) <= alikeShades:
			joined.meaning = Named{joined.text, blend(a, b, 0.5)}
		default:
			continue
		}
		tokens = slices.Replace(tokens, i, last+1, joined)
	}
	return tokens
}

// likenedTo returns the position of the color that the one at a position is said to be like, or -1.
func likenedTo(tokens []token, at int) int {
	isLikened := false
	for next := at + 1; tokens[at].isOneColor() && next < len(tokens); next++ {
		switch t := tokens[next]; {
		case t.isOneColor() && (isLikened || startsWithLike(t.text)):
			return next
		case t.meaning == like:
			isLikened = true
		case t.meaning != comma && t.meaning != colorNoun && !listed(" a an the ", t.text):
			return -1
		}
	}
	return -1
}

// startsWithLike reports a name such as "almost black".
func startsWithLike(name string) bool {
	first, _, _ := strings.Cut(strings.ReplaceAll(name, "-", " "), " ")
	return listed(" almost nearly near ", first)
}
