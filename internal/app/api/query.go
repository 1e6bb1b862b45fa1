package api

import (
	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/query"
)

// Query is how a query's text is understood.
type Query struct {
	Text  string      `json:"text" doc:"The query as huedex writes it."`
	Parts []QueryPart `json:"parts"`
}

// QueryPart asks for one color or mood.
type QueryPart struct {
	Text   string  `json:"text" example:"teal 60% on top"`
	Color  string  `json:"color" example:"teal"`
	Hex    string  `json:"hex,omitempty" doc:"Absent for a mood."`
	Amount string  `json:"amount" enum:"any,about,mostly,touch,at_least,at_most,none"`
	Share  float64 `json:"share" doc:"What about, at_least and at_most refer to."`
	Place  string  `json:"place,omitempty" example:"on top"`
}

// NewQuery converts a parsed query.
func NewQuery(parsed *query.Query) Query {
	return Query{Text: parsed.String(), Parts: Map(parsed.Parts, newQueryPart)}
}

func newQueryPart(part query.Part) QueryPart {
	amounts := [...]string{
		query.Any: "any", query.About: "about", query.Mostly: "mostly", query.Touch: "touch",
		query.AtLeast: "at_least", query.AtMost: "at_most", query.None: "none",
	}
	converted := QueryPart{
		Text: part.String(), Color: part.Color.String(), Amount: amounts[part.Amount], Share: part.Share,
	}
	switch color := part.Color.(type) {
	case query.Basic:
		converted.Hex = color.RGB().Hex()
	case query.Exact:
		converted.Hex = colorspace.RGB(color).Hex()
	}
	if part.Place != (query.Place{}) {
		converted.Place = part.Place.String()
	}
	return converted
}
