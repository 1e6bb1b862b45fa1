package server

import (
	"reflect"
	"slices"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
)

func (s *Server) addSearchRoutes() {
	summed := slices.Concat([]string{"picture"}, queryFiles)
	add(s, route{pattern: "GET /v1/search", id: "search", summary: "Search", needs: public, files: queryFiles}, s.search)
	add(s, route{pattern: "GET /v1/palette", id: "palette", summary: "Get the main colors of pictures", needs: public, files: summed}, s.palette)
	add(s, route{pattern: "GET /v1/counts", id: "counts", summary: "Count pictures by tag value and color", needs: public, files: summed}, s.counts)
	add(s, route{pattern: "GET /v1/duplicates", id: "duplicates", summary: "List groups of exact and near copies", needs: read}, s.duplicates)
}

type searchInput struct {
	Query
	Paging
	Explain bool `query:"explain" doc:"Say which colors of each hit answered which part of the query."`
	Palette int  `query:"palette" minimum:"0" maximum:"32" doc:"Give each hit up to this many of its main colors."`
}

func (s *Server) search(c *call, in *searchInput) (api.Results, error) {
	q, err := in.query(c)
	if err != nil {
		return api.Results{}, err
	}
	q.Top, q.After, q.Explain, q.Palette = in.Top, in.After, in.Explain, in.Palette
	results, err := s.ix.Search(c, q)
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

func (s *Subject) subject(c *call) (named []huedex.Source, q huedex.Query, err error) {
	if named, err = s.sources(c); err != nil {
		return nil, q, err
	}
	if len(named) > 0 && (!reflect.DeepEqual(s.Query, Query{Backdrop: s.Backdrop}) || len(c.files) > len(c.uploaded("picture"))) {
		return nil, q, invalidf("give either pictures or a query, not both")
	}
	q, err = s.query(c)
	return named, q, err
}

type paletteInput struct {
	Subject
	Colors int `query:"colors" minimum:"1" maximum:"32" doc:"The most colors. The default is 5 of one picture, and 10 of many."`
}

func (s *Server) palette(c *call, in *paletteInput) (api.Palette, error) {
	named, q, err := in.subject(c)
	if err != nil {
		return api.Palette{}, err
	}
	var palette []huedex.Swatch
	switch options := (huedex.PaletteOptions{Colors: in.Colors, Background: q.Background}); len(named) {
	case 0:
		palette, err = s.ix.Palette(c, q, in.Colors)
	case 1:
		palette, err = s.ix.PaletteOf(c, named[0], options)
	default:
		palette, err = s.ix.PaletteAmong(c, named, options)
	}
	return api.NewPalette(palette), err
}

type countsInput struct {
	Subject
	Tags   []string `query:"tag,explode" maxItems:"100" doc:"The names whose values to count."`
	Values int      `query:"values" minimum:"1" maximum:"10000" default:"100" doc:"The most values to give for each name."`
	Colors string   `query:"colors" example:"red, teal, #ffcc00" doc:"The colors to count, or basic for the 11 basic names."`
}

func (s *Server) counts(c *call, in *countsInput) (api.Counts, error) {
	named, q, err := in.subject(c)
	if err != nil {
		return api.Counts{}, err
	}
	options := huedex.CountOptions{Tags: in.Tags, Colors: in.Colors}
	if in.Colors == "basic" {
		options.Colors, options.BasicColors = "", true
	}
	var counts huedex.Counts
	if len(named) == 0 {
		counts, err = s.ix.Count(c, q, options)
	} else {
		counts, err = s.ix.CountAmong(c, named, options, q.Background)
	}
	return api.NewCounts(counts, in.Values), err
}

// duplicates compares the whole collection with itself, so it is for one token holder at a time.
func (s *Server) duplicates(c *call, in *Filter) (api.Duplicates, error) {
	filter, err := in.filter(c)
	if err != nil {
		return api.Duplicates{}, err
	}
	var found huedex.Duplicates
	err = s.grouping.run(c, func() (err error) {
		found, err = s.ix.Duplicates(c, filter)
		return err
	})
	return api.NewDuplicates(found), err
}
