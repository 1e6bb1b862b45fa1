package huedex

import (
	"cmp"
	"context"

	"github.com/huedex/huedex/internal/search"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/picture"
)

// Swatch is one color of a palette, with its name and its share.
type Swatch = color.Swatch

// PictureColors is a picture's palette, its main color and its backdrop.
type PictureColors = color.Colors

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
	// Colors is the most that it has; 0 means DefaultPictureColors. One picture has up to 16.
	Colors int
	// Background is how much of a plain backdrop counts among them.
	Background Background
}

func (o PaletteOptions) of(descriptor []byte) PictureColors {
	return color.ColorsOf(descriptor, cmp.Or(o.Colors, DefaultPictureColors), o.Background)
}

// PaletteOf returns a picture's main colors, largest share first. It needs no index.
func PaletteOf(p *picture.Picture, options PaletteOptions) []Swatch {
	return ColorsOf(p, options).Palette
}

// ColorsOf is [PaletteOf] with the picture's main color and its backdrop.
func ColorsOf(p *picture.Picture, options PaletteOptions) PictureColors {
	m, _ := builtInMethods.Known(color.Definition.Name)
	return options.of(method.Descriptor(m, p))
}

// PaletteOf returns a picture's main colors. For an indexed one, even if it is offline,
// nothing is decoded.
func (ix *Index) PaletteOf(ctx context.Context, source Source, options PaletteOptions) ([]Swatch, error) {
	colors, err := ix.ColorsOf(ctx, source, options)
	return colors.Palette, err
}

// ColorsOf is [Index.PaletteOf] with the picture's main color and its backdrop.
func (ix *Index) ColorsOf(ctx context.Context, source Source, options PaletteOptions) (PictureColors, error) {
	return search.Read(ctx, ix.reader, func(s *search.Snapshot) (PictureColors, error) {
		_, descriptor, err := s.Describe(ctx, s.BuiltIn(color.Definition), source.named)
		if err != nil {
			return PictureColors{}, err
		}
		return options.of(descriptor), nil
	})
}

// Palette returns up to a number of main colors of all the pictures that pass a
// query's filter and minimum score; 0 means DefaultCollectionColors. The zero
// query is the whole index.
func (ix *Index) Palette(ctx context.Context, q Query, colors int) ([]Swatch, error) {
	return search.Run(ctx, ix.reader, q.internal(), func(plan *search.Plan) ([]Swatch, error) {
		return plan.Pictures().Palette(cmp.Or(colors, DefaultCollectionColors))
	})
}

// PaletteAmong returns the main colors of some pictures taken together, indexed
// or not. The default is DefaultCollectionColors.
func (ix *Index) PaletteAmong(ctx context.Context, pictures []Source, options PaletteOptions) ([]Swatch, error) {
	return search.Read(ctx, ix.reader, func(s *search.Snapshot) ([]Swatch, error) {
		given, err := s.Among(ctx, unwrapSources(pictures), options.Background)
		if err != nil {
			return nil, err
		}
		return given.Palette(cmp.Or(options.Colors, DefaultCollectionColors))
	})
}
