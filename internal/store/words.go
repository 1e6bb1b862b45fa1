package store

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type (
	// HasWord passes pictures that have one of some words; see [Record.EachWord].
	HasWord struct {
		// AnyOf are words as [SplitWords] returns them, with a space between each two.
		AnyOf string
		// InPaths lets the words of files' paths count too.
		InPaths bool
	}
	// TagContains passes pictures with a value for the key that [Contains] the text.
	TagContains struct{ Key, Text string }
	// NameContains passes pictures whose [Name] [Contains] the text.
	NameContains struct{ Text string }
)

func (HasWord) isFilter()      {}
func (TagContains) isFilter()  {}
func (NameContains) isFilter() {}

// Name is a file's name without its folders, or an upload's whole key.
func Name[Text string | []byte](folder FolderID, key Text) Text {
	for i := len(key) - 1; i >= 0 && folder != Uploads; i-- {
		if key[i] == '/' {
			return key[i+1:]
		}
	}
	return key
}

// Spellings returns the ways to write a text that [Contains] looks for, each in any case. Accents may be
// composed or not, since macOS writes file names apart from their accents.
func Spellings(text string) []string {
	composed, apart := norm.NFC.String(text), norm.NFD.String(text)
	if composed == apart {
		return []string{composed}
	}
	return []string{composed, apart}
}

// Contains returns a test for whether some bytes have a text, in any case. It is not safe for concurrent use.
func Contains(text string) func(value []byte) bool {
	var wanted []string
	for _, spelling := range Spellings(text) {
		wanted = append(wanted, string(appendFolded(nil, []byte(spelling))))
	}
	var folded []byte
	return func(value []byte) bool {
		folded = appendFolded(folded[:0], value)
		for _, spelling := range wanted {
			if bytes.Contains(folded, []byte(spelling)) {
				return true
			}
		}
		return false
	}
}

// appendFolded replaces each letter by the first in Unicode of its cases.
func appendFolded(folded, text []byte) []byte {
	for len(text) > 0 {
		if c := text[0]; c < utf8.RuneSelf {
			if 'a' <= c && c <= 'z' {
				c -= 'a' - 'A'
			}
			folded = append(folded, c)
			text = text[1:]
			continue
		}
		r, size := utf8.DecodeRune(text)
		if size == 1 {
			folded = append(folded, text[0])
		} else {
			folded = utf8.AppendRune(folded, slices.Min(Cases(r)))
		}
		text = text[size:]
	}
	return folded
}

// Cases returns a letter in each of its cases.
func Cases(r rune) []rune {
	cases := append(make([]rune, 0, 4), r)
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		cases = append(cases, other)
	}
	return cases
}

// EachWord visits the words of a record's tags, keywords, title and key, some of them more than once.
// inPath is set for those of a file's path, which not every caller may know.
//
// Stores keep these words, so a change to what they are needs a new format and schema.
func (r *Record) EachWord(visit func(word string, inPath bool)) {
	inTag := func(word string) { visit(word, false) }
	eachValue := func(values []Value) {
		for _, value := range values {
			eachWord(value.Text, inTag)
		}
	}
	for _, values := range r.Tags {
		eachValue(values)
	}
	eachValue(r.Properties["file.keyword"])
	eachValue(r.Properties["file.title"])
	if r.Folder == Uploads {
		eachWord(r.Key, inTag)
	} else {
		eachWord(strings.TrimSuffix(r.Key, path.Ext(r.Key)), func(word string) { visit(word, true) })
	}
}

// maxWordLength is in bytes. A longer run of letters is no word that anyone would type.
const maxWordLength = 60

// SplitWords returns the words that a picture must have in order to have a text: its runs of
// letters and digits, in lower case and without accents.
func SplitWords(text string) []string {
	var words []string
	eachRun(joinTShirts(withoutAccents(text)), func(run string, unspaced bool, _ int) {
		if unspaced && utf8.RuneCountInString(run) > 1 {
			eachPair(run, func(pair string) { words = append(words, pair) })
		} else {
			words = append(words, strings.ToLower(run))
		}
	})
	return words
}

// eachWord visits what [SplitWords] returns, and also the parts of "RedDress2", the "vneck" of
// "V-neck", and each sign of a script that has no spaces.
func eachWord(text string, visit func(string)) {
	text = joinTShirts(withoutAccents(text))
	previousStart, previousEnd := 0, -1
	eachRun(text, func(run string, unspaced bool, start int) {
		switch {
		case unspaced:
			for _, sign := range run {
				visit(string(sign))
			}
			eachPair(run, visit)
		case len(run) <= maxWordLength:
			visit(strings.ToLower(run))
			eachPart(run, visit)
			if previousEnd-previousStart == 1 && text[previousEnd:start] == "-" {
				visit(strings.ToLower(text[previousStart:previousEnd] + run))
			}
		}
		previousStart, previousEnd = start, start+len(run)
	})
}

// eachRun visits the runs of letters and digits, and says which are in a script that has no spaces.
func eachRun(text string, visit func(run string, unspaced bool, start int)) {
	start := -1
	runIsUnspaced := false
	for at, r := range text {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
		unspaced := r >= 'ก' &&
			unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana, unicode.Thai)
		if start >= 0 && (!inWord || unspaced != runIsUnspaced) {
			visit(text[start:at], runIsUnspaced, start)
			start = -1
		}
		if inWord && start < 0 {
			start = at
			runIsUnspaced = unspaced
		}
	}
	if start >= 0 {
		visit(text[start:], runIsUnspaced, start)
	}
}

// eachPair visits every two signs that stand side by side.
func eachPair(run string, visit func(string)) {
	previous := -1
	for at, r := range run {
		if previous >= 0 {
			visit(run[previous : at+utf8.RuneLen(r)])
		}
		previous = at
	}
}

// eachPart cuts a run where a capital follows a small letter, and where digits start or end.
// It leaves out the shortest parts, of which a random name has many.
func eachPart(run string, visit func(string)) {
	const shortest = 3
	start, previous := 0, rune(0)
	for at, r := range run {
		startsCapital := unicode.IsUpper(r) && unicode.IsLower(previous)
		if at > 0 && (unicode.IsDigit(r) != unicode.IsDigit(previous) || startsCapital) {
			if at-start >= shortest {
				visit(strings.ToLower(run[start:at]))
			}
			start = at
		}
		previous = r
	}
	if start > 0 && len(run)-start >= shortest {
		visit(strings.ToLower(run[start:]))
	}
}

var tShirt = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(^|[^\pL\pN'’])t[-_ ]shirt`) })

// joinTShirts makes one word of "T-shirt", since a shopper who asks for a shirt does not mean one.
func joinTShirts(text string) string {
	if !strings.Contains(text, "hirt") && !strings.Contains(text, "HIRT") {
		return text
	}
	return tShirt().ReplaceAllString(text, "${1}tshirt")
}

func withoutAccents(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	bare := strings.Map(func(r rune) rune {
		if '\u0300' <= r && r <= '\u036f' {
			return -1
		}
		return r
	}, norm.NFKD.String(text))
	return strings.ReplaceAll(norm.NFC.String(bare), "ß", "ss")
}
