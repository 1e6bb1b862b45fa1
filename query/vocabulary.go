package query

import (
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
	"golang.org/x/image/colornames"

	"github.com/huedex/huedex/colorspace"
)

// The meanings of a phrase, besides a Color, an Amount and a direction.
type (
	// modifier is a tone before a color, and a mood on its own.
	modifier struct {
		tone Tone
		mood Mood
	}
	// tinge is a word such as "greenish": a part of the color after it, or else that color itself.
	tinge struct{ color Color }
	// afterShare is an amount that follows its share, as in "20% or more".
	afterShare Amount
	// percentage is a stated share, from 0 to 1.
	percentage float64
	// stacking is a word such as "over": where it puts the color before it, and the one after.
	stacking struct{ before, after direction }
	// joint is a word that only holds the others together.
	joint uint8
)

const (
	filler joint = iota
	comma
	of
	or
	percentSign
)

// phrases lists the language but for the colors' names. Completion offers the first of each list.
var phrases = []struct {
	texts   string
	meaning any
}{
	{"light|lighter", modifier{Light, LightColors}},
	{"dark|darker|deep", modifier{Dark, DarkColors}},
	{"pale|soft", modifier{Pale, Pastel}},
	{"pastel|pastels", modifier{Pale, Pastel}},
	{"muted|faded|dull", modifier{Pale, MutedColors}},
	{"vivid|vibrant|saturated|neon", modifier{Vivid, VividColors}},
	{"bright", modifier{Vivid, LightColors}},
	{"black and white|black n white|b and w|bw|monochrome|grayscale|colorless", BlackAndWhite},
	{"colorful|multicolor|multicolored|rainbow", Colorful},
	{"warm", Warm},
	{"cool|cold", Cool},
	{"mostly|mainly|lots of|a lot of|much|predominantly", Mostly},
	{"a touch of|touch of|touches of|hint of|hints of|bit of|splash of|dash of|pop of|spot of|little|accent|accents", Touch},
	{"at least|more than|min|minimum|>|>=|≥", AtLeast},
	{"at most|less than|up to|no more than|max|maximum|<|<=|≤", AtMost},
	{"or more", afterShare(AtLeast)},
	{"or less", afterShare(AtMost)},
	{"no|not|without|except|excluding|neither|anything but|everything but|all but|any but|any color but", None},
	{"on top|top|upper|up", top},
	{"at the bottom|bottom|lower|down", bottom},
	{"on the left|left", left},
	{"on the right|right", right},
	{"in the center|center|middle|centered|central", center},
	{"in the background|background|backdrop|border|borders|edge|edges", around},
	{"half", half},
	{"over|above|on top of", stacking{top, bottom}},
	{"under|below|beneath", stacking{bottom, top}},
	{"and|,|;|+|/|with|but|plus|then", comma},
	{"of", of},
	{"or|nor", or},
	{"%|percent|pct", percentSign},
	{"a|an|the|on|in|at|to|is|some|any|very|about|around|roughly|approximately|side|corner|third|part|anywhere|" +
		"color|colors|colored|tone|tones|shade|shades|picture|pictures|photo|photos|image|images", filler},
}

// moreColors are names in common use that CSS lacks.
var moreColors = []struct {
	name  string
	color Exact
}{
	{"rebeccapurple", Exact{0x66, 0x33, 0x99}}, // in CSS, but newer than the list in x/image
	{"amber", Exact{0xff, 0xbf, 0x00}},
	{"baby blue", Exact{0x9c, 0xcf, 0xf0}},
	{"burgundy", Exact{0x80, 0x10, 0x28}},
	{"charcoal", Exact{0x3a, 0x3f, 0x44}},
	{"cool gray", Exact{0x8c, 0x92, 0x9c}},
	{"cream", Exact{0xfa, 0xf0, 0xd2}},
	{"emerald", Exact{0x10, 0x9a, 0x62}},
	{"lilac", Exact{0xc8, 0xa2, 0xd8}},
	{"mauve", Exact{0xb0, 0x80, 0xa4}},
	{"mint", Exact{0xa8, 0xe8, 0xc4}},
	{"mustard", Exact{0xd8, 0xaa, 0x28}},
	{"navy blue", Exact{0x00, 0x00, 0x80}},
	{"ochre", Exact{0xcc, 0x88, 0x2a}},
	{"off white", Exact{0xf6, 0xf3, 0xea}},
	{"olive green", Exact{0x80, 0x80, 0x00}},
	{"peach", Exact{0xff, 0xc4, 0x9c}},
	{"rose", Exact{0xe8, 0x70, 0x8c}},
	{"rust", Exact{0xb0, 0x48, 0x18}},
	{"sage", Exact{0x9c, 0xae, 0x88}},
	{"sand", Exact{0xd8, 0xc0, 0x90}},
	{"scarlet", Exact{0xf0, 0x24, 0x10}},
	{"sepia", Exact{0x8a, 0x66, 0x42}},
	{"taupe", Exact{0x90, 0x80, 0x72}},
	{"terracotta", Exact{0xc8, 0x66, 0x48}},
	{"warm gray", Exact{0x98, 0x90, 0x86}},
}

// entry is a phrase that the language knows.
type entry struct {
	text    string
	meaning any
	offered bool
}

// entries are in order of preference, for suggestions and completion.
var entries = sync.OnceValue(func() []entry {
	var all []entry
	basics := map[string]Basic{}
	for name := range colorspace.Name(colorspace.NameCount) {
		all = append(all, entry{name.String(), Basic{Name: name}, true})
		for tone := Plain; tone <= Vivid; tone++ {
			basics[tone.String()+name.String()] = Basic{name, tone}
		}
	}
	for _, phrase := range phrases {
		for i, text := range strings.Split(phrase.texts, "|") {
			all = append(all, entry{text, phrase.meaning, i == 0})
		}
	}
	for _, name := range colornames.Names {
		c := colornames.Map[name]
		switch basic, isBasic := basics[name]; {
		case strings.Contains(name, "grey"), isBasic && basic.Tone == Plain:
		case isBasic && name != "darkgray":
			all = append(all, entry{name, basic, true})
		default:
			all = append(all, entry{name, Exact{c.R, c.G, c.B}, true})
		}
	}
	for _, more := range moreColors {
		all = append(all, entry{more.name, more.color, true})
	}
	return all
})

// meanings is keyed by a phrase without its spaces.
var meanings = sync.OnceValue(func() map[string]any {
	byKey := make(map[string]any, len(entries()))
	for _, e := range entries() {
		byKey[strings.ReplaceAll(e.text, " ", "")] = e.meaning
	}
	return byKey
})

var pointNames = sync.OnceValue(func() map[Exact]string {
	names := map[Exact]string{}
	for _, e := range slices.Backward(entries()) {
		if point, ok := e.meaning.(Exact); ok {
			names[point] = e.text
		}
	}
	return names
})

// Word is a word or phrase of the language.
type Word struct {
	Text string `json:"text"`
	// Kind is color, tone, mood, amount or place.
	Kind string `json:"kind"`
	// Hex shows a color, and is empty for other kinds.
	Hex string `json:"hex,omitempty"`
}

// Vocabulary lists what to offer for completion, the most useful first. It leaves out synonyms.
func Vocabulary() []Word {
	var words []Word
	for _, e := range entries() {
		word := Word{Text: e.text}
		switch meaning := e.meaning.(type) {
		case Basic:
			word.Kind, word.Hex = "color", meaning.RGB().Hex()
		case Exact:
			word.Kind, word.Hex = "color", colorspace.RGB(meaning).Hex()
		case modifier:
			word.Kind = "tone"
			if e.text == Pastel.String() {
				word.Kind = "mood"
			}
		case Mood:
			word.Kind = "mood"
		case Amount:
			word.Kind = "amount"
		case direction:
			if meaning != half {
				word.Kind = "place"
			}
		}
		if e.offered && word.Kind != "" {
			words = append(words, word)
		}
	}
	return words
}

// nearest returns the known phrase that is most like a word, or "" if none is like it at all.
func nearest(word string) string {
	letters := func(text string) []rune { return slices.Sorted(slices.Values([]rune(text))) }
	best, least := "", 2*max(len(word), 4)
	for _, e := range entries() {
		cost := 2 * levenshtein.ComputeDistance(word, e.text)
		_, isJoint := e.meaning.(joint)
		switch {
		case cost == 4 && slices.Equal(letters(word), letters(e.text)):
			cost = 1 // two letters swapped, the commonest slip
		case len(word) > 2 && strings.HasPrefix(e.text, word):
			cost = min(cost, 3)
		case isJoint && cost > 2, cost >= 2*len(letters(e.text)):
			continue
		}
		if cost < least {
			best, least = e.text, cost
		}
	}
	return best
}
