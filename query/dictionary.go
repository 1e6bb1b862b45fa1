package query

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/image/colornames"

	"github.com/huedex/huedex/colorspace"
)

//go:generate go run ./internal/xkcd -in $HUEDEX_TESTDATA/color-names/xkcd.csv -out data/xkcd.txt

var (
	//go:embed data/english.txt
	englishNames string
	//go:embed data/xkcd.txt
	xkcdNames string
	//go:embed data/languages.txt
	foreignNames string
)

// entry is a phrase that the language knows.
type entry struct {
	text string
	// meaning is nil for an entry that has a definition instead: a hex value, or other words.
	meaning    any
	definition string
	// language is nil for English.
	language *language
	// offered says that completion lists the entry.
	offered bool
}

// language is what a heading in languages.txt says.
type language struct {
	endings []string
	// modifiersFollow says that light and dark come after the color.
	modifiersFollow bool
}

// dictionary finds entries by their [spelling]. Of two with the same, it finds the first added.
type dictionary struct {
	entries   []entry
	positions map[string]uint16
}

func newDictionary(size int) *dictionary {
	return &dictionary{make([]entry, 0, size), make(map[string]uint16, size)}
}

func (d *dictionary) add(e entry) {
	key := spelling(e.text)
	if _, taken := d.positions[key]; !taken {
		d.positions[key] = uint16(len(d.entries))
		d.entries = append(d.entries, e)
	}
}

func (d *dictionary) get(key string) *entry {
	if position, ok := d.positions[key]; ok {
		return &d.entries[position]
	}
	return nil
}

// addFile adds the names of a file in the folder data.
func (d *dictionary) addFile(file string) {
	var current *language
	for line := range strings.Lines(file) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			heading := strings.Fields(strings.Trim(line, "[]"))
			current = &language{endings: heading[1:], modifiersFollow: slices.Contains(heading, "after")}
		}
		definition, names, isEntry := strings.Cut(line, ": ")
		if !isEntry || strings.HasPrefix(line, "//") {
			continue
		}
		offered := definition[0] == '#'
		for name := range strings.SplitSeq(names, ", ") {
			d.add(entry{text: name, definition: definition, language: current, offered: offered})
			offered = false
		}
	}
}

// The dictionaries are built on first use, and many queries need only the first.
// Entries are in order of preference, for meanings, suggestions and completion.
var (
	core = sync.OnceValue(func() *dictionary {
		d := newDictionary(640)
		for name := range colorspace.Name(colorspace.NameCount) {
			d.add(entry{text: name.String(), meaning: Basic{Name: name}, offered: true})
		}
		for _, p := range phrases() {
			offered := true
			for text := range strings.SplitSeq(p.texts, "|") {
				d.add(entry{text: text, meaning: p.meaning, offered: offered})
				offered = false
			}
		}
		for name := range colorspace.FinerName(colorspace.FinerCount) {
			if !listed(" skin flesh ", name.String()) && name.String() != "dark gray" {
				d.add(entry{text: name.String(), meaning: Finer{name}, offered: true})
			}
		}
		return d
	})
	rare = sync.OnceValue(func() *dictionary {
		d := newDictionary(1200)
		d.addFile(englishNames)
		for _, name := range colornames.Names {
			color, _ := cssColor(name)
			name = spelling(name)
			d.add(entry{text: name, meaning: Named{name, color}, offered: true})
		}
		d.addFile(xkcdNames)
		return d
	})
	foreign = sync.OnceValue(func() *dictionary {
		d := newDictionary(800)
		d.addFile(foreignNames)
		return d
	})
)

// findEnglish returns the English entry for a key, or nil.
func findEnglish(key string) *entry {
	e := core().get(key)
	if e == nil {
		e = rare().get(key)
	}
	// "dark blue" is read by its parts, as a region. CSS's darkgray is no dark gray, so it stays.
	if e != nil && key != "darkgray" && isTonedBasic(key) {
		return nil
	}
	return e
}

func isTonedBasic(key string) bool {
	for name := range colorspace.Name(colorspace.NameCount) {
		if before, ok := strings.CutSuffix(key, name.String()); ok && core().get(before) != nil {
			a, _ := core().get(before).meaning.(adjective)
			return a.modifier.isTone() && a.alone != nil
		}
	}
	return false
}

// longestEnding is the most letters in an ending of languages.txt.
const longestEnding = 3

// findForeign returns the entry for a key in another language, or nil.
func findForeign(key string) *entry {
	if e := foreign().get(key); e != nil {
		return e
	}
	cut := len(key)
	for range longestEnding + 1 {
		isEnding := func(ending string) bool { return spelling(strings.Trim(ending, "-")) == key[cut:] }
		if e := foreign().get(key[:cut] + "*"); e != nil && slices.ContainsFunc(e.language.endings, isEnding) {
			return e
		}
		_, size := utf8.DecodeLastRuneInString(key[:cut])
		cut -= size
	}
	return nil
}

// find returns the entry for a key in any language, or nil.
func find(key string) *entry {
	if e := findEnglish(key); e != nil {
		return e
	}
	return findForeign(key)
}

// longestPhrase is the most pieces in a phrase, as in "light golden rod yellow".
const longestPhrase = 4

// findPhrase returns the entry for the longest phrase that pieces start with, and its number of pieces.
func findPhrase(pieces []piece) (found *entry, used int) {
	key := ""
	hasForeign := false
	for i, p := range pieces[:min(len(pieces), longestPhrase)] {
		if !p.isLetters() && p.key != "/" {
			if i == 0 && core().get(p.key) != nil {
				return core().get(p.key), 1
			}
			break
		}
		key += p.key
		// A phrase of English words alone is seldom foreign, which spares building that dictionary.
		hasForeign = hasForeign || p.isLetters() && findEnglish(p.key) == nil || p.key == "rose"
		e := findEnglish(key)
		if e == nil && hasForeign {
			e = findForeign(key)
		}
		if e != nil && e.isWrittenAs(pieces[:i+1]) {
			found, used = e, i+1
		}
	}
	return found, used
}

// isWrittenAs reports whether pieces that have the entry's letters are that entry. "sky blue" and
// "skyblue" are one name, but "a round" is not "around".
func (e *entry) isWrittenAs(pieces []piece) bool {
	words := strings.Fields(e.text)
	sameWords := slices.EqualFunc(words, pieces, func(w string, p piece) bool { return spelling(w) == p.key })
	if len(pieces) == 1 {
		// A very short phrase without its spaces may well be another word.
		return sameWords || len(words) == 1 || len(pieces[0].key) > 3
	}
	if sameWords {
		return true
	}
	glued := !slices.ContainsFunc(pieces[1:], func(p piece) bool { return !p.glued })
	long := !slices.ContainsFunc(pieces, func(p piece) bool { return len(p.key) < 3 })
	// With its space, "dark gray" is a tone and a name, not the light color of CSS.
	return (glued || long && e.language == nil) && spelling(e.text) != "darkgray"
}

// tokens returns what an entry means.
func (e *entry) tokens() []token {
	if e.meaning != nil {
		return []token{{meaning: e.meaning}}
	}
	if e.definition[0] == '#' {
		color, _ := parseHex(e.definition)
		return []token{{meaning: Named{e.text, color}}}
	}
	// A test checks that every definition can be read.
	r := reader{text: e.definition}
	tokens, _ := r.tokenize()
	if len(tokens) == 2 && is[adjective](tokens[0]) {
		return joinColors(tokens)
	}
	return tokens
}

// token returns the meaning of an entry that is one token. It has no meaning for any other, or for nil.
func (e *entry) token() token {
	if e == nil {
		return token{}
	}
	if tokens := e.tokens(); len(tokens) == 1 {
		return tokens[0]
	}
	return token{}
}

// builtinColor returns the color of an English name.
func builtinColor(name string) (Color, bool) {
	t := findEnglish(spelling(name)).token()
	return t.color(), t.isOneColor()
}
