package query

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// piece is a word, a number, a notation or a sign of the text.
type piece struct {
	span
	// text is in lower case. key is the spelling that the dictionary uses.
	text, key string
	// glued says that only a hyphen, or nothing, parts the piece from the one before.
	glued bool
}

func (p piece) isLetters() bool { return lengthWhile(p.key, isLetter) == len(p.key) }

func (p piece) isAlphanumeric() bool { return lengthWhile(p.key, isAlphanumeric) == len(p.key) }

// split cuts text into pieces. It passes over spaces, quotes and punctuation that means nothing here.
func split(text string) []piece {
	folded, origins := fold(text)
	var pieces []piece
	previousEnd := 0
	for at := 0; at < len(folded); {
		key, length := nextPiece(folded[:at], folded[at:])
		if key != "" {
			gap := folded[previousEnd:at]
			pieces = append(pieces, piece{
				span:  span{origins[at].start, origins[at+length-1].end},
				text:  folded[at : at+length],
				key:   key,
				glued: len(pieces) > 0 && (gap == "" || isHyphen(gap)),
			})
			previousEnd = at + length
		}
		at += length
	}
	return pieces
}

func isHyphen(gap string) bool { return gap == "-" || gap == "_" || gap == "‐" || gap == "–" }

// The prefixes that say how to read what follows them.
const (
	cssPrefix  = "css:"
	wordPrefix = "word:"
	ownPrefix  = "my:"
)

// negationSigns exclude a word in other search engines, so to pass over one could find the opposite.
const negationSigns = "-!"

// nextPiece returns the key and the length of the piece that text starts with.
// The key is empty for a character that means nothing.
func nextPiece(before, text string) (key string, length int) {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, size := utf8.DecodeRuneInString(text)
	if !isAlphanumeric(last) {
		if key, length = scanNotation(text); length > 0 {
			return key, length
		}
		for _, prefix := range []string{cssPrefix, wordPrefix, ownPrefix} {
			if strings.HasPrefix(text, prefix) {
				return prefix, len(prefix)
			}
		}
	}
	afterSpace := before == "" || last == ',' || unicode.IsSpace(last)
	run := lengthWhile(text, isAlphanumeric)
	switch second, _ := utf8.DecodeRuneInString(text[size:]); {
	case first == '#' || strings.HasPrefix(text, "0x"):
		length = size + lengthWhile(text[size:], isAlphanumeric)
	case afterSpace && strings.ContainsRune(negationSigns, first) && (second == '#' || isLetter(second)):
		_, negated := nextPiece("", text[size:])
		length = size + negated
	case isBareHex(text[:run]) && numberLength(text, afterSpace) < run:
		length = run
	case numberLength(text, afterSpace) > 0:
		length = numberLength(text, afterSpace)
	case isLetter(first):
		length = lettersLength(text)
		return spelling(text[:length]), length
	case strings.HasPrefix(text, "<=") || strings.HasPrefix(text, ">="):
		length = 2
	case first == '&':
		return "and", size
	case first == '\n' || first == '、':
		return ",", size
	case isMeaningless(first):
		return "", size
	default:
		length = size
	}
	return text[:length], length
}

func isDigit(r rune) bool        { return '0' <= r && r <= '9' }
func isLetter(r rune) bool       { return unicode.IsLetter(r) || unicode.IsMark(r) && r < 0xfe00 }
func isAlphanumeric(r rune) bool { return isLetter(r) || isDigit(r) }

func isMeaningless(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("\"'`:=.!?~≈_*•·|。¿¡", r) ||
		unicode.In(r, unicode.Cf, unicode.Dash, unicode.Quotation_Mark, unicode.Ps, unicode.Pe)
}

func lengthWhile(text string, is func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, is))
}

// lettersLength takes in apostrophes between letters, as in "robin's".
func lettersLength(text string) int {
	length := lengthWhile(text, isLetter)
	for {
		mark, size := utf8.DecodeRuneInString(text[length:])
		more := lengthWhile(text[length+size:], isLetter)
		if mark != '\'' && mark != '’' || more == 0 {
			return length
		}
		length += size + more
	}
}

// numberLength measures a decimal number. A comma is a decimal one only in a share, as in "12,5 %".
func numberLength(text string, signed bool) int {
	start := 0
	if signed && strings.HasPrefix(text, "-") {
		start = 1
	}
	end := start + lengthWhile(text[start:], isDigit)
	if end < len(text) {
		decimals := lengthWhile(text[end+1:], isDigit)
		isShare := strings.HasPrefix(strings.TrimLeft(text[end+1+decimals:], " "), "%")
		isComma := text[end] == ',' && isShare && 0 < end && end <= 2 && decimals <= 2
		if decimals > 0 && (text[end] == '.' || isComma) {
			return end + 1 + decimals
		}
	}
	if end == start {
		return 0
	}
	return end
}

//nolint:misspell // These are the British spellings.
var americanSpellings = [...][2]string{
	{"grey", "gray"}, {"colour", "color"}, {"centred", "centered"}, {"centre", "center"},
}

// spelling returns lower-case text in American spelling, without spaces, apostrophes and accents.
// It keeps å, ä and ö, without which the Swedish for red would be the English word rod.
func spelling(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == ' ' || r == '\'' || r == '’':
			return -1
		case r < utf8.RuneSelf || r > 'ӿ' || r == 'å' || r == 'ä' || r == 'ö':
			return r
		case r == 'ł':
			return 'l'
		}
		if parts := norm.NFD.PropertiesString(string(r)).Decomposition(); parts != nil {
			r, _ = utf8.DecodeRune(parts)
		}
		return r
	}, text)
	for _, pair := range americanSpellings {
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return strings.ReplaceAll(text, "ß", "ss")
}

// fold lowers the case and replaces compatibility characters, such as no-break
// spaces and full-width digits. It says where each byte of the result came from.
func fold(text string) (string, []span) {
	var folded strings.Builder
	origins := make([]span, 0, len(text))
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		for at := range len(text) {
			origins = append(origins, span{at, at + 1})
		}
		return strings.ToLower(text), origins
	}
	for at := 0; at < len(text); {
		end := at + norm.NFKC.NextBoundaryInString(text[at:], true)
		folded.WriteString(strings.ToLower(norm.NFKC.String(text[at:end])))
		for len(origins) < folded.Len() {
			origins = append(origins, span{at, end})
		}
		at = end
	}
	return folded.String(), origins
}
