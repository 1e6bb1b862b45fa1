package api

import (
	"context"
	"fmt"
	"reflect"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/picture"
)

// Subject is what a palette or a count is taken from: some pictures, or else all that pass a query.
type Subject struct {
	Pictures []huedex.Source
	// Query may have nothing but its Background when there are Pictures.
	Query huedex.Query
}

func (s Subject) check() error {
	rest := s.Query
	rest.Background = huedex.IgnoreBackground
	if len(s.Pictures) > 0 && Narrows(rest.Filter) {
		return fmt.Errorf("%w: give either pictures or a filter, not both", huedex.ErrInvalid)
	}
	rest.Filter = huedex.Filter{}
	if len(s.Pictures) > 0 && !reflect.ValueOf(rest).IsZero() {
		return fmt.Errorf("%w: give either pictures or a query, not both", huedex.ErrInvalid)
	}
	return nil
}

// Narrows reports whether a filter has any condition.
func Narrows(filter huedex.Filter) bool {
	filter.LiteralFolders = false
	return !reflect.ValueOf(filter).IsZero()
}

// Palette returns up to a number of the subject's colors; 0 is the library's default.
// Only one picture has a main color and a backdrop. For one that is a file or bytes,
// the index may be nil, and the decoder then reads it.
func (s Subject) Palette(
	ctx context.Context, ix *huedex.Index, decoder *picture.Decoder, colors int,
) (result huedex.PictureColors, err error) {
	if err := s.check(); err != nil {
		return result, err
	}
	options := huedex.PaletteOptions{Colors: colors, Background: s.Query.Background}
	switch {
	case len(s.Pictures) == 0:
		result.Palette, err = ix.Palette(ctx, s.Query, colors)
		return result, err
	case len(s.Pictures) > 1:
		result.Palette, err = ix.PaletteAmong(ctx, s.Pictures, options)
		return result, err
	case ix != nil:
		return ix.ColorsOf(ctx, s.Pictures[0], options)
	}
	p, err := s.Pictures[0].Decode(ctx, decoder, picture.WorkingSide)
	if err != nil {
		return result, err
	}
	return huedex.ColorsOf(p, options), nil
}

// Count counts the subject's pictures.
func (s Subject) Count(ctx context.Context, ix *huedex.Index, options huedex.CountOptions) (huedex.Counts, error) {
	if err := s.check(); err != nil {
		return huedex.Counts{}, err
	}
	if len(s.Pictures) == 0 {
		return ix.Count(ctx, s.Query, options)
	}
	return ix.CountAmong(ctx, s.Pictures, options, s.Query.Background)
}

// Backgrounds has the values of the option background.
var Backgrounds = map[string]huedex.Background{
	"ignore": huedex.IgnoreBackground, "keep": huedex.KeepBackground, "interior": huedex.KeepInterior,
}

// Palette is the main colors of a picture or a collection.
type Palette struct {
	Colors   []Swatch    `json:"colors" doc:"Largest share first."`
	Main     *NamedColor `json:"main" doc:"What a shop would call the thing in the picture. Null for several pictures."`
	Backdrop *Surround   `json:"backdrop" doc:"What surrounds the subject, or null. Null for several pictures."`
	Frame    *Surround   `json:"frame,omitempty" doc:"A border around the backdrop, such as a scanner's edge."`
}

// NamedColor is a picture's main color.
type NamedColor struct {
	_     struct{} `nullable:"true"`
	Hex   string   `json:"hex" example:"#1b2450"`
	Name  string   `json:"name" example:"navy"`
	Basic string   `json:"basic" example:"blue" doc:"The basic name, which filters know as file.color."`
}

// Surround is a backdrop or a frame.
type Surround struct {
	_     struct{} `nullable:"true"`
	Hex   string   `json:"hex" example:"#ffffff"`
	Name  string   `json:"name" example:"white"`
	Share float64  `json:"share" minimum:"0" maximum:"1" doc:"Of the whole picture."`
}

// Swatch is one color of a palette.
type Swatch struct {
	Hex   string  `json:"hex" example:"#0f766e"`
	Name  string  `json:"name" example:"teal"`
	Basic string  `json:"basic" example:"green" doc:"The basic name that it falls under, one of 11."`
	Share float64 `json:"share" minimum:"0" maximum:"1"`
}

// NewPalette converts a palette.
func NewPalette(colors huedex.PictureColors) Palette {
	palette := Palette{
		Colors:   lists.Map(colors.Palette, newSwatch),
		Backdrop: newSurround(colors.Backdrop),
		Frame:    newSurround(colors.Frame),
	}
	if main := colors.Main; main != nil {
		palette.Main = &NamedColor{Hex: main.Color.Hex(), Name: main.Name, Basic: main.Basic.String()}
	}
	return palette
}

func newSurround(swatch *huedex.Swatch) *Surround {
	if swatch == nil {
		return nil
	}
	return &Surround{Hex: swatch.Color.Hex(), Name: swatch.Name, Share: swatch.Share}
}

func newSwatch(swatch huedex.Swatch) Swatch {
	return Swatch{Hex: swatch.Color.Hex(), Name: swatch.Name, Basic: swatch.Basic.String(), Share: swatch.Share}
}

// Counts says how many pictures there are, and how many have each tag value and color.
type Counts struct {
	Pictures int                     `json:"pictures"`
	Tags     map[string][]ValueCount `json:"tags" doc:"Each name's values, the most frequent first."`
	Colors   []ColorCount            `json:"colors"`
}

// ValueCount is the number of pictures that have a tag's value.
type ValueCount struct {
	Value    any `json:"value"`
	Pictures int `json:"pictures"`
}

// ColorCount is the number of pictures that have a color.
type ColorCount struct {
	Color    string `json:"color" example:"red"`
	Pictures int    `json:"pictures" doc:"Those of which it covers at least 5%."`
	Mostly   int    `json:"mostly" doc:"Those of which it covers at least 60%."`
	Main     int    `json:"main" doc:"Those whose main color it is."`
}

// NewCounts converts counts.
func NewCounts(counts huedex.Counts) Counts {
	converted := Counts{Pictures: counts.Pictures, Tags: map[string][]ValueCount{}}
	for name, all := range counts.Tags {
		converted.Tags[name] = lists.Map(all, func(count huedex.ValueCount) ValueCount {
			return ValueCount{NewValue(count.Value), count.Pictures}
		})
	}
	converted.Colors = lists.Map(counts.Colors, func(count huedex.ColorCount) ColorCount {
		return ColorCount{count.Color.String(), count.Pictures, count.Mostly, count.Main}
	})
	return converted
}

// TagNames lists the names that pictures have tags under.
type TagNames struct {
	Names []string `json:"names"`
}
