package server

import (
	"slices"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
)

func (s *Server) addSearchRoutes() {
	summed := slices.Concat([]string{"picture"}, queryFiles)
	add(s, public, "GET /v1/search", "search", "Search", s.search, queryFiles...)
	add(s, public, "GET /v1/palette", "palette", "Get the main colors of pictures", s.palette, summed...)
	add(s, public, "GET /v1/counts", "counts", "Count pictures by tag value and color", s.counts, summed...)
	s.addDuplicatesRoutes()
}

type searchInput struct {
	Query
	Paging
	Sort    string `query:"sort" enum:"score,hue,lightness" doc:"How to arrange the page's hits."`
	Explain bool   `query:"explain" doc:"Say which colors of each hit answered which part of the query."`
	Palette int    `query:"palette" minimum:"0" maximum:"32" doc:"Give each hit up to this many of its main colors."`
}

func (s *Server) search(c *call, in *searchInput) (api.Results, error) {
	q, err := in.query(c)
	if err != nil {
		return api.Results{}, err
	}
	q.Top, q.After = in.Top, in.After
	q.Explain = in.Explain
	q.Sort = in.Sort
	q.Palette = in.Palette
	results, err := c.ix.Search(c, q)
	for i := range results.Hits {
		results.Hits[i].Record = c.visible(results.Hits[i].Record)
	}
	return api.NewResults(results), err
}

// Subject is what to sum up: the pictures that are named, or else those that pass a query.
type Subject struct {
	Named
	Query
}

func (s *Subject) subject(c *call) (api.Subject, error) {
	pictures, err := s.sources(c)
	if err != nil {
		return api.Subject{}, err
	}
	if len(pictures) > 0 {
		if err := api.CropFirst(pictures, s.Region); err != nil {
			return api.Subject{}, err
		}
		s.Region = ""
	}
	q, err := s.query(c)
	return api.Subject{Pictures: pictures, Query: q}, err
}

type paletteInput struct {
	Subject
	Colors int `query:"colors" minimum:"1" maximum:"32" doc:"The default is 5 of one picture, and 10 of many."`
}

func (s *Server) palette(c *call, in *paletteInput) (api.Palette, error) {
	subject, err := in.subject(c)
	if err != nil {
		return api.Palette{}, err
	}
	palette, err := subject.Palette(c, c.ix, nil, in.Colors)
	return api.NewPalette(palette), err
}

type countsInput struct {
	Subject
	Tags   []string `query:"tag,explode" maxItems:"100" doc:"The names whose values to count."`
	Values int      `query:"values" minimum:"1" maximum:"10000" default:"100" doc:"The most values for each name."`
	Colors string   `query:"colors" example:"red, #ffcc00" doc:"The colors to count, or basic for the 11 basic names."`
}

func (s *Server) counts(c *call, in *countsInput) (api.Counts, error) {
	subject, err := in.subject(c)
	if err != nil {
		return api.Counts{}, err
	}
	if !c.trusted && len(in.Tags)*in.Values > strangerValues {
		return api.Counts{}, invalidf("without a token, ask for at most %d values of all tags together", strangerValues)
	}
	options := huedex.CountOptions{Tags: in.Tags, Values: in.Values, BasicColors: in.Colors == "basic"}
	if !options.BasicColors {
		options.Colors = in.Colors
	}
	counts, err := subject.Count(c, c.ix, options)
	return api.NewCounts(counts), err
}
