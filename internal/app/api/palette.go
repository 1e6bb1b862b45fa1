package api

import "github.com/huedex/huedex"

// Backgrounds has the values of the option background.
var Backgrounds = map[string]huedex.Background{"ignore": huedex.IgnoreBackground, "keep": huedex.KeepBackground, "interior": huedex.KeepInterior}

// Palette is the main colors of a picture or a collection.
type Palette struct {
	Colors []Swatch `json:"colors" doc:"Largest share first."`
}

// Swatch is one color of a palette.
type Swatch struct {
	Hex   string  `json:"hex" example:"#0f766e"`
	Name  string  `json:"name" example:"teal"`
	Basic string  `json:"basic" example:"green" doc:"The basic name that it falls under, one of 11."`
	Share float64 `json:"share" minimum:"0" maximum:"1"`
}

// NewPalette converts a palette.
func NewPalette(swatches []huedex.Swatch) Palette { return Palette{Map(swatches, newSwatch)} }

func newSwatch(swatch huedex.Swatch) Swatch {
	return Swatch{Hex: swatch.Color.Hex(), Name: swatch.Name, Basic: swatch.Basic.String(), Share: swatch.Share}
}
