package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/tag"
)

// A value's count is the number of hits that filtering by it would give. Stores count each spelling
// of a name and a value apart, while a filter takes client for Client, and 50 for 50.00. Where such
// spellings meet, or pictures are grouped, this file counts picture by picture instead.

// spellings returns, for each of some names, the stored names that a filter takes it for.
func (s *Snapshot) spellings(names []string) ([][]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	stored, err := s.TagNames()
	spellings := make([][]string, len(names))
	for i, name := range names {
		if tag.IsProperty(name) {
			spellings[i] = []string{strings.ToLower(name)}
		}
		for _, other := range stored {
			if tag.SameName(name, other) {
				spellings[i] = append(spellings[i], other)
			}
		}
	}
	return spellings, err
}

// DistinctTagNames lists the tags' names, with one spelling of each.
func (s *Snapshot) DistinctTagNames() ([]string, error) {
	names, err := s.TagNames()
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		folded := strings.ToLower(strings.ToUpper(tag.Normalize(name)))
		repeated := seen[folded]
		seen[folded] = true
		return repeated
	}), err
}

// tally is the counts of a selection, in pictures or else in groups.
type tally struct {
	total int
	// values has the counts for each name that was asked, the most frequent first.
	values [][]tag.Count
	// groupOf numbers the group of each picture, if they are grouped.
	groupOf map[store.ID]int
}

// countValues counts a selection, and its values for some names. The grouping may be nil.
func (s *Snapshot) countValues(selection store.Selection, names []string, g *grouping) (tally, error) {
	spellings, err := s.spellings(names)
	if err != nil {
		return tally{}, err
	}
	if g != nil || slices.ContainsFunc(spellings, func(names []string) bool { return len(names) > 1 }) {
		return s.countOneByOne(selection, spellings, g)
	}
	found, err := s.Counts(selection, slices.Concat(spellings...))
	if err != nil {
		return tally{}, err
	}
	t := tally{total: found.Pictures, values: make([][]tag.Count, len(names))}
	for i := range names {
		t.values[i] = []tag.Count{}
		for _, name := range spellings[i] {
			if len(overlaps(found.Values[name])) > 0 {
				return s.countOneByOne(selection, spellings, nil)
			}
			t.values[i] = byFrequency(found.Values[name])
		}
	}
	return t, nil
}

func (s *Snapshot) countOneByOne(selection store.Selection, spellings [][]string, g *grouping) (tally, error) {
	var t tally
	// A unit is the number of a group, or of a picture that is in none.
	unitsWith := make([]map[tag.Value][]int32, len(spellings))
	for i := range unitsWith {
		unitsWith[i] = map[tag.Value][]int32{}
	}
	keys := slices.Concat(spellings...)
	counted := len(keys)
	if g != nil {
		keys = append(keys, g.names...)
		t.groupOf = map[store.ID]int{}
	}
	units := map[groupKey]int{}
	err := s.Values(selection, keys, func(id store.ID, hash store.Hash, values [][]store.Value) {
		var key groupKey
		if g != nil {
			key = g.key(hash, values[counted:])
		}
		unit, known := units[key]
		if !known {
			unit = t.total
			t.total++
		}
		if !known && key != "" {
			units[key] = unit
		}
		if g != nil {
			t.groupOf[id] = unit
		}
		for i, names := range spellings {
			for _, list := range values[:len(names)] {
				for _, value := range list {
					unitsWith[i][value] = append(unitsWith[i][value], int32(unit))
				}
			}
			values = values[len(names):]
		}
	})
	for _, byValue := range unitsWith {
		t.values = append(t.values, byFrequency(countDistinct(byValue)))
	}
	return t, err
}

// countDistinct counts the units that pass the filter for each value, given those that have each.
func countDistinct(unitsWith map[tag.Value][]int32) map[tag.Value]int {
	counts := make(map[tag.Value]int, len(unitsWith))
	overlapping := overlaps(unitsWith)
	for value, units := range unitsWith {
		if passed, overlaps := overlapping[value]; overlaps {
			units = nil
			for _, other := range passed {
				units = append(units, unitsWith[other]...)
			}
		}
		if len(units) > 0 {
			units = slices.Clone(units)
			slices.Sort(units)
			counts[value] = len(slices.Compact(units))
		}
	}
	return counts
}

// overlaps returns, for each value whose filter passes others too, all that it passes.
// Where several have the same filter, all but one get nil, and are not to be listed.
func overlaps[T any](found map[tag.Value]T) map[tag.Value][]tag.Value {
	passed := map[tag.Value][]tag.Value{}
	equalNumbers := map[float64][]tag.Value{}
	// alike returns the values that the filter name="text" passes.
	alike := func(text string) (values []tag.Value) {
		for _, text := range slices.Compact([]string{text, tag.Normalize(text)}) {
			for _, value := range []tag.Value{{Text: text}, {Text: text, IsNumber: true}} {
				if _, occurs := found[value]; occurs {
					values = append(values, value)
				}
			}
		}
		return values
	}
	for value := range found {
		if number, ok := value.Number(); ok {
			equalNumbers[number] = append(equalNumbers[number], value)
		}
		if values := alike(value.Text); len(values) > 1 {
			passed[value] = values
		}
	}
	for _, equal := range equalNumbers {
		if len(equal) == 1 && passed[equal[0]] == nil {
			continue
		}
		// The shortest plain spelling stands for all. A filter takes one such as 1e2 for text.
		isOdd := func(v tag.Value) bool { return !tag.ParseValue(v.Text).IsNumber }
		plain := slices.DeleteFunc(slices.Clone(equal), isOdd)
		if len(plain) == 0 {
			continue
		}
		shown := slices.MinFunc(plain, func(a, b tag.Value) int {
			return cmp.Or(len(a.Text)-len(b.Text), cmp.Compare(a.Text, b.Text))
		})
		all := slices.Concat(equal, alike(shown.Text))
		for _, value := range all {
			passed[value] = nil
		}
		passed[shown] = all
	}
	return passed
}
