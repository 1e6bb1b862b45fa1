package search

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/tag"
)

// valueCounter finds a tag's most frequent values, and holds no others.
//
// A value's count is the number of hits that filtering by it would give. A store counts each spelling
// apart, while a filter takes 50 for 50.00. Where the first pass meets such values, a second one holds
// their pictures, so as to count each picture once.
type valueCounter struct {
	keys []string
	// most is the number of values to keep; 0 means all.
	most   int
	groups *groups
	counts []tag.Count
	// floor is the last of the values that were kept when others were dropped.
	floor tag.Count

	// numbers are those seen in the first pass, ascending.
	numbers []float64
	// overlapping has the [groupKey] of each value that another one's filter may pass.
	overlapping map[groupKey]bool
	// held has the pictures of those values. It is nil in the first pass.
	held map[tag.Value][]store.ID
}

func (c *valueCounter) firstPass() store.Tally {
	c.overlapping = map[groupKey]bool{}
	return store.Tally{Keys: c.keys, WithIDs: c.groups != nil, Visit: func(p store.Posting) {
		c.noteOverlaps(p.Value)
		c.add(p)
	}}
}

func (c *valueCounter) noteOverlaps(value tag.Value) {
	if number, ok := value.Number(); ok {
		if len(c.numbers) > 0 && c.numbers[len(c.numbers)-1] == number {
			c.overlapping[keyOf(value)] = true
		} else {
			c.numbers = append(c.numbers, number)
		}
		return
	}
	if normal := tag.Normalize(value.Text); normal != value.Text {
		c.overlapping[keyOf(value)] = true
		c.overlapping[keyOf(tag.Value{Text: normal})] = true
	}
	if len(c.numbers) == 0 {
		return
	}
	number, err := strconv.ParseFloat(value.Text, 64)
	if _, occurs := slices.BinarySearch(c.numbers, number); occurs && err == nil {
		c.overlapping[keyOf(value)] = true
		c.overlapping[groupKey{number: number, isNumber: true}] = true
	}
}

func (c *valueCounter) needsSecondPass() bool { return len(c.overlapping) > 0 }

func (c *valueCounter) secondPass() store.Tally {
	c.counts = nil
	c.floor = tag.Count{}
	c.held = map[tag.Value][]store.ID{}
	return store.Tally{Keys: c.keys, WithIDs: true, Visit: func(p store.Posting) {
		if c.overlapping[keyOf(p.Value)] {
			c.held[p.Value] = slices.Clone(p.IDs)
		} else {
			c.add(p)
		}
	}}
}

func (c *valueCounter) add(p store.Posting) {
	count := tag.Count{Value: p.Value, Pictures: p.Pictures}
	if c.groups != nil {
		count.Pictures = c.groups.countAmong(p.IDs)
	}
	if byFrequency(count, c.floor) > 0 {
		return
	}
	c.counts = append(c.counts, count)
	if c.most > 0 && len(c.counts) == 2*c.most {
		c.trim()
		c.floor = c.counts[c.most-1]
	}
}

func (c *valueCounter) trim() {
	slices.SortFunc(c.counts, byFrequency)
	if c.most > 0 {
		c.counts = c.counts[:min(len(c.counts), c.most)]
	}
}

func byFrequency(a, b tag.Count) int {
	if a.Pictures != b.Pictures {
		return b.Pictures - a.Pictures
	}
	return cmp.Compare(a.Value.Text, b.Value.Text)
}

// result lists the values, the most frequent first.
func (c *valueCounter) result() []tag.Count {
	var scratch store.IDSet
	passed := overlaps(c.held)
	for value, ids := range c.held {
		if others, overlaps := passed[value]; overlaps {
			ids = nil
			for _, other := range others {
				ids = append(ids, c.held[other]...)
			}
		}
		if ids = scratch.Distinct(slices.Clone(ids)); len(ids) > 0 {
			c.add(store.Posting{Value: value, Pictures: len(ids), IDs: ids})
		}
	}
	c.trim()
	return append([]tag.Count{}, c.counts...)
}

// overlaps returns, for each value whose filter passes others too, all that it passes.
// Where several have the same filter, all but one get nil, and are not to be listed.
func overlaps(found map[tag.Value][]store.ID) map[tag.Value][]tag.Value {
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
