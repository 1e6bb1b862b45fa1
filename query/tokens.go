package query

import (
	"slices"
	"strings"
)

// token is a phrase with its meaning.
type token struct {
	span
	meaning any
	// text is the phrase in lower case.
	text string
	// glued says that only a hyphen, or nothing, parts the phrase from the one before.
	glued bool
	// language is nil for English.
	language *language
	// modifier is the last that was applied to a color, and unmodified the color before that.
	modifier   modifier
	unmodified *token
	// partners are the colors that a scheme adds to this one.
	partners []Color
}

// is reports whether a token's meaning has a type.
func is[Meaning any](t token) bool {
	_, ok := t.meaning.(Meaning)
	return ok
}

func (t token) color() Color {
	c, _ := t.meaning.(Color)
	return c
}

// isOneColor reports a region or a point, as opposed to a mood or a palette.
func (t token) isOneColor() bool {
	return is[Basic](t) || is[Finer](t) || is[Exact](t) || is[Named](t)
}

func (t token) isFiller() bool {
	j, isJoint := t.meaning.(joint)
	return isJoint && slices.Contains([]joint{filler, colorNoun, placeNoun, like, on, of, very}, j)
}

// isComparative reports an adjective such as "darker".
func (t token) isComparative() bool {
	a, isAdjective := t.meaning.(adjective)
	return isAdjective && a.alone != nil && t.language == nil && strings.HasSuffix(t.text, "er")
}

// tokenAt returns a token with no meaning for a position outside the list.
func tokenAt(tokens []token, at int) token {
	if at < 0 || at >= len(tokens) {
		return token{}
	}
	return tokens[at]
}

// skipFillers returns the position of the nearest token on one side, 1 or -1, that is no filler.
func skipFillers(tokens []token, at, side int) int {
	at += side
	for tokenAt(tokens, at).isFiller() {
		at += side
	}
	return at
}

func countFunc(tokens []token, counts func(token) bool) (count int) {
	for _, t := range tokens {
		if counts(t) {
			count++
		}
	}
	return count
}

// textOf joins the text of pieces.
func textOf(pieces []piece) string {
	text := pieces[0].text
	for _, p := range pieces[1:] {
		text += separator(p.glued) + p.text
	}
	return text
}

func separator(glued bool) string {
	if glued {
		return "-"
	}
	return " "
}

// tokenize finds the meaning of every phrase of the text, taken alone.
func (r *reader) tokenize() ([]token, *Error) {
	var tokens []token
	for pieces := splitCompounds(split(r.text)); len(pieces) > 0; {
		read, used, err := r.readPhrase(tokenAt(tokens, len(tokens)-1), pieces)
		if err != nil {
			return nil, err
		}
		for _, t := range read {
			t.span = span{pieces[0].start, pieces[used-1].end}
			t.glued = pieces[0].glued
			if !is[word](t) {
				t.text = textOf(pieces[:used])
			}
			if t.meaning != shadeOf {
				tokens = append(tokens, t)
			}
		}
		pieces = pieces[used:]
	}
	return tokens, nil
}

func only(meaning any) []token { return []token{{meaning: meaning}} }

// readPhrase returns the meaning of the first pieces, and how many they are.
func (r *reader) readPhrase(previous token, pieces []piece) ([]token, int, *Error) {
	if strings.HasSuffix(pieces[0].key, ":") && !strings.Contains(pieces[0].key, "(") {
		return r.readPrefixed(pieces)
	}
	tokens, used := readKnown(previous, pieces)
	if own, length := r.Names.find(pieces); length > used || length > 0 && length == used && yields(tokens[0]) {
		return only(own), length, nil
	}
	if startsWord(tokens, pieces[used:]) {
		used = 0
	}
	if used == 0 {
		return r.readUnknown(pieces)
	}
	phrase := span{pieces[0].start, pieces[used-1].end}
	switch tokens[0].meaning {
	case catalog:
		return nil, 0, r.catalogError(pieces, used)
	case unsupported:
		return nil, 0, phrase.errorf("%q is not part of the language; %s", r.typed(phrase), partsHint)
	case within:
		return r.readTolerance(pieces)
	}
	if startsWithTingeEnding(pieces[used:]) {
		if len(tokens) == 1 && tokens[0].isOneColor() {
			return only(tinge{tokens[0].color()}), used + 1, nil
		}
		if is[adjective](tokens[0]) || pieces[used].key == "ish" {
			used++
		}
	}
	return tokens, used, nil
}

// startsWithTingeEnding reports the "tint" of "blue tint", but not that of "a light tint of blue".
func startsWithTingeEnding(pieces []piece) bool {
	if len(pieces) == 0 || !listed(tingeEndings, pieces[0].key) {
		return false
	}
	_, used := findPhrase(pieces)
	return used <= 1
}

// yields reports whether a user's name takes the place of a built-in phrase that is spelled the same.
// The basic names and the words of the grammar stay, so that no import changes what "red" or "dark" finds.
func yields(builtin token) bool {
	return is[Finer](builtin) || is[Named](builtin) || is[Palette](builtin) || builtin.language != nil
}

// startsWord reports a known word that is only the start of another, as in "a-line" or "half-sleeve".
func startsWord(known []token, rest []piece) bool {
	if len(known) != 1 || is[Color](known[0]) || !isGluedAndUnknown(rest) {
		return false
	}
	// In a script without spaces, every word is glued to the one before.
	return !isUnspaced(rest[0].key) && !slices.Contains([]any{None, catalog, comma, percentSign}, known[0].meaning) &&
		(known[0].meaning != and || known[0].language != nil)
}

// isGluedAndUnknown reports whether pieces start with letters that mean nothing, and have no space before them.
func isGluedAndUnknown(pieces []piece) bool {
	if len(pieces) == 0 || !pieces[0].glued || !pieces[0].isLetters() {
		return false
	}
	_, used := readKnown(token{}, pieces)
	return used == 0 && !listed(tingeEndings, pieces[0].key) && !isBareHex(pieces[0].key)
}

// readKnown reads the longest built-in phrase. It uses no piece if there is none.
func readKnown(previous token, pieces []piece) (tokens []token, used int) {
	e, used := findPhrase(pieces)
	if used > 1 && takesTooMuch(previous, pieces, used) {
		e, used = findPhrase(pieces[:1])
	}
	if e == nil {
		return readDerived(pieces[0].key)
	}
	tokens = e.tokens()
	for i := range tokens {
		tokens[i].language = e.language
	}
	return tokens, used
}

// takesTooMuch reports a known phrase that is there by chance: the "dusty rose" of "dusty rose gold",
// or the "green blue" of "red green blue".
func takesTooMuch(previous token, pieces []piece, used int) bool {
	alone := func(at int) token {
		if at >= len(pieces) {
			return token{}
		}
		return findEnglish(pieces[at].key).token()
	}
	if is[adjective](alone(0)) {
		_, rest := findPhrase(pieces[1:])
		return 1+rest > used
	}
	isPair := used == 2 && !pieces[1].glued && is[Basic](alone(0)) && is[Basic](alone(1))
	return isPair && (is[Basic](previous) || is[Basic](alone(2)))
}

// readDerived reads the plural of a color, and a color with the ending -ish.
func readDerived(key string) (tokens []token, used int) {
	// "roses" and "oranges" are more likely things than colors.
	stem, isPlural := strings.CutSuffix(key, "s")
	if isPlural && !listed(things, stem) && !listed(settings, stem) {
		if t := findEnglish(stem).token(); t.isOneColor() {
			return only(t.meaning), 1
		}
	}
	if stem, ok := strings.CutSuffix(key, "ish"); ok && len(stem) > 2 {
		for _, name := range []string{stem, stem + "e", stem[:len(stem)-1]} { // greenish, bluish, reddish
			if c, ok := builtinColor(name); ok {
				return only(tinge{c}), 1
			}
		}
	}
	return nil, 0
}

// readPrefixed reads css:navy, my:red and word:rose.
func (r *reader) readPrefixed(pieces []piece) ([]token, int, *Error) {
	prefix, rest := pieces[0], pieces[1:]
	switch {
	case len(rest) == 0:
	case prefix.key == wordPrefix && rest[0].isAlphanumeric():
		tokens, used := r.readWord(rest, func(piece) bool { return true })
		return tokens, 1 + used, nil
	case prefix.key == ownPrefix:
		if own, used := r.Names.find(rest); used > 0 {
			return only(Named{ownPrefix + own.Name, own.Color}), 1 + used, nil
		}
	case prefix.key == cssPrefix:
		for used := min(len(rest), longestPhrase); used > 0; used-- {
			name := keyOf(rest[:used])
			if color, ok := cssColor(name); ok {
				return only(Named{cssPrefix + name, color}), 1 + used, nil
			}
		}
	}
	wanted := map[string]string{wordPrefix: "a word", ownPrefix: "one of your names", cssPrefix: "a CSS name"}
	phrase := span{prefix.start, pieces[min(1, len(rest))].end}
	return nil, 0, phrase.errorf("%q needs %s after it", prefix.key, wanted[prefix.key])
}

// readWord reads a word to look for, with the pieces glued to it that belong to it: "t-shirt", "1920s".
func (r *reader) readWord(pieces []piece, belongs func(piece) bool) ([]token, int) {
	text, used := pieces[0].text, 1
	for _, p := range pieces[1:] {
		if !p.glued || !p.isAlphanumeric() || !belongs(p) {
			break
		}
		if p.start > pieces[used-1].end {
			text += "-"
		}
		text += p.text
		used++
	}
	return []token{{meaning: word{}, text: text}}, used
}
