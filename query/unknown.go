package query

import (
	"slices"
	"strconv"
	"strings"
)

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
	if shares, used := leadingRatio(pieces); used > 0 {
		return only(shares), used, nil
	}
	if color, ok := parseHex(first.key); ok {
		return only(color), 1, nil
	}
	// A year or a product's number is a word, and so is "1920s".
	isCode := first.isAlphanumeric() && (len(first.key) > 3 || isGluedAndUnknown(pieces[1:]))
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
		return !is[Color](t) && (t.meaning == nil || !isUnspaced(p.key))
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

// leadingRatio finds numbers that add up to 100, as in "70/30" and "60-30-10". It uses no piece otherwise.
func leadingRatio(pieces []piece) (shares ratio, used int) {
	count, total := 0, 0
	for i, p := range pieces {
		if p.key == "/" {
			continue
		}
		share, err := strconv.Atoi(p.key)
		if err != nil || share <= 0 || share >= 100 || count == len(shares) {
			break
		}
		shares[count] = share
		count++
		total += share
		if total == 100 {
			return shares, i + 1
		}
	}
	return ratio{}, 0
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
	endsCode := func(p piece) bool {
		return !p.isAlphanumeric() || p.isLetters() && len(p.key) > 1 && !listed(finishes, p.key)
	}
	if length := slices.IndexFunc(code, endsCode); length >= 0 {
		code = code[:length]
	}
	name := span{pieces[0].start, pieces[used+len(code)-1].end}
	err := name.errorf("%q is not among your color names, and huedex cannot ship Pantone, RAL or other "+
		"makers' colors; add your own swatches with \"huedex names import FILE\", or give a hex value", r.typed(name))
	return err.suggest(r.Names.completion(pieces[:used+len(code)]))
}
