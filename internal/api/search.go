package api

import "github.com/huedex/huedex"

// Results is one page of hits.
type Results struct {
	Hits      []Hit  `json:"hits" doc:"Best first, with ties in order of id."`
	Method    string `json:"method,omitempty" doc:"The method that ranked the examples, or else the colors."`
	Next      string `json:"next,omitempty" doc:"Pass it as after to get the next page."`
	Uncovered int    `json:"uncovered,omitempty" doc:"Pictures that could not be compared, as they lack the method's descriptor."`
}

// Hit is a picture that was found.
type Hit struct {
	Picture
	Measure
}

// NewResults converts a page of hits.
func NewResults(results huedex.Results) Results {
	return Results{
		Method: results.Method, Next: results.Next, Uncovered: results.Uncovered,
		Hits: Map(results.Hits, func(hit huedex.Hit) Hit {
			return Hit{Picture: NewPicture(hit.Record), Measure: newMeasure(hit.Score, hit.Raw, results.Raw)}
		}),
	}
}
