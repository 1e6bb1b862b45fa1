package search

import (
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/search/where"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/query"
	"github.com/huedex/huedex/tag"
)

// CountOptions has the fields of huedex.CountOptions, which documents them.
type CountOptions struct {
	Tags        []string
	Values      int
	Colors      string
	BasicColors bool
}

// Counts has the fields of huedex.Counts, which documents them.
type Counts struct {
	Pictures int
	Tags     map[string][]tag.Count
	Colors   []color.Count
}

// Count counts the pictures, and those that have each tag value and color.
func (p Pictures) Count(options CountOptions) (Counts, error) {
	if options.Values < 0 {
		return Counts{}, store.Invalidf("the number of values cannot be %d", options.Values)
	}
	colors, err := p.snapshot.parsePlainColors(options.Colors)
	if err != nil {
		return Counts{}, err
	}
	for _, name := range options.Tags {
		if tag.IsProperty(name) && !slices.Contains(where.StoredProperties, name) {
			countable := strings.Join(where.StoredProperties, ", ")
			return Counts{}, store.Invalidf("%q cannot be counted; use a tag, or %s", name, countable)
		}
	}
	if len(p.indexed.Terms) > 0 {
		// Counting takes several passes, and only this one has to score.
		if p.indexed, err = p.snapshot.settle(p.indexed); err != nil {
			return Counts{}, err
		}
	}
	var grouped *groups
	if p.grouping != nil {
		if grouped, err = p.grouping.groupsIn(p.indexed); err != nil {
			return Counts{}, err
		}
	}
	counts, err := p.countTags(options, grouped)
	if err == nil && (len(colors) > 0 || options.BasicColors) {
		counts.Colors, err = p.countColors(color.NewCounter(p.background, colors...), grouped)
	}
	return counts, err
}

// settle returns a selection of the same pictures that names them by id.
func (s *Snapshot) settle(selection store.Selection) (store.Selection, error) {
	ids := store.IDs{}
	err := s.Rows(selection, nil, func(id store.ID, _ [][]byte) error {
		ids = append(ids, id)
		return nil
	})
	slices.Sort(ids)
	return store.Selection{Filter: ids}, err
}

// countTags counts the pictures and their tags' values. If grouped is not nil, each group counts as one.
func (p Pictures) countTags(options CountOptions, grouped *groups) (Counts, error) {
	spellings, err := p.snapshot.spellings(options.Tags)
	if err != nil {
		return Counts{}, err
	}
	var counters []*valueCounter
	var tallies, again []store.Tally
	for _, keys := range spellings {
		counter := &valueCounter{keys: keys, most: options.Values, groups: grouped}
		counters = append(counters, counter)
		tallies = append(tallies, counter.firstPass())
	}
	pictures, err := p.snapshot.Counts(p.indexed, tallies...)
	for _, counter := range counters {
		if counter.needsSecondPass() {
			again = append(again, counter.secondPass())
		}
	}
	if err == nil && len(again) > 0 {
		_, err = p.snapshot.Counts(p.indexed, again...)
	}
	if err != nil {
		return Counts{}, err
	}
	if grouped != nil {
		pictures -= grouped.followers
	}
	counts := Counts{Pictures: max(pictures, len(p.given)), Tags: map[string][]tag.Count{}}
	for i, name := range options.Tags {
		counts.Tags[name] = counters[i].result()
	}
	return counts, nil
}

func (p Pictures) countColors(counter *color.Counter, grouped *groups) ([]color.Count, error) {
	err := p.eachColor(func(id store.ID, descriptor []byte) {
		if grouped == nil {
			counter.Add(descriptor)
		} else {
			counter.AddMember(int(grouped.numberOf(id)), descriptor)
		}
	})
	return counter.Counts(), err
}

func (s *Snapshot) parsePlainColors(text string) ([]query.Color, error) {
	if text == "" {
		return nil, nil
	}
	names, err := s.Names()
	if err != nil {
		return nil, err
	}
	parsed, err := query.Context{Names: names}.Parse(text)
	if err != nil {
		return nil, store.Mark(store.ErrInvalid, err)
	}
	if len(parsed.Words) > 0 {
		return nil, store.Invalidf("only plain colors can be counted, and no words")
	}
	var colors []query.Color
	for _, part := range parsed.Parts {
		_, isScheme := part.Color.(query.Scheme)
		if part != (query.Part{Color: part.Color}) || isScheme || part.Color == (query.CopySpace{}) {
			return nil, store.Invalidf("only plain colors can be counted, not %q", part)
		}
		colors = append(colors, part.Color)
	}
	return colors, nil
}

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
