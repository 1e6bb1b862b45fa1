package api

import (
	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method/color"
)

// Results is one page of hits.
type Results struct {
	Hits      []Hit  `json:"hits" doc:"Best first, with ties in order of id."`
	Reading   string `json:"reading,omitempty" doc:"How the text was read, for people."`
	Method    string `json:"method,omitempty" doc:"The method that ranked the examples, or else the colors."`
	Next      string `json:"next,omitempty" doc:"Pass it as after to get the next page."`
	Uncovered int    `json:"uncovered,omitempty" doc:"Pictures left out because they lack the method's descriptor."`
}

// Hit is a picture that was found.
type Hit struct {
	Picture
	Measure
	Others  int      `json:"others,omitempty" doc:"With group_by, how many more pictures of this group match."`
	Palette []Swatch `json:"palette,omitempty"`
	Why     []Reason `json:"why,omitempty"`
}

// Reason says how a hit answers one part of the query.
type Reason struct {
	Part   string   `json:"part" example:"blue on top"`
	Score  float64  `json:"score" minimum:"0" maximum:"1"`
	Colors []Answer `json:"colors" doc:"The picture's colors that answer this part."`
}

// Answer is one of a picture's colors, and where it lies.
type Answer struct {
	Swatch
	Place string `json:"place" example:"at the top left"`
	// Difference is a pointer, since an exact match has a difference of 0.
	Difference *float64 `json:"difference,omitempty" doc:"The CIEDE2000 from the color of a part with within."`
}

func newReason(reason huedex.Reason) Reason {
	answers := lists.Map(reason.Answers, func(answer color.Answer) Answer {
		return Answer{newSwatch(answer.Swatch), answer.Place, answer.Difference}
	})
	return Reason{Part: reason.Part, Score: reason.Score, Colors: answers}
}

// NewResults converts a page of hits.
func NewResults(results huedex.Results) Results {
	return Results{
		Reading: results.Reading, Method: results.Method, Next: results.Next, Uncovered: results.Uncovered,
		Hits: lists.Map(results.Hits, func(hit huedex.Hit) Hit {
			return Hit{
				Picture: NewPicture(hit.Record), Measure: newMeasure(hit.Score, hit.Raw, results.Raw),
				Others:  hit.Others,
				Palette: lists.Map(hit.Palette, newSwatch), Why: lists.Map(hit.Why, newReason),
			}
		}),
	}
}
