package api

import (
	"fmt"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/query"
)

// Query is how a query's text is understood.
type Query struct {
	Text    string       `json:"text" doc:"The query as huedex writes it."`
	Reading string       `json:"reading" example:"red; with the word \"dress\"" doc:"The same, for people."`
	Parts   []QueryPart  `json:"parts"`
	Words   []QueryWords `json:"words"`
}

// QueryWords keeps the pictures that have a word in a tag or in their name.
type QueryWords struct {
	AnyOf    []string `json:"any_of"`
	Excluded bool     `json:"excluded,omitempty" doc:"It keeps the other pictures instead."`
}

// QueryPart asks for one color or mood.
type QueryPart struct {
	Text   string  `json:"text" example:"teal 60% on top"`
	Color  string  `json:"color" example:"teal"`
	Hex    string  `json:"hex,omitempty" doc:"A typical color, or one of the first alternative. A mood has none."`
	Amount string  `json:"amount" enum:"any,about,mostly,touch,at_least,at_most,none"`
	Share  float64 `json:"share" doc:"What about, at_least and at_most refer to."`
	Place  string  `json:"place,omitempty" example:"on top"`
}

// NewQuery converts a parsed query.
func NewQuery(parsed *query.Query) Query {
	return Query{
		Text: parsed.String(), Reading: parsed.Reading(), Parts: lists.Map(parsed.Parts, newQueryPart),
		Words: lists.Map(parsed.Words, func(words query.WordFilter) QueryWords { return QueryWords(words) }),
	}
}

func newQueryPart(part query.Part) QueryPart {
	amounts := [...]string{
		query.Any: "any", query.About: "about", query.Mostly: "mostly", query.Touch: "touch",
		query.AtLeast: "at_least", query.AtMost: "at_most", query.None: "none",
	}
	converted := QueryPart{
		Text: part.String(), Color: part.Color.String(), Amount: amounts[part.Amount], Share: part.Share,
	}
	if typical, ok := query.Typical(query.Alternatives(part.Color)[0]); ok {
		converted.Hex = typical.Hex()
	}
	if part.Place != (query.Place{}) {
		converted.Place = part.Place.String()
	}
	return converted
}

// CropFirst narrows the first of some pictures to a region, if one is given.
func CropFirst(pictures []huedex.Source, region string) error {
	if region == "" {
		return nil
	}
	if len(pictures) == 0 {
		return fmt.Errorf("%w: a region needs a picture", huedex.ErrInvalid)
	}
	parsed, err := huedex.ParseRectangle(region)
	pictures[0] = pictures[0].Crop(parsed)
	return err
}
