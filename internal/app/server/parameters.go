package server

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/search/where"
)

// These groups of parameters are exported because huma reads no others.

// Filter narrows the collection.
type Filter struct {
	Where       []string `query:"where,explode" maxItems:"100" doc:"Conditions that must all hold, such as price<50."`
	Folders     []string `query:"folder,explode" maxItems:"100" doc:"Only files under these paths. Needs a token."`
	Types       []string `query:"type,explode" maxItems:"100" doc:"Only these formats, such as jpeg."`
	MinWidth    int      `query:"min_width" minimum:"0"`
	MinHeight   int      `query:"min_height" minimum:"0"`
	Orientation string   `query:"orientation" enum:"landscape,portrait,square"`
	Taken       string   `query:"taken" example:"2023-06..2024" doc:"A year, month or day, or a range of them."`
}

func (f *Filter) filter(c *call) (huedex.Filter, error) {
	filter := huedex.Filter{
		And: f.Where, Folders: f.Folders, LiteralFolders: true,
		MinWidth: f.MinWidth, MinHeight: f.MinHeight, Orientation: f.Orientation, Taken: f.Taken,
	}
	for _, list := range f.Types {
		filter.Types = append(filter.Types, strings.FieldsFunc(list, func(r rune) bool { return r == ',' })...)
	}
	if c.access < read && f.namesFolder() {
		return filter, failure(http.StatusForbidden, "filtering by folder or file name needs a token")
	}
	return filter, nil
}

// namesFolder reports whether the filter could be used to guess at paths.
func (f *Filter) namesFolder() bool {
	return len(f.Folders) > 0 || slices.ContainsFunc(f.Where, func(condition string) bool {
		// Any other fault is the library's to report.
		_, err := where.Parse(condition, where.Names{HidesPaths: true})
		return errors.Is(err, where.ErrHiddenPath)
	})
}

// Query says what to look for.
type Query struct {
	Text       string   `query:"q" example:"teal 60%, coral 20%" doc:"Colors, shares, places, moods and words."`
	Region     string   `query:"region" example:"25%,25%,50%,50%" doc:"X,Y,W,H: the part of the first picture to use."`
	Like       []string `query:"like,explode" doc:"The ids of wanted pictures."`
	Unlike     []string `query:"unlike,explode" doc:"The ids of unwanted pictures."`
	LikeKeys   []string `query:"like_key,explode" doc:"The keys of wanted pictures."`
	UnlikeKeys []string `query:"unlike_key,explode" doc:"The keys of unwanted pictures."`
	Vectors    []string `query:"vector,explode" doc:"An example that is a vector, as NAME=[0.1,-0.3]."`
	Method     string   `query:"method" maxLength:"200" doc:"The default is look for examples, and color for the rest."`
	MinScore   float64  `query:"min_score" minimum:"0" maximum:"1"`
	GroupBy    string   `query:"group_by" doc:"A tag, or file.hash. Pictures that share a value count as one."`
	Background string   `query:"background" enum:"ignore,keep,interior" default:"ignore" doc:"How a backdrop counts."`
	Filter
}

// queryFiles are the fields of a form that belong to a query.
var queryFiles = []string{"like", "unlike", "sketch"}

// maxExamples is lower than the library's limit, since each one adds to the cost of a scan.
const maxExamples = 100

func (p *Query) query(c *call) (q huedex.Query, err error) {
	q = huedex.Query{
		Text: p.Text, Method: p.Method, MinScore: p.MinScore, Background: api.Backgrounds[p.Background],
		GroupBy: p.GroupBy,
		Like:    slices.Concat(c.uploaded("like"), indexed(p.Like, p.LikeKeys)),
		Unlike:  slices.Concat(c.uploaded("unlike"), indexed(p.Unlike, p.UnlikeKeys)),
	}
	if len(q.Like)+len(q.Unlike) > maxExamples {
		return q, invalidf("a query can have at most %d pictures", maxExamples)
	}
	if err := api.CropFirst(q.Like, p.Region); err != nil {
		return q, err
	}
	if sketches := c.uploaded("sketch"); len(sketches) > 0 {
		if q.Sketch, err = one("sketch", sketches); err != nil {
			return q, err
		}
	}
	if q.Vectors, err = queryVectors(p.Vectors); err != nil {
		return q, err
	}
	q.Filter, err = p.filter(c)
	return q, err
}

// Named names pictures one by one.
type Named struct {
	IDs  []string `query:"id,explode" doc:"Indexed pictures, by id."`
	Keys []string `query:"key,explode" doc:"Added pictures, by key."`
}

func (n *Named) sources(c *call) ([]huedex.Source, error) {
	sources := slices.Concat(indexed(n.IDs, n.Keys), c.uploaded("picture"))
	return sources, checkBatch(len(sources))
}

func indexed(ids, keys []string) []huedex.Source {
	return append(lists.Map(ids, huedex.ID), lists.Map(keys, huedex.Key)...)
}

func one(what string, sources []huedex.Source) (huedex.Source, error) {
	if len(sources) != 1 {
		return huedex.Source{}, invalidf("give one %s, not %d", what, len(sources))
	}
	return sources[0], nil
}

// Paging asks for one page of a list.
type Paging struct {
	Top   int    `query:"top" minimum:"1" maximum:"1000" default:"20"`
	After string `query:"after" doc:"The next of the page before."`
}
