package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/search/where"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/query"
	"github.com/huedex/huedex/tag"
)

// Pictures are what a palette or a count sums up: a query's selection, or some given pictures.
type Pictures struct {
	snapshot   *Snapshot
	background method.Background
	// indexed selects those that have records.
	indexed store.Selection
	// given is the number of pictures that a caller named one by one.
	given int
	// eachColor visits the color descriptor of every picture.
	eachColor func(visit func(id store.ID, descriptor []byte)) error
	// grouping, unless nil, makes counts those of groups.
	grouping *grouping
}

// Pictures returns all that the plan selects.
func (p *Plan) Pictures() Pictures {
	eachColor := func(visit func(store.ID, []byte)) error {
		column, err := p.Column(p.colorMethod())
		if err != nil {
			return err
		}
		return p.Rows(p.Selection, []store.Column{column}, func(id store.ID, descriptors [][]byte) error {
			visit(id, descriptors[0])
			return nil
		})
	}
	return Pictures{
		snapshot: p.Snapshot, background: p.query.Background, eachColor: eachColor,
		indexed: p.Selection, grouping: p.grouping,
	}
}

// Among returns some given pictures, indexed or not.
func (s *Snapshot) Among(ctx context.Context, sources []Source, background method.Background) (Pictures, error) {
	descriptors := make([][]byte, len(sources))
	ids := store.IDs{}
	for i, source := range sources {
		id, descriptor, err := s.Describe(ctx, s.colorMethod(), source)
		if err != nil {
			return Pictures{}, err
		}
		descriptors[i] = descriptor
		if id != 0 {
			ids = append(ids, id)
		}
	}
	eachColor := func(visit func(store.ID, []byte)) error {
		for _, descriptor := range descriptors {
			visit(0, descriptor)
		}
		return nil
	}
	return Pictures{
		snapshot: s, background: background, eachColor: eachColor,
		indexed: store.Selection{Filter: ids}, given: len(sources),
	}, nil
}

// Palette returns up to a number of main colors of the pictures taken together.
func (p Pictures) Palette(colors int) ([]color.Swatch, error) {
	collection := color.NewCollection(p.background)
	if err := p.eachColor(func(_ store.ID, descriptor []byte) { collection.Add(descriptor) }); err != nil {
		return nil, err
	}
	return collection.Palette(colors), nil
}

// CountOptions has the fields of huedex.CountOptions, which documents them.
type CountOptions struct {
	Tags        []string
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
	found, err := p.snapshot.countValues(p.indexed, options.Tags, p.grouping)
	if err != nil {
		return Counts{}, err
	}
	counts := Counts{Pictures: max(found.total, p.given), Tags: map[string][]tag.Count{}}
	for i, name := range options.Tags {
		counts.Tags[name] = found.values[i]
	}
	if len(colors) > 0 || options.BasicColors {
		counts.Colors, err = p.countColors(color.NewCounter(p.background, colors...), found)
	}
	return counts, err
}

func (p Pictures) countColors(counter *color.Counter, found tally) ([]color.Count, error) {
	if p.grouping == nil {
		err := p.eachColor(func(_ store.ID, descriptor []byte) { counter.Add(descriptor) })
		return counter.Counts(), err
	}
	// A group counts once for each of the counts that any of its pictures raises.
	counts, before := counter.Counts(), counter.Counts()
	type counted struct{ contains, mostly bool }
	groups := make([]counted, found.total*len(counts))
	err := p.eachColor(func(id store.ID, descriptor []byte) {
		counter.Add(descriptor)
		after := counter.Counts()
		for i := range counts {
			group := &groups[found.groupOf[id]*len(counts)+i]
			if !group.contains && after[i].Pictures > before[i].Pictures {
				group.contains = true
				counts[i].Pictures++
			}
			if !group.mostly && after[i].Mostly > before[i].Mostly {
				group.mostly = true
				counts[i].Mostly++
			}
		}
		before = after
	})
	return counts, err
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

func byFrequency(pictures map[tag.Value]int) []tag.Count {
	counts := make([]tag.Count, 0, len(pictures))
	for value, count := range pictures {
		counts = append(counts, tag.Count{Value: value, Pictures: count})
	}
	slices.SortFunc(counts, func(a, b tag.Count) int {
		return cmp.Or(b.Pictures-a.Pictures, cmp.Compare(a.Value.Text, b.Value.Text))
	})
	return counts
}
