package query

import "strings"

// markWords decides which tokens are words to look for, among those that can also be part of the language.
func (r *reader) markWords(tokens []token) {
	for i := range tokens {
		if !is[word](tokens[i]) && r.isWord(tokens, i) {
			tokens[i].meaning = word{}
		}
	}
}

// isWord reports whether a known word is meant as a thing, as the sky of "blue sky" is.
func (r *reader) isWord(tokens []token, at int) bool {
	t, before, after := tokens[at], tokenAt(tokens, at-1), tokenAt(tokens, at+1)
	key := spelling(t.text)
	beforeColor := is[Color](after) || is[adjective](after) || is[tinge](after)
	switch {
	case strings.ContainsAny(t.text, " -") || t.isOneColor() && after.meaning == colorNoun:
		return false
	case t.language != nil && !is[Color](t) && !is[adjective](t) && !is[tinge](t):
		// Short words of other languages, such as met and sin, count only among colors.
		return !beforeColor && countFunc(tokens, func(t token) bool { return t.language != nil && is[Color](t) }) == 0
	case t.meaning == deltaE:
		return false
	case is[Palette](t) && listed(settings, key):
		if after.meaning == colorNoun {
			return false
		}
		// The summer of "red summer dress" is no palette, even if no picture has the word.
		return before.isOneColor() && is[word](after) || (before.isOneColor() || besideWord(tokens, at)) && r.has(t)
	case listed(settings, key) && before.isOneColor(), listed(things, key) && is[Basic](before):
		return r.has(t) || t.isOneColor() && !isShadeOrList(tokens, at)
	case listed(settings, key):
		isNoun := t.isOneColor() && (is[adjective](before) || before.text == "the")
		return (isNoun || besideWord(tokens, at)) && r.has(t)
	case listed(sizes, key) && (after.isOneColor() || is[adjective](after)):
		return isWordAfterColor(tokens, at+1)
	case listed(endings, key):
		return !beforeColor && endsPhrase(tokens, at) && r.has(t)
	case listed(qualities, key):
		return (is[word](after) || is[word](before) && !beforeColor && key != "center") && r.has(t)
	}
	return false
}

func (r *reader) has(t token) bool { return r.HasWord != nil && r.HasWord(t.text) }

// isForced reports a word that was typed with its prefix.
func (r *reader) isForced(t token) bool {
	return strings.Contains(strings.ToLower(r.typed(t.span)), wordPrefix)
}

func besideWord(tokens []token, at int) bool {
	before := tokenAt(tokens, skipFillers(tokens, at, -1))
	after := tokenAt(tokens, skipFillers(tokens, at, 1))
	return is[word](before) || is[word](after)
}

// isWordAfterColor reports whether the color at a position, with its adjectives, has a word after it.
func isWordAfterColor(tokens []token, at int) bool {
	for is[adjective](tokenAt(tokens, at)) {
		at++
	}
	return is[word](tokenAt(tokens, at+1))
}

// endsPhrase reports whether a token stands where a noun would, as in "pink top" and "top in pink".
func endsPhrase(tokens []token, at int) bool {
	// In "blue top, green bottom", both are places.
	if is[direction](tokens[at]) && countFunc(tokens, is[direction]) > 1 {
		return false
	}
	before := tokenAt(tokens, at-1)
	if before.meaning == colorNoun {
		before = tokenAt(tokens, at-2)
	}
	isDescribed := before.isOneColor() || is[word](before) || is[adjective](before) || before.meaning == BlackAndWhite
	return isDescribed || at == 0 && tokenAt(tokens, 1).text == "in"
}

// isShadeOrList reports whether a thing after a color can be read as a color: the two make
// a shade, as in "blue sky", or they are part of a list without commas.
func isShadeOrList(tokens []token, at int) bool {
	_, isShade := shadeOfPair(tokens[at-1], tokens[at])
	return isShade || tokenAt(tokens, at-2).isOneColor() || tokenAt(tokens, at+1).isOneColor()
}

// checkWords refuses the first word that no picture has.
func (r *reader) checkWords(tokens []token) *Error {
	for i, t := range tokens {
		typed := r.typed(t.span)
		isForced := r.isForced(t)
		if !is[word](t) || r.has(t) || r.HasWord == nil && isForced {
			continue
		}
		if before := tokenAt(tokens, i-1); before.isOneColor() && find(spelling(t.text)).token().isOneColor() {
			pair := span{before.start, t.end}
			err := pair.errorf("%q is not one color, and no picture has the word %q in its tags or file name",
				r.typed(pair), typed)
			return err.suggest(r.typed(before.span) + ", " + typed)
		}
		switch {
		case isForced || find(spelling(t.text)) != nil && r.HasWord != nil:
			return t.errorf("no picture has the word %q in its tags or file name", t.text)
		case r.HasWord == nil:
			return t.errorf("unknown word %q", typed).suggest(r.nearest(t.text))
		}
		err := t.errorf("%q is not a color, and no picture has it in its tags or file name", typed)
		return err.suggest(r.nearest(t.text))
	}
	return nil
}
