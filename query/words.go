package query

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// word is a piece of the text, in lower case and American spelling.
type word struct {
	span
	text string
}

// wordPattern matches a word, or else a character that may or may not mean something.
var wordPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?s:` + strings.Join([]string{
		`(?:rgba?|hsla?|oklch) *\([^()]*\)?`,
		`\d{1,2},\d{1,2} *%`, // a decimal comma
		`-?\d*\.\d+|-\d+`,
		`#[a-z0-9]*|0x[a-z0-9]*|[a-f0-9]+\b`,
		`[a-z\x{c0}-\x{1fff}\x{3040}-\x{d7ff}]+|\d+`,
		`[<>]=|.`,
	}, "|") + `)`)
})

// split cuts text into words. It passes over spaces, quotes and punctuation that means nothing here.
func split(text string) []word {
	folded, offsets := fold(text)
	american := strings.NewReplacer("grey", "gray", "colour", "color", "centred", "centered", "centre", "center", "&", "and", "\n", ",") //nolint:misspell // These are the British spellings.
	var words []word
	for at := 0; at < len(folded); {
		piece := wordPattern().FindString(folded[at:])
		if len(piece) > 1 && piece[0] == '-' && at > 0 && folded[at-1] != ' ' {
			piece = "-" // a hyphen, as in "coral-20%", and no minus sign
		}
		if rest := folded[at+len(piece):]; isNegation(folded[:at], piece, rest) {
			piece += wordPattern().FindString(rest)
		}
		if strings.TrimFunc(piece, meaningless) != "" {
			words = append(words, word{span{offsets[at].start, offsets[at+len(piece)-1].end}, american.Replace(piece)})
		}
		at += len(piece)
	}
	return words
}

// negationSigns exclude a word in other search engines, so to pass over one could find the opposite.
const negationSigns = "-!"

// isNegation reports a sign that is stuck to the front of a word, as in "blue -red".
func isNegation(before, piece, after string) bool {
	return strings.Trim(piece, negationSigns) == "" &&
		(before == "" || strings.ContainsAny(before[len(before)-1:], " ,\t\n")) &&
		after != "" && (after[0] == '#' || 'a' <= after[0] && after[0] <= 'z')
}

func meaningless(r rune) bool {
	return r != '\n' && unicode.IsSpace(r) || strings.ContainsRune("\"'`:=.!?~≈_*•·|", r) ||
		unicode.In(r, unicode.Cf, unicode.Dash, unicode.Quotation_Mark, unicode.Ps, unicode.Pe)
}

// fold lowers the case and replaces compatibility characters, such as no-break
// spaces and full-width digits. It says where each byte of the result came from.
func fold(text string) (string, []span) {
	var folded strings.Builder
	var offsets []span
	for at := 0; at < len(text); {
		end := at + norm.NFKC.NextBoundaryInString(text[at:], true)
		folded.WriteString(strings.ToLower(norm.NFKC.String(text[at:end])))
		for len(offsets) < folded.Len() {
			offsets = append(offsets, span{at, end})
		}
		at = end
	}
	return folded.String(), offsets
}
