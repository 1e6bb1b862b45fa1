package query

import (
	"strconv"
	"strings"
)

// token is a phrase with its meaning.
type token struct {
	span
	meaning any
}

// longestPhrase is the most words in a phrase, as in "light golden rod yellow".
const longestPhrase = 4

// tokenize finds the meaning of every word, and drops the fillers.
func tokenize(text string) ([]token, *Error) {
	var tokens []token
	for words := split(text); len(words) > 0; {
		meaning, used, err := readPhrase(text, words)
		if err != nil {
			return nil, err
		}
		if meaning != filler {
			tokens = append(tokens, token{span{words[0].start, words[used-1].end}, meaning})
		}
		words = words[used:]
	}
	return tokens, nil
}

// readPhrase returns the meaning of the first words, and how many they are.
func readPhrase(text string, words []word) (any, int, *Error) {
	if meaning, used := knownPhrase(words); used > 0 {
		return meaning, used, nil
	}
	first := words[0]
	typed := text[first.start:first.end]
	if negated := strings.TrimLeft(first.text, negationSigns); negated != first.text && !strings.ContainsAny(negated[:1], "0123456789.") {
		return nil, 0, first.errorf("the sign in %q is not part of the language", typed).suggest("no " + negated)
	}
	if levels, end := leadingLevels(words); levels != nil {
		return nil, 0, span{first.start, end}.errorf("three numbers need the name of their color space").suggest("rgb(" + strings.Join(levels, ", ") + ")")
	}
	digits, hasSign := strings.CutSuffix(strings.Replace(first.text, ",", ".", 1), "%")
	number, isNumber := parseNumber(strings.TrimSpace(digits))
	if isNumber {
		next, used := knownPhrase(words[1:])
		if hasSign {
			next, used = percentSign, 0
		}
		if next == percentSign {
			if number < 0 || number > 100 {
				return nil, 0, span{first.start, words[used].end}.errorf("a share is between 0%% and 100%%, not %s%%", digits)
			}
			return percentage(number / 100), 1 + used, nil
		}
	}
	if strings.Contains(first.text, "(") {
		c, err := parseFunction(first.text)
		if err != nil {
			return nil, 0, first.errorf("%q is not a color: %v", typed, err)
		}
		return c, 1, nil
	}
	// 100 is more likely a share than a very dark red.
	if c, ok := parseHex(first.text); ok && first.text != "100" {
		return c, 1, nil
	}
	switch {
	case strings.HasPrefix(first.text, "#"):
		return nil, 0, first.errorf("%q is not a color: a hex value has 3 or 6 digits from 0 to f", typed)
	case isNumber && number > 0 && number < 1:
		return nil, 0, first.errorf("the share %q needs a percent sign", typed).suggest(percent(number))
	case isNumber && number >= 0 && number <= 100:
		return nil, 0, first.errorf("the share %q needs a percent sign", typed).suggest(digits + "%")
	case isNumber:
		return nil, 0, first.errorf("%q is neither a share nor a hex value", typed)
	}
	return nil, 0, first.errorf("unknown word %q", typed).suggest(nearest(first.text))
}

// leadingLevels finds a bare triple such as "255, 127, 200", which would otherwise read as three hex values.
func leadingLevels(words []word) (levels []string, end int) {
	for _, w := range words {
		if w.text == "," {
			continue
		}
		if level, err := strconv.ParseUint(w.text, 10, 8); err != nil || strconv.FormatUint(level, 10) != w.text {
			break
		}
		if levels = append(levels, w.text); len(levels) == 3 {
			return levels, w.end
		}
	}
	return nil, 0
}

// knownPhrase finds the longest phrase of the vocabulary at the start of words.
func knownPhrase(words []word) (meaning any, used int) {
	key := ""
	for i, w := range words[:min(len(words), longestPhrase)] {
		key += w.text
		// With its space, "dark gray" is a tone and a name, not the light color of CSS.
		if known, ok := meanings()[key]; ok && (key != "darkgray" || i == 0) {
			meaning, used = known, i+1
		}
	}
	if used > 0 || len(words) == 0 {
		return meaning, used
	}
	if c, ok := meanings()[strings.TrimSuffix(words[0].text, "s")].(Color); ok { // "blues"
		return c, 1
	}
	if stem, ok := strings.CutSuffix(words[0].text, "ish"); ok && stem != "" {
		for _, name := range []string{stem, stem + "e", stem[:len(stem)-1]} { // greenish, bluish, reddish
			if c, ok := meanings()[name].(Color); ok {
				return tinge{c}, 1
			}
		}
	}
	return nil, 0
}

// parseNumber reads a plain decimal: no exponent, and no "inf".
func parseNumber(text string) (float64, bool) {
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && strings.Trim(text, "0123456789.+-") == ""
}
