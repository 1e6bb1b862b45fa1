package query

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/huedex/huedex/colorspace"
)

// Word is a word or phrase of the language.
type Word struct {
	Text string `json:"text"`
	// Kind is color, tone, mood, amount or place. Palettes and schemes count as moods.
	Kind string `json:"kind"`
	// Hex shows a color, and is empty for other kinds.
	Hex string `json:"hex,omitempty"`
}

// Vocabulary lists what to offer for completion, the most useful first. It leaves out synonyms.
func Vocabulary() []Word { return Context{}.Vocabulary() }

// Vocabulary is the function of that name with the user's names, which follow the basic ones.
func (c Context) Vocabulary() []Word {
	var words []Word
	for _, e := range slices.Concat(core().entries, rare().entries) {
		// An entry that an earlier one hides is not offered.
		if found := findEnglish(spelling(e.text)); e.offered && found != nil && *found == e {
			if w := wordOf(e.text, e.token()); w.Kind != "" {
				words = append(words, w)
			}
		}
	}
	var own []Word
	if c.Names != nil {
		for _, name := range c.Names.all {
			own = append(own, Word{c.Names.Text(name), "color", name.Color.String()})
		}
	}
	return slices.Insert(words, colorspace.NameCount, own...)
}

func wordOf(text string, t token) Word {
	w := Word{Text: text}
	switch typical, isOne := Typical(t.color()); {
	case isOne:
		w.Kind, w.Hex = "color", typical.Hex()
	case is[Color](t) || text == Pastel.String():
		w.Kind = "mood"
	case is[adjective](t) && t.meaning.(adjective).modifier != unchanged:
		w.Kind = "tone"
	case is[Amount](t):
		w.Kind = "amount"
	case is[direction](t) && t.meaning != half:
		w.Kind = "place"
	}
	return w
}

// nearest returns the known word that an unknown one is very likely a slip for, or "".
func (r *reader) nearest(unknown string) string {
	typed := spelling(unknown)
	if listed(hexWords, typed) {
		return "#" + typed
	}
	var known []string
	if r.Names != nil {
		for _, name := range r.Names.all {
			known = append(known, strings.ToLower(name.Name))
		}
	}
	common := len(known) + colorspace.NameCount
	for _, d := range []*dictionary{core(), rare()} {
		for _, e := range d.entries {
			if _, isJoint := e.meaning.(joint); !isJoint {
				known = append(known, e.text)
			}
		}
	}
	best, fewest := "", 3
	for i, text := range known {
		// A slip in the first letter is rare.
		if text[0] != unknown[0] {
			continue
		}
		count := slips(typed, spelling(text))
		// Among so many words, one is near almost any short one, so those are only tried on the first few.
		allowed := 0
		switch {
		case len(typed) >= 8:
			allowed = 2
		case len(typed) >= 6, len(typed) >= 4 && i < common, isOnlyMissingOrSwapped(typed, text):
			allowed = 1
		}
		if count <= allowed && count < fewest {
			best, fewest = text, count
		}
	}
	return best
}

// isOnlyMissingOrSwapped reports "botom" and "taepu": words with the same letters, but for doubles or an e.
func isOnlyMissingOrSwapped(typed, known string) bool {
	distinct := func(text string) []rune { return slices.Compact(sortedLetters(text)) }
	return known == typed+"e" || slices.Equal(distinct(typed), distinct(known))
}

func sortedLetters(text string) []rune { return slices.Sorted(slices.Values([]rune(text))) }

// slips counts the typing slips between two words. Two swapped letters are one slip.
func slips(typed, known string) int {
	const many = 3
	if max(len(typed)-len(known), len(known)-len(typed)) >= many {
		return many
	}
	count := levenshtein.ComputeDistance(typed, known)
	if count == 2 && slices.Equal(sortedLetters(typed), sortedLetters(known)) {
		return 1
	}
	return count
}
