package query

import "strings"

const partsHint = `name each color with its own amount or place, as in "blue 60% on the left, green 20%"`

// checkDoubts refuses the first phrase that the later stages could only read by losing some of its sense.
func (r *reader) checkDoubts(tokens []token) *Error {
	for i, t := range tokens {
		next := tokenAt(tokens, i+1)
		beforeFillers := tokenAt(tokens, skipFillers(tokens, i, -1))
		afterFillers := tokenAt(tokens, skipFillers(tokens, i, 1))
		refuse := func(last token, why string) *Error {
			phrase := span{t.start, last.end}
			return phrase.errorf("%q %s", r.typed(phrase), why)
		}
		switch likened := likenedTo(tokens, i); {
		case likened >= 0: // "navy, almost white"
			return refuse(tokens[likened], `could be one color or two; name one, or put "and" between them`)
		case is[word](t) && !r.isForced(t) && next.meaning == colorNoun && !startsColor(afterFillers): // "skin tones"
			return refuse(next, "is not a color or a palette that huedex knows; to look in tags, type "+wordPrefix+t.text)
		case t.meaning == placeNoun && !isPlace(beforeFillers) && !isPlace(afterFillers): // "red in the corner"
			return refuse(t, `needs a direction, as in "top left corner" or "right side"`)
		case is[direction](t) && t.meaning != half && next.meaning == of && afterFillers.isOneColor() &&
			beforeFillers.isOneColor(): // "red to the left of blue"
			return refuse(afterFillers, "is not a place in the picture; "+partsHint)
		case t.text == "around" && beforeFillers.isOneColor() && afterFillers.isOneColor(): // "red around blue"
			return refuse(afterFillers, `is not a place in the picture; try "red at the edges, blue in the center"`)
		case t.meaning == like && startsWithLike(t.text) && next.isOneColor() && tokenAt(tokens, i+2).isOneColor():
			return refuse(tokens[i+2], `could be one color or two; name one, as in "very dark navy"`)
		case t.isOneColor() && next.text == "free" && r.typed(span{t.end, next.start}) == "-": // "red-free"
			return refuse(next, `is not part of the language; to leave a color out, type "no `+t.text+`"`)
		case is[percentage](t) && isNegatedDegree(t.text) && next.isOneColor() && len(adjectivesOf(next.text)) > 0:
			return refuse(next, `could limit the color or its tone; put the color first, as in "green, not too dark"`)
		case t.meaning == or && tokenAt(tokens, i-2).isPlainAnd() && tokenAt(tokens, i+2).isPlainAnd():
			return refuse(t, "joins single colors, not pairs; search for each pair in turn")
		}
	}
	return nil
}

func startsColor(t token) bool { return is[Color](t) || is[Amount](t) || is[percentage](t) }

func isPlace(t token) bool { return is[direction](t) || is[stacking](t) }

// isNegatedDegree reports "not too" and "not very", as opposed to the amount "not too much".
func isNegatedDegree(text string) bool {
	return strings.HasPrefix(text, "not") && !strings.HasSuffix(text, "much")
}
