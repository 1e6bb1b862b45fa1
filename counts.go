package huedex

import (
	"cmp"
	"context"
	"slices"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/query"
)

// CountOptions says what to count besides the pictures.
type CountOptions struct {
	// Tags are the names whose values to count.
	Tags []string
	// Colors lists colors to count, such as "red, teal, #ffcc00".
	Colors string
	// BasicColors counts the 11 basic names, if Colors is empty.
	BasicColors bool
}

// Counts says how many pictures there are, and how many have each tag value and color.
type Counts struct {
	Pictures int
	// Tags has each name's values, the most frequent first.
	Tags map[string][]ValueCount
	// Colors are in the order asked.
	Colors []ColorCount
}

// ValueCount is the number of pictures that have a tag's value.
type ValueCount struct {
	Value    Value
	Pictures int
}

// ColorCount is the number of pictures that have a color, and of those that have mostly that color.
type ColorCount = color.Count

func (o CountOptions) colors() (colors []query.Color, _ error) {
	if o.Colors == "" {
		return nil, nil
	}
	parsed, err := query.Parse(o.Colors)
	if err != nil {
		return nil, mark(ErrInvalid, err)
	}
	for _, part := range parsed.Parts {
		if part != (query.Part{Color: part.Color}) {
			return nil, invalidf("only plain colors can be counted, not %q", part)
		}
		colors = append(colors, part.Color)
	}
	return colors, nil
}

// Count counts the pictures that pass a query's filter and minimum score. The zero query is the whole index.
func (ix *Index) Count(ctx context.Context, q Query, options CountOptions) (Counts, error) {
	colors, err := options.colors()
	if err != nil {
		return Counts{}, err
	}
	return withSelection(ctx, ix, q, func(s snapshot, selected selection) (Counts, error) {
		counts, err := s.countTags(selected.Selection, options.Tags)
		if err == nil && (len(colors) > 0 || options.BasicColors) {
			counter := color.NewCounter(q.Background, colors...)
			err = s.eachPalette(selected, counter.Add)
			counts.Colors = counter.Counts()
		}
		return counts, err
	})
}

func (s snapshot) countTags(selected store.Selection, names []string) (Counts, error) {
	found, err := s.Counts(selected, names)
	counts := Counts{Pictures: found.Pictures, Tags: map[string][]ValueCount{}}
	for _, name := range names {
		counts.Tags[name] = byFrequency(found.Values[name])
	}
	return counts, err
}

func byFrequency(pictures map[Value]int) []ValueCount {
	counts := make([]ValueCount, 0, len(pictures))
	for value, count := range pictures {
		counts = append(counts, ValueCount{value, count})
	}
	slices.SortFunc(counts, func(a, b ValueCount) int {
		return cmp.Or(b.Pictures-a.Pictures, cmp.Compare(a.Value.Text, b.Value.Text))
	})
	return counts
}
