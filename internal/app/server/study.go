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
	addReply(s, route{
		needs: public, pattern: "GET /v1/describe", id: "describe", summary: "Get a picture's descriptor",
		files: []string{"picture"}, decodes: true,
	}, asJSON(describe))
	addReply(s, route{
		needs: public, pattern: "GET /v1/compare", id: "compare", summary: "Score b as a hit for a, under each method",
		files: []string{"a", "b"}, decodes: true,
	}, asJSON(compare))
	addReply(s, route{
		needs: public, pattern: "GET /v1/drawing", id: "drawing", summary: "Draw what a method sees in a picture",
		files: []string{"picture"}, decodes: true, yields: []string{"image/png"},
	}, drawing)
}

// Working sets the size of the picture that methods see.
type Working struct {
	Size int `query:"size" minimum:"1" maximum:"1024" default:"128" doc:"The long side. An index uses the default."`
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

// loadOne returns the pixels of the one picture that a call names.
func (n *Named) loadOne(c *call, size int) (*picture.Picture, error) {
	sources, err := n.sources(c)
	if err != nil {
		return nil, err
	}
	source, err := one("picture, by id, by key or as a file", sources)
	if err != nil {
		return nil, err
	}
	return c.ix.Load(c, source, size)
}

func describe(c *call, in *describeInput) (api.Description, error) {
	p, err := in.loadOne(c, in.Size)
	if err != nil {
		return api.Description{}, err
	}
	description, err := huedex.Describe(p, in.Method)
	return api.NewDescription(description), err
}

func drawing(c *call, in *drawingInput) (*huma.StreamResponse, error) {
	m, err := huedex.Method(in.Method)
	if err != nil {
		return nil, err
	}
	drawer, draws := m.Method.(method.Drawer)
	if !draws {
		return nil, invalidf("%s has nothing to draw", m.Spec)
	}
	p, err := in.loadOne(c, in.Size)
	if err != nil {
		return nil, err
	}
	var drawing bytes.Buffer
	err = png.Encode(&drawing, drawer.Draw(p))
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

func compare(c *call, in *compareInput) (api.Comparisons, error) {
	a := slices.Concat(indexed(in.A, in.AKey), c.uploaded("a"))
	b := slices.Concat(indexed(in.B, in.BKey), c.uploaded("b"))
	if len(a) != 1 || len(b) != 1 {
		return api.Comparisons{}, invalidf("give one picture as a and one as b: an id, a file, or a_key and b_key")
	}
	example, err := c.ix.Load(c, a[0], in.Size)
	if err != nil {
		return api.Comparisons{}, err
	}
	hit, err := c.ix.Load(c, b[0], in.Size)
	if err != nil {
		return api.Comparisons{}, err
	}
	comparisons, err := huedex.Compare(example, hit, in.Methods...)
	return api.NewComparisons(comparisons), err
}
