package huedex

import (
	"cmp"
	"context"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/picture"
)

// Swatch is one color of a palette, with its name and its share.
type Swatch = color.Swatch

// Background says how much of a plain backdrop counts among a picture's colors.
type Background = method.Background

// None of a backdrop counts, all of it, or the areas of its color that the subject encloses.
const (
	IgnoreBackground = method.IgnoreBackground
	KeepBackground   = method.KeepBackground
	KeepInterior     = method.KeepInterior
)

// The number of colors in a palette, unless another is asked for.
const (
	DefaultPictureColors    = 5
	DefaultCollectionColors = 10
)

// PaletteOptions says what a picture's palette has.
type PaletteOptions struct {
	// Colors is the most that it has; 0 means DefaultPictureColors.
	Colors int
	// Background is how much of a plain backdrop counts among them.
	Background Background
}

func (o PaletteOptions) of(descriptor []byte) []Swatch {
	return color.Palette(descriptor, cmp.Or(o.Colors, DefaultPictureColors), o.Background)
}

func colorMethod() method.Configured { return mustMethod(color.Definition.Name) }

// PaletteOf returns a picture's main colors, largest share first. It needs no index.
func PaletteOf(p *picture.Picture, options PaletteOptions) []Swatch {
	return options.of(method.Descriptor(colorMethod(), p))
}

// PaletteOf returns a picture's main colors. For an indexed one, even if it is offline, nothing is decoded.
func (ix *Index) PaletteOf(ctx context.Context, source Source, options PaletteOptions) ([]Swatch, error) {
	return inSnapshot(ctx, ix, func(s snapshot) ([]Swatch, error) {
		_, descriptor, err := s.describe(ctx, ix.decoder, colorMethod(), source)
		if err != nil {
			return nil, err
		}
		return options.of(descriptor), nil
	})
}

// Palette returns up to a number of main colors of all the pictures that pass a
// query's filter and minimum score; 0 means DefaultCollectionColors. The zero
// query is the whole index.
func (ix *Index) Palette(ctx context.Context, q Query, colors int) ([]Swatch, error) {
	return withSelection(ctx, ix, q, func(s snapshot, selected selection) ([]Swatch, error) {
		collection := color.NewCollection(q.Background)
		if err := s.eachPalette(selected, collection.Add); err != nil {
			return nil, err
		}
		return collection.Palette(cmp.Or(colors, DefaultCollectionColors)), nil
	})
}

// eachPalette visits the color descriptor of each selected picture.
func (s snapshot) eachPalette(selected selection, visit func(descriptor []byte)) error {
	column, err := s.column(colorMethod())
	if err != nil {
		return err
	}
	return s.Rows(selected.Selection, column, func(_ store.ID, descriptors [][]byte) error {
		visit(descriptors[0])
		return nil
	})
}
