package server

import (
	"bytes"
	"image/png"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
)

func (s *Server) addStudyRoutes() {
	add(s, public, "GET /v1/describe", "describe", "Get a picture's descriptor", s.describe, "picture")
	add(s, public, "GET /v1/compare", "compare", "Score b as a hit for a, under each method", s.compare, "a", "b")
	addReply(s, route{
		needs: public, pattern: "GET /v1/drawing", id: "drawing", summary: "Draw what a method sees in a picture",
		files: []string{"picture"}, yields: []string{"image/png"},
	}, s.drawing)
}

// Working sets the size of the picture that methods see.
type Working struct {
	Size int `query:"size" minimum:"1" maximum:"1024" default:"128" doc:"The long side. An index uses the default."`
}

// study runs use on the pixels of pictures, within the limit on decoding.
func (s *Server) study(c *call, size int, sources []huedex.Source, use func([]*picture.Picture) error) error {
	work := func() (err error) {
		pictures := make([]*picture.Picture, len(sources))
		for i, source := range sources {
			if pictures[i], err = s.ix.Load(c, source, size); err != nil {
				return err
			}
		}
		return use(pictures)
	}
	if len(c.files) > 0 { // a call with files has had its turn already
		return work()
	}
	return s.decoding.run(c, work)
}

type describeInput struct {
	Named
	Method string `query:"method" maxLength:"200" default:"look"`
	Working
}

type drawingInput struct {
	Named
	Method string `query:"method" maxLength:"200" default:"dsch" doc:"One that divides a picture into regions."`
	Working
}

func (s *Server) studyOne(c *call, in Named, size int, use func(*picture.Picture) error) error {
	sources, err := in.sources(c)
	if err == nil {
		_, err = one("picture, by id, by key or as a file", sources)
	}
	if err != nil {
		return err
	}
	return s.study(c, size, sources, func(pictures []*picture.Picture) error { return use(pictures[0]) })
}

func (s *Server) describe(c *call, in *describeInput) (api.Description, error) {
	var description huedex.Description
	err := s.studyOne(c, in.Named, in.Size, func(p *picture.Picture) (err error) {
		description, err = huedex.Describe(p, in.Method)
		return err
	})
	return api.NewDescription(description), err
}

func (s *Server) drawing(c *call, in *drawingInput) (*huma.StreamResponse, error) {
	m, err := huedex.Method(in.Method)
	if err != nil {
		return nil, err
	}
	drawer, draws := m.Method.(method.Drawer)
	if !draws {
		return nil, invalidf("%s has nothing to draw", m.Spec)
	}
	var drawing bytes.Buffer
	err = s.studyOne(c, in.Named, in.Size, func(p *picture.Picture) error {
		return png.Encode(&drawing, drawer.Draw(p))
	})
	return stream(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "image/png")
		_, _ = drawing.WriteTo(w)
	}), err
}

type compareInput struct {
	A       []string `query:"a,explode" doc:"The id of the example."`
	B       []string `query:"b,explode" doc:"The id of the picture to score."`
	AKey    []string `query:"a_key,explode"`
	BKey    []string `query:"b_key,explode"`
	Methods []string `query:"method,explode" maxItems:"32" doc:"The default is all of them."`
	Working
}

func (s *Server) compare(c *call, in *compareInput) (api.Comparisons, error) {
	a := slices.Concat(indexed(in.A, in.AKey), c.uploaded("a"))
	b := slices.Concat(indexed(in.B, in.BKey), c.uploaded("b"))
	if len(a) != 1 || len(b) != 1 {
		return api.Comparisons{}, invalidf("give one picture as a and one as b: an id, a file, or a_key and b_key")
	}
	var comparisons []huedex.Comparison
	err := s.study(c, in.Size, append(a, b...), func(pair []*picture.Picture) (err error) {
		comparisons, err = huedex.Compare(pair[0], pair[1], in.Methods...)
		return err
	})
	return api.NewComparisons(comparisons), err
}
