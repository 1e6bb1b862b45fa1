package query

import (
	"math"
	"slices"
	"strings"

	"github.com/huedex/huedex/colorspace"
)

// joinColors makes one token of the words that name one color: "camel brown", "very dusty teal".
// An adjective that has no color becomes its mood, or else a word to look for.
func joinColors(tokens []token) []token {
	tokens = joinShades(tokens)
	tokens = dropDegrees(tokens)
	tokens = joinFollowingAdjectives(tokens)
	// From the end, so that adjectives can stack.
	for i := len(tokens) - 1; i >= 0; i-- {
		if joined, ok := modified(tokens[i], tokenAt(tokens, i+1)); ok {
			tokens = slices.Replace(tokens, i, i+2, joined)
		} else if joined, ok := modifiedPastComma(tokens, i); ok {
			tokens = slices.Replace(tokens, i, i+3, joined)
		} else if shared, ok := sharedColor(tokens, i); ok {
			tokens[i] = shared
		} else {
			tokens[i].meaning = meaningAlone(tokens[i])
		}
	}
	return joinLikenesses(tokens)
}

// pair returns the token of two that stand side by side, without its meaning.
func pair(first, second token) token {
	first.end = second.end
	first.text += separator(second.glued) + second.text
	return first
}

func joinShades(tokens []token) []token {
	for i := 0; i+1 < len(tokens); i++ {
		// Three colors in a row are a list without commas.
		inList := tokenAt(tokens, i-1).isOneColor() || tokenAt(tokens, i+2).isOneColor()
		if inList && !tokens[i+1].glued {
			continue
		}
		if shade, ok := shadeOfPair(tokens[i], tokens[i+1]); ok {
			joined := pair(tokens[i], tokens[i+1])
			joined.meaning = shade
			tokens = slices.Replace(tokens, i, i+2, joined)
		}
	}
	return tokens
}

// Limits within which two colors side by side make one shade.
const (
	// nearShades is a distance in OKLab.
	nearShades = 0.1
	// neighboringHues is in degrees, for colors that a hyphen joins.
	neighboringHues = 100
	// someMembership is the least part of people who would call a color by a basic name.
	someMembership = 0.08
)

// families are the finer names that have shades of their own, as the basic names do.
const families = " beige gold khaki navy taupe teal "

// shadeOfPair returns the one color that two side by side stand for, if they do.
func shadeOfPair(first, second token) (Color, bool) {
	a, b := first.color(), second.color()
	basicA, isBasicA := a.(Basic)
	basicB, isBasicB := b.(Basic)
	if palette, ok := a.(Palette); ok && isBasicB {
		return palette.shadeOf(basicB, pair(first, second).text), true
	}
	// A value in hex or a notation is complete as it is.
	if !first.isOneColor() || !second.isOneColor() || is[Exact](first) || is[Exact](second) {
		return nil, false
	}
	if known, ok := builtinColor(a.String() + " " + b.String()); ok {
		return known, true
	}
	if known, ok := builtinColor(b.String() + " " + a.String()); ok && isBasicA && !isBasicB {
		return known, true // "blue sky", "vert olive"
	}
	rgbA, _ := Typical(a)
	rgbB, _ := Typical(b)
	labA, labB := rgbA.OKLab(), rgbB.OKLab()
	distance := labA.DeltaE(labB)
	between := Named{pair(first, second).text, blend(a, b, 0.5)}
	switch {
	case isBasicB && !isBasicA && labA.Name() == basicB.Name:
		return a, true // "camel brown"
	case isBasicA && !isBasicB && labB.Name() == basicA.Name:
		return b, true // "red burgundy"
	case isBasicB && !isBasicA && labA.Memberships()[basicB.Name] >= someMembership:
		return Named{between.Name, blend(a, b, 0.25)}, true // "champagne pink"
	case !isBasicA && distance < nearShades, !isBasicA && distance < 2*nearShades && listed(families, b.String()):
		return between, true // "midnight navy"
	}
	gray := Basic{Name: colorspace.Gray}
	hasGray := a == gray && labB.Chroma() >= leastChroma || b == gray && labA.Chroma() >= leastChroma
	areNeighbors := min(labA.Chroma(), labB.Chroma()) >= leastChroma &&
		math.Abs(math.Remainder(labA.Polar().Hue-labB.Polar().Hue, 360)) <= neighboringHues
	return between, second.glued && (hasGray || areNeighbors) // "teal-gray", but not "red-white"
}

// shadeOf returns the palette's color of a basic name, as in "autumn red", or else that name.
func (p Palette) shadeOf(basic Basic, name string) Color {
	for _, member := range p.Colors {
		if member.OKLab().Name() == basic.Name {
			return Named{name, Exact(member)}
		}
	}
	return basic
}

// modified returns a color as the word before it changes it, if it does.
func modified(before, color token) (token, bool) {
	joined := pair(before, color)
	ok := false
	switch meaning := before.meaning.(type) {
	case adjective:
		joined.modifier, joined.unmodified = meaning.modifier, &color
		joined.meaning, ok = meaning.modifier.apply(color.color(), joined.text)
	case tinge:
		if ok = color.isOneColor(); ok {
			joined.meaning = Named{joined.text, blend(color.color(), meaning.color, 1.0/3)}
		}
	case joint:
		strengthened := color.modifier
		if adjectives := adjectivesOf(color.text); strengthened == unchanged && len(adjectives) > 0 {
			strengthened = adjectives[0].meaning.(adjective).modifier // "pale lavender" is one name
		}
		if ok = meaning == very && color.isOneColor() && strengthened != unchanged; ok {
			typical, _ := Typical(color.color())
			joined.meaning = Named{joined.text, Exact(strengthened.move(typical))}
		}
	}
	return joined, ok
}

// modifiedPastComma reads "soft, muted greens" and "deep and rich blue" as one color.
// A mood under its own name stays a mood before "and", and in "warm, dark red".
func modifiedPastComma(tokens []token, at int) (token, bool) {
	first, link, color := tokens[at], tokenAt(tokens, at+1), tokenAt(tokens, at+2)
	a, isAdjective := first.meaning.(adjective)
	if isAdjective && link.meaning == comma && listed(" a an ", tokenAt(tokens, at-1).text) {
		return modified(first, color) // "a warm, sandy beige"
	}
	if !isAdjective || len(adjectivesOf(color.text)) == 0 {
		return token{}, false
	}
	isMood := a.alone != nil && strings.HasPrefix(a.alone.String(), strings.TrimSuffix(first.text, "s"))
	if link.meaning == comma && (!isMood || takesMoodAsAdjective(color.text)) || link.text == "and" && !isMood {
		return modified(first, color)
	}
	return token{}, false
}

// takesMoodAsAdjective reports the text of a color with any adjective but a plain tone, or in the plural.
func takesMoodAsAdjective(text string) bool {
	adjectives := adjectivesOf(text)
	if len(adjectives) == 0 {
		return false
	}
	m := adjectives[0].meaning.(adjective).modifier
	return !m.isTone() || adjectives[0].text != m.String() || isPlural(text)
}

// sharedColor gives the first adjective of "light or dark blue" the color of the second.
func sharedColor(tokens []token, at int) (token, bool) {
	first, isAdjective := tokens[at].meaning.(adjective)
	link, second := tokenAt(tokens, at+1).meaning, tokenAt(tokens, at+2)
	areOpposites := min(first.modifier, second.modifier) == lighter && max(first.modifier, second.modifier) == darker
	if !isAdjective || second.unmodified == nil || link != or && (link != and || !areOpposites) {
		return token{}, false
	}
	shared, ok := modified(tokens[at], *second.unmodified)
	shared.span = tokens[at].span
	return shared, ok
}

func meaningAlone(t token) any {
	switch meaning := t.meaning.(type) {
	case tinge:
		return meaning.color
	case adjective:
		if meaning.alone == nil {
			return word{}
		}
		return meaning.alone
	}
	return t.meaning
}
