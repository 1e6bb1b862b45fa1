package server

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/app/export"
	"github.com/huedex/huedex/internal/app/npy"
	"github.com/huedex/huedex/internal/ingest/catalog"
)

func (s *Server) addExchangeRoutes() {
	add(s, write, "PATCH /v1/vectors/{name}", "set-vectors", "Store vectors from JSON", setVectors)
	add(s, write, "POST /v1/vectors/{name}", "upload-vectors", "Store vectors from a .npy file and a table",
		uploadVectors, "vectors", "rows")
	add(s, write, "DELETE /v1/vectors/{name}", "delete-vectors", "Forget the vectors under a name", s.deleteVectors)
	addReply(s, route{
		pattern: "GET /v1/export", id: "export", summary: "Export pictures with their tags and colors",
		needs: read, yields: slices.Sorted(maps.Values(export.MediaTypes)),
	}, s.export)
}

// ByName names a set of vectors.
type ByName struct {
	Name string `path:"name" example:"clip"`
}

func setVectors(c *call, in *struct {
	ByName
	Body api.Vectors
}) (api.StoredVectors, error) {
	count, err := c.ix.SetVectors(c, in.Name, func(yield func(huedex.Vector, error) bool) {
		for i, vector := range in.Body.Vectors {
			var err error
			if (vector.ID == "") == (vector.Key == "") {
				err = invalidf("vectors[%d]: give either an id or a key", i)
			}
			picture := pictureOf(catalog.Entry{ID: vector.ID, Key: vector.Key})
			if !yield(huedex.Vector{Picture: picture, Values: vector.Values}, err) {
				return
			}
		}
	})
	if wrong, ok := errors.AsType[*huedex.ChangeError](err); ok {
		err = fmt.Errorf("vectors[%d]: %w", wrong.Index, err)
	}
	return api.StoredVectors{Stored: count}, err
}

// pictureOf goes by the key or the id, since no request names a file.
func pictureOf(entry catalog.Entry) huedex.Source {
	if entry.Key != "" {
		return huedex.Key(entry.Key)
	}
	return huedex.ID(entry.ID)
}

func uploadVectors(c *call, in *ByName) (api.StoredVectors, error) {
	files := map[string][]byte{}
	for _, f := range c.files {
		files[f.field] = f.data
	}
	if len(c.files) != 2 || len(files) != 2 {
		return api.StoredVectors{}, invalidf("send a form with one file in vectors, and one in rows")
	}
	array, err := npy.NewReader(bytes.NewReader(files["vectors"]), "vectors")
	if err != nil {
		return api.StoredVectors{}, invalidf("%v", err)
	}
	names, err := catalog.ReadTags(files["rows"], "rows", catalog.Options{NamesOnly: true})
	if err != nil {
		return api.StoredVectors{}, invalidf("%v", err)
	}
	for entry := range names.Entries() {
		if entry.Key == "" && entry.ID == "" {
			return api.StoredVectors{},
				invalidf("rows, line %d: name each picture by key or id, as an export does", entry.Line)
		}
	}
	count, err := array.Store(names, pictureOf, func(vectors iter.Seq2[huedex.Vector, error]) (int, error) {
		return c.ix.SetVectors(c, in.Name, vectors)
	})
	return api.StoredVectors{Stored: count}, err
}

func (s *Server) deleteVectors(c *call, in *ByName) (api.StoredVectors, error) {
	return api.StoredVectors{}, c.ix.DeleteVectors(c, in.Name)
}

// queryVectors reads the values of the parameter vector, which are NAME=[...].
func queryVectors(values []string) (map[string][]float32, error) {
	if len(values) == 0 {
		return nil, nil
	}
	vectors := map[string][]float32{}
	for _, value := range values {
		name, list, _ := strings.Cut(value, "=")
		parsed, err := npy.ReadOne(strings.NewReader(list), "it")
		if err != nil || vectors[name] != nil {
			return nil, invalidf("vector takes a name, = and a JSON list of numbers, once for each name")
		}
		vectors[name] = parsed
	}
	return vectors, nil
}

type exportInput struct {
	Filter
	IDs       []string `query:"id,explode" doc:"Only the pictures that have these ids."`
	Format    string   `query:"format" enum:"csv,jsonl,parquet,npy" default:"csv"`
	Method    string   `query:"method" maxLength:"200" doc:"Adds its descriptors, or ranks the neighbors."`
	Neighbors int      `query:"neighbors" minimum:"0" maximum:"1000" doc:"Gives each picture its most similar ones."`
}

func (s *Server) export(c *call, in *exportInput) (*huma.StreamResponse, error) {
	filter, err := in.filter(c)
	filter.IDs = in.IDs
	options := huedex.ExportOptions{Filter: filter, Method: in.Method, Neighbors: in.Neighbors}
	return &huma.StreamResponse{Body: func(huma.Context) {
		c.Header().Set("Content-Type", export.MediaTypes[in.Format])
		c.Header().Set("Content-Disposition", `attachment; filename="pictures.`+in.Format+`"`)
		_, err := export.Write(c, c, c.ix, in.Format, options)
		if err != nil && c.answered {
			// Only a broken connection tells the caller that the file is not whole.
			_ = http.NewResponseController(c).SetWriteDeadline(time.Unix(1, 0))
		} else if err != nil {
			c.Header().Del("Content-Disposition")
			writeFailure(c, s.explain(c, err))
		}
	}}, err
}
