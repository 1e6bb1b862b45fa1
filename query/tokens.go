package query

import (
	"slices"
	"strconv"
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
	return t.meaning == filler || t.meaning == colorNoun || t.meaning == on || t.meaning == of || t.meaning == very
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
		return nil, 0, phrase.errorf("%q is not part of the language", r.typed(phrase))
	case within:
		return r.readTolerance(pieces)
	}
	if used < len(pieces) && pieces[used].key == "ish" {
		used++
		if tokens[0].isOneColor() {
			tokens = only(tinge{tokens[0].color()})
		}
	}
	return tokens, used, nil
}

// yields reports whether a user's name takes the place of a built-in phrase that is spelled the same.
// The basic names and the words of the grammar stay, so that no import changes what "red" or "dark" finds.
func yields(builtin token) bool {
	return is[Finer](builtin) || is[Named](builtin) || is[Palette](builtin) || builtin.language != nil
}

// startsWord reports a known word that is only the start of another, as in "a-line" or "half-sleeve".
func startsWord(known []token, rest []piece) bool {
	if len(known) != 1 || is[Color](known[0]) || known[0].meaning == None || known[0].meaning == catalog {
		return false
	}
	if _, isJoint := known[0].meaning.(joint); isJoint && known[0].language != nil && len(rest) > 0 {
		// Chinese has no spaces, so its "and" is always glued.
		return rest[0].glued && rest[0].key[0] < 0x80 && isUnknown(rest)
	}
	return len(rest) > 0 && rest[0].glued && isUnknown(rest) && known[0].meaning != comma &&
		known[0].meaning != and && known[0].meaning != percentSign
}

func isUnknown(pieces []piece) bool {
	_, used := readKnown(token{}, pieces)
	return used == 0 && pieces[0].isLetters() && pieces[0].key != "ish" && !isBareHex(pieces[0].key)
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

// readUnknown reads what no dictionary has: a notation, a number, or a word to look for.
func (r *reader) readUnknown(pieces []piece) ([]token, int, *Error) {
	first := pieces[0]
	typed := r.typed(first.span)
	number, isNumber := parseNumber(strings.Replace(first.key, ",", ".", 1))
	if isNumber {
		if sign, used := findPhrase(pieces[1:]); sign != nil && sign.meaning == percentSign {
			if number < 0 || number > 100 {
				share := span{first.start, pieces[used].end}
				return nil, 0, share.errorf("a share is between 0%% and 100%%, not %s%%", first.key)
			}
			return only(percentage(number / 100)), 1 + used, nil
		}
	}
	if color, ok := parseHex(first.key); ok {
		return only(color), 1, nil
	}
	// A year or a product's number is a word, and so is "1920s".
	isCode := first.isAlphanumeric() && (len(first.key) > 3 || len(pieces) > 1 && pieces[1].glued && isUnknown(pieces[1:]))
	switch {
	case isNumber && !isCode:
		return nil, 0, r.numberError(pieces, number)
	case strings.Contains(first.key, "("):
		color, err := parseFunction(first.key)
		if err != nil {
			return nil, 0, first.errorf("%q is not a color: %v", typed, err)
		}
		return only(color), 1, nil
	case strings.ContainsAny(first.key[:1], negationSigns):
		err := first.errorf("the sign in %q is not part of the language", typed)
		return nil, 0, err.suggest("no " + first.text[1:])
	case first.key[0] == '#':
		return nil, 0, first.errorf("%q is not a color: a hex value has 3 or 6 digits from 0 to f", typed)
	case strings.Contains("$€£¥", first.key):
		return nil, 0, first.errorf("%q is not part of the language; %s", typed, filterHint)
	case !first.isAlphanumeric():
		return nil, 0, first.errorf("%q is not part of the language", typed)
	}
	tokens, used := r.readWord(pieces, func(p piece) bool {
		t := find(p.key).token()
		// Chinese has no spaces, so all that follows a word is glued to it.
		return !is[Color](t) && (t.meaning == nil || p.key[0] < 0x80)
	})
	return tokens, used, nil
}

const filterHint = "a price or a size goes in a filter, such as price<50"

// numberError explains a number that has no unit.
func (r *reader) numberError(pieces []piece, number float64) *Error {
	first := pieces[0]
	typed := r.typed(first.span)
	switch levels, end := leadingLevels(pieces); {
	case levels != nil:
		err := span{first.start, end}.errorf("three numbers need the name of their color space")
		return err.suggest("rgb(" + strings.Join(levels, ", ") + ")")
	case number > 0 && number < 1:
		return first.errorf("the share %q needs a percent sign", typed).suggest(percent(number))
	case len(first.key) == 3 && first.isAlphanumeric() && number != 100:
		err := first.errorf("is %q a share or a color? A share is at most 100%%, and a color needs its #", typed)
		return err.suggest("#" + first.key)
	case number >= 0 && number <= 100:
		err := first.errorf("the share %q needs a percent sign (%s)", typed, filterHint)
		return err.suggest(first.key + "%")
	}
	return first.errorf("%q is neither a share nor a hex value", typed)
}

// leadingLevels finds a bare triple such as "255, 127, 200".
func leadingLevels(pieces []piece) (levels []string, end int) {
	for _, p := range pieces {
		if p.key == "," {
			continue
		}
		if _, err := strconv.ParseUint(p.key, 10, 8); err != nil {
			break
		}
		levels = append(levels, p.key)
		if len(levels) == 3 {
			return levels, p.end
		}
	}
	return nil, 0
}

// readTolerance reads "within 5", with or without the unit ΔE on either side of the number.
func (r *reader) readTolerance(pieces []piece) ([]token, int, *Error) {
	used := 1
	skip := func(meaning joint) bool {
		e, length := findPhrase(pieces[used:])
		if e == nil || e.meaning != meaning {
			return false
		}
		used += length
		return true
	}
	skip(deltaE)
	if used < len(pieces) {
		difference, isNumber := parseNumber(pieces[used].key)
		used++
		if isNumber && (Within{Difference: difference}).valid() && !skip(percentSign) {
			skip(deltaE)
			return only(tolerance(difference)), used, nil
		}
	}
	phrase := span{pieces[0].start, pieces[used-1].end}
	return nil, 0, phrase.errorf(`%q needs a color difference above 0 and up to %d, as in "#e4002b within 5"`,
		pieces[0].text, MaxDifference)
}

// catalogError explains a code such as "Pantone 186 C" that is not among the user's names.
func (r *reader) catalogError(pieces []piece, used int) *Error {
	code := pieces[used:]
	if length := slices.IndexFunc(code, func(p piece) bool {
		return !p.isAlphanumeric() || p.isLetters() && len(p.key) > 1 && !listed(finishes, p.key)
	}); length >= 0 {
		code = code[:length]
	}
	name := span{pieces[0].start, pieces[used+len(code)-1].end}
	err := name.errorf("%q is not among your color names, and huedex cannot ship Pantone, RAL or other "+
		"makers' colors; add your own swatches with \"huedex names import FILE\", or give a hex value", r.typed(name))
	return err.suggest(r.Names.completion(pieces[:used+len(code)]))
}
