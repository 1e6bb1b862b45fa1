package api

import (
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/query"
	"github.com/huedex/huedex/swatch"
)

// ColorNames lists the user's own color names.
type ColorNames struct {
	Names []ColorName `json:"names"`
}

// ColorName is one of the user's own color names.
type ColorName struct {
	Name string `json:"name" example:"brand red"`
	Hex  string `json:"hex" example:"#e4002b"`
	Text string `json:"text" doc:"What to type for it: the name, with my: before it if the language has that word."`
}

// NewColorNames converts color names.
func NewColorNames(names []query.Named) ColorNames {
	prepared := query.NewNames(names)
	return ColorNames{lists.Map(names, func(name query.Named) ColorName {
		return ColorName{Name: name.Name, Hex: name.Color.String(), Text: prepared.Text(name)}
	})}
}

// ImportedNames says what a file of color names had.
type ImportedNames struct {
	ColorNames
	Skipped []string `json:"skipped" doc:"The entries that were left out, and why."`
	Inks    int      `json:"inks" doc:"How many were in CMYK, which is converted with no printer's profile."`
}

// NewImportedNames converts a file's list.
func NewImportedNames(list swatch.List) ImportedNames {
	return ImportedNames{NewColorNames(list.Names), append([]string{}, list.Skipped...), list.Inks}
}
