package huedex

import (
	"context"

	"github.com/huedex/huedex/internal/search"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/tag"
)

// CountOptions says what to count besides the pictures.
type CountOptions struct {
	// Tags are the names whose values to count.
	Tags []string
	// Values is the most values to list for each name; 0 means all.
	Values int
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

// ValueCount is the number of Pictures that have a tag's Value.
type ValueCount = tag.Count

// ColorCount is the number of pictures that have a color, and of those that have mostly that color.
type ColorCount = color.Count

// Count counts the pictures that pass a query's filter and minimum score.
// The zero query is the whole index.
func (ix *Index) Count(ctx context.Context, q Query, options CountOptions) (Counts, error) {
	return search.Run(ctx, ix.reader, q.internal(), func(plan *search.Plan) (Counts, error) {
		counts, err := plan.Pictures().Count(search.CountOptions(options))
		return Counts(counts), err
	})
}

// CountAmong is [Index.Count] over some pictures, indexed or not.
func (ix *Index) CountAmong(
	ctx context.Context, pictures []Source, options CountOptions, background Background,
) (Counts, error) {
	return search.Read(ctx, ix.reader, func(s *search.Snapshot) (Counts, error) {
		given, err := s.Among(ctx, unwrapSources(pictures), background)
		if err != nil {
			return Counts{}, err
		}
		counts, err := given.Count(search.CountOptions(options))
		return Counts(counts), err
	})
}
