package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Tally asks [Searcher.Counts] for the values of one tag.
type Tally struct {
	// Keys are the spellings of the tag's name.
	Keys []string
	// WithIDs asks which pictures have each value, and not only how many.
	WithIDs bool
	// Visit gets each value that a selected picture has, in the order of [CompareValues].
	Visit func(Posting)
}

// Posting is a value, exactly as it is spelled, with the pictures that have it.
type Posting struct {
	Value    Value
	Pictures int
	// IDs are in no set order. They are valid during a visit, which may overwrite them.
	IDs []ID
}

// CompareValues puts numbers first, by size, and otherwise goes by the bytes of the text.
func CompareValues(a, b Value) int {
	rank := func(v Value) (kind int, number float64) {
		if !v.IsNumber {
			return 2, 0
		}
		if number, ok := v.Number(); ok {
			return 0, number
		}
		return 1, 0
	}
	kindA, numberA := rank(a)
	kindB, numberB := rank(b)
	return cmp.Or(kindA-kindB, cmp.Compare(numberA, numberB), strings.Compare(a.Text, b.Text))
}

// Postings answers a [Tally] in memory, from pictures that come in any order.
type Postings map[Value]Posting

// Add takes in a number of pictures that all have the same values. Their ids may be left out.
func (p Postings) Add(values []Value, pictures int, ids ...ID) {
	for i, value := range values {
		if slices.Index(values, value) == i {
			p[value] = Posting{value, p[value].Pictures + pictures, append(p[value].IDs, ids...)}
		}
	}
}

// Each visits the values in order.
func (p Postings) Each(visit func(Posting)) {
	for _, value := range slices.SortedFunc(maps.Keys(p), CompareValues) {
		visit(p[value])
	}
}
