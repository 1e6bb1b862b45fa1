package huedex

import (
	"cmp"
	"context"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method/color"
)

// PaletteAmong returns the main colors of some pictures taken together, indexed
// or not. The default is DefaultCollectionColors.
func (ix *Index) PaletteAmong(ctx context.Context, pictures []Source, options PaletteOptions) ([]Swatch, error) {
	return inSnapshot(ctx, ix, func(s snapshot) ([]Swatch, error) {
		collection := color.NewCollection(options.Background)
		for _, source := range pictures {
			_, descriptor, err := s.describe(ctx, ix.decoder, colorMethod(), source)
			if err != nil {
				return nil, err
			}
			collection.Add(descriptor)
		}
		return collection.Palette(cmp.Or(options.Colors, DefaultCollectionColors)), nil
	})
}

// CountAmong is [Index.Count] over some pictures, indexed or not.
func (ix *Index) CountAmong(ctx context.Context, pictures []Source, options CountOptions, background Background) (Counts, error) {
	colors, err := options.colors()
	if err != nil {
		return Counts{}, err
	}
	return inSnapshot(ctx, ix, func(s snapshot) (Counts, error) {
		counter, indexed := color.NewCounter(background, colors...), store.IDs{}
		for _, source := range pictures {
			id, descriptor, err := s.describe(ctx, ix.decoder, colorMethod(), source)
			if err != nil {
				return Counts{}, err
			}
			if counter.Add(descriptor); id != 0 {
				indexed = append(indexed, id)
			}
		}
		counts, err := s.countTags(store.Selection{Filter: indexed}, options.Tags)
		if counts.Pictures = len(pictures); len(colors) > 0 || options.BasicColors {
			counts.Colors = counter.Counts()
		}
		return counts, err
	})
}
