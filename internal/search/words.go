package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/query"
)

// Parse reads a query's text with the index's own color names, and the words of the pictures in view.
func (s *Snapshot) Parse(text string) (*query.Query, error) {
	names, err := s.Names()
	if err != nil {
		return nil, err
	}
	var failure error
	known := map[string]bool{}
	hasWord := func(word string) bool {
		if _, asked := known[word]; !asked && failure == nil {
			var some []store.Record
			some, failure = s.List(store.Listing{Filter: s.hasWord(word), Limit: 1})
			known[word] = len(some) > 0
		}
		return known[word]
	}
	parsed, err := query.Context{Names: names, HasWord: hasWord}.Parse(text)
	return parsed, cmp.Or(failure, store.Mark(store.ErrInvalid, err))
}

// wordFilter puts a query's filter in the store's terms.
func (s *Snapshot) wordFilter(f query.WordFilter) store.Filter {
	var either store.Or
	for _, phrase := range f.AnyOf {
		var all store.And
		for word := range strings.FieldsSeq(phrase) {
			all = append(all, s.hasWord(word))
		}
		either = append(either, all)
	}
	if f.Excluded {
		return store.Not{Filter: either}
	}
	return either
}

// hasWord passes the pictures that have a word as it was typed, such as "Dresses", "men's" or "t-shirt".
func (s *Snapshot) hasWord(typed string) store.Filter {
	typed = strings.TrimSuffix(strings.TrimSuffix(typed, "'s"), "’s")
	words := store.SplitWords(typed)
	anyOf := func(words ...string) store.Filter {
		return store.HasWord{AnyOf: strings.Join(words, " "), InPaths: !s.HidesPaths}
	}
	if len(words) == 0 {
		return store.Or{}
	}
	last := len(words) - 1
	apart := store.And{anyOf(inflections(words[last])...)}
	if last == 0 {
		return apart[0]
	}
	for _, word := range words[:last] {
		apart = append(apart, anyOf(word))
	}
	return store.Or{apart, anyOf(inflections(strings.Join(words, ""))...)}
}

// irregular lists the words that mean the same but for number, where no rule says so.
var irregular = [...]string{
	"man men mens", "woman women womens", "child children childrens", "person people",
	"foot feet", "tooth teeth", "goose geese", "mouse mice", "ox oxen", "cactus cacti", "fungus fungi",
}

// pluralEndings pairs the end of an English singular with that of its plural. Some of the words that
// they make do not exist, which does no harm.
var pluralEndings = [...][2]string{
	{"", "s"}, {"s", "ses"}, {"x", "xes"}, {"z", "zes"}, {"ch", "ches"}, {"sh", "shes"}, {"o", "oes"},
	{"y", "ies"}, {"lf", "lves"}, {"rf", "rves"}, {"af", "aves"}, {"ife", "ives"},
}

// inflections returns a word in the singular and in the plural.
func inflections(word string) []string {
	for _, forms := range irregular {
		if forms := strings.Fields(forms); slices.Contains(forms, word) {
			return forms
		}
	}
	const shortest = 3
	forms := []string{word}
	if len(word) < shortest || word[len(word)-1] < 'a' || word[len(word)-1] > 'z' {
		return forms
	}
	for _, ending := range pluralEndings {
		if stem, ok := strings.CutSuffix(word, ending[0]); ok {
			forms = append(forms, stem+ending[1])
		}
		stem, ok := strings.CutSuffix(word, ending[1])
		if singular := stem + ending[0]; ok && len(singular) >= shortest && !strings.HasSuffix(word, "ss") {
			forms = append(forms, singular)
		}
	}
	return forms
}
