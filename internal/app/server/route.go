package server

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/zeebo/xxh3"
	"golang.org/x/text/transform"

	"github.com/huedex/huedex/internal/app/api"
)

// route describes an operation.
type route struct {
	// pattern is a method and a path. A GET that takes files is also offered as a POST.
	pattern     string
	id, summary string
	needs       access
	takesPass   bool
	// files are the form's fields that take pictures. A raw body goes to the first.
	files []string
	// yields are the media types of a reply that is not JSON.
	yields []string
	// creates is set if the reply's status may be 201.
	creates bool
	// decodes is set for a route that reads pixels even without files, and ungated for one with its own gate.
	decodes, ungated bool
}

var configureHuma = sync.OnceFunc(func() {
	huma.NewError = validationFailure
	huma.DefaultArrayNullable = false
})

// keyMux lets a key hold slashes, which OpenAPI's paths cannot say.
type keyMux struct{ *http.ServeMux }

func (m keyMux) HandleFunc(pattern string, handler func(http.ResponseWriter, *http.Request)) {
	m.ServeMux.HandleFunc(strings.Replace(pattern, "{key}", "{key...}", 1), handler)
}

// withLiteralKey escapes a key, since the mux would redirect a//b and a/../b to other keys.
func withLiteralKey(r *http.Request) *http.Request {
	const prefix = "/v1/keys/"
	if key, found := strings.CutPrefix(r.URL.Path, prefix); found {
		r.URL.RawPath = prefix + strings.ReplaceAll(url.PathEscape(key), ".", "%2E")
	}
	return r
}

func newAPI(mux *http.ServeMux, version string) huma.API {
	configureHuma()
	config := huma.DefaultConfig("huedex", version)
	config.Info.Description = "Search pictures by color."
	// huma adds no routes of its own, and no links to schemas in replies.
	config.OpenAPIPath, config.DocsPath, config.SchemasPath = "", "", ""
	config.CreateHooks = nil
	config.RejectUnknownQueryParameters = true
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[api.GivenTags](), reflect.TypeFor[map[string]any]())

	document := sync.OnceValues(func() ([]byte, error) { return json.Marshal(config.OpenAPI) })
	mux.HandleFunc("GET /v1/openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		data, err := document()
		if err != nil {
			writeFailure(w, errInternal)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(data)
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { writeFailure(w, noRoute(mux, w.Header(), r)) })
	return humago.New(keyMux{mux}, config)
}

// noRoute tells a wrong method from a wrong path.
func noRoute(mux *http.ServeMux, reply http.Header, r *http.Request) error {
	var allowed []string
	for method := range strings.FieldsSeq("GET POST PUT PATCH DELETE") {
		if _, pattern := mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "/" {
			allowed = append(allowed, method)
		}
	}
	if len(allowed) == 0 {
		return failure(http.StatusNotFound, "there is no such route; /v1/openapi.json lists them")
	}
	reply.Set("Allow", strings.Join(allowed, ", "))
	return failure(http.StatusMethodNotAllowed, "this route takes %s", reply.Get("Allow"))
}

// add registers a handler whose result is the reply's JSON. Files are the fields that take pictures.
func add[In, Body any](
	s *Server, needs access, pattern, id, summary string, handle func(*call, *In) (Body, error), files ...string,
) {
	addReply(s, route{pattern: pattern, id: id, summary: summary, needs: needs, files: files}, asJSON(handle))
}

type jsonReply[Body any] struct{ Body Body }

func asJSON[In, Body any](handle func(*call, *In) (Body, error)) func(*call, *In) (*jsonReply[Body], error) {
	return func(c *call, in *In) (*jsonReply[Body], error) {
		body, err := handle(c, in)
		return &jsonReply[Body]{body}, err
	}
}

// addReply registers a handler whose result may have a status and headers.
func addReply[In, Out any](s *Server, r route, handle func(*call, *In) (*Out, error)) {
	method, path, _ := strings.Cut(r.pattern, " ")
	if method == http.MethodGet && len(r.files) > 0 {
		post := r
		post.pattern = "POST " + path
		post.id += "-with-files"
		post.summary += ", with uploaded pictures"
		defer addReply(s, post, handle)
		r.files = nil
	}
	operation := r.operation(method, path)
	receive := func(ctx huma.Context, next func(huma.Context)) { s.receive(r, ctx, next) }
	operation.Middlewares = huma.Middlewares{receive}
	huma.Register(s.api, operation, func(ctx context.Context, in *In) (out *Out, err error) {
		c := callOf(ctx)
		work := func() (err error) {
			out, err = handle(c, in)
			return err
		}
		err = r.gate(c).run(c, work)
		if r.needs == write {
			s.activity.changed()
		}
		if err != nil {
			reply := s.explain(c, err)
			setFailureHeaders(c.Header(), reply.Status)
			return nil, reply
		}
		return out, nil
	})
	if r.creates {
		responses := s.api.OpenAPI().Paths[path].Put.Responses
		responses["201"] = &huma.Response{Description: "Created", Content: responses["200"].Content}
	}
}

// gate returns where a call waits for its turn.
func (r route) gate(c *call) *gate {
	switch {
	case r.ungated || r.needs == nothing || r.needs == write: // uploads wait in the uploader
		return nil
	case len(c.files) > 0 || r.decodes || c.crops || c.countsTags:
		return c.decoding
	}
	return c.querying
}

// receive checks the caller before it reads any of the body.
func (s *Server) receive(r route, ctx huma.Context, next func(huma.Context)) {
	request, _ := humago.Unwrap(ctx)
	c := callOf(ctx.Context())
	c.route = r.pattern
	if err := s.guard.admit(c, request, r); err != nil {
		writeFailure(c, err)
		return
	}
	c.lane = s.strangers
	if c.trusted {
		c.lane = s.owners
		c.connection.reset(true)
	}
	parameters, err := parseQuery(request)
	if err == nil && len(r.files) > 0 {
		body := &meteredBody{ReadCloser: request.Body, budget: c.bodies}
		defer body.release()
		c.files, err = readFiles(request, body, r.files, parameters)
	}
	if err == nil {
		c.crops = parameters.Has("region")
		request.URL.RawQuery, err = tidyQuery(parameters, ctx.Operation())
	}
	if err != nil {
		writeFailure(c, err)
		return
	}
	c.countsTags = !c.trusted && len(parameters["tag"]) > 0
	// Any other body is JSON, though curl -d calls it a form.
	if len(r.files) == 0 && request.Method != http.MethodGet {
		request.Header.Set("Content-Type", "application/json")
		request.Body = io.NopCloser(transform.NewReader(request.Body, toUTF8()))
	}
	limited, cancel := context.WithTimeout(c.Context, c.timeout)
	defer cancel()
	c.Context = limited
	next(ctx)
}

func (r route) operation(method, path string) huma.Operation {
	operation := huma.Operation{
		OperationID: r.id, Method: method, Path: path, Summary: r.summary,
		MaxBodyBytes: maxJSONBytes, BodyReadTimeout: bodyTimeout,
	}
	if r.needs > nothing {
		operation.Security = []map[string][]string{{"token": {}}}
	}
	if r.needs == public {
		operation.Security = append(operation.Security, map[string][]string{})
	}
	binary := &huma.Schema{Type: huma.TypeString, Format: "binary"}
	if len(r.files) > 0 {
		form := &huma.Schema{
			Type: huma.TypeObject, Description: "Text fields count as parameters.",
			Properties: map[string]*huma.Schema{},
		}
		for _, field := range r.files {
			form.Properties[field] = &huma.Schema{Type: huma.TypeArray, Items: binary}
		}
		operation.RequestBody = &huma.RequestBody{
			Description: "A form, or one picture's bytes, which count as its field " + r.files[0] + ".",
			Content: map[string]*huma.MediaType{
				"multipart/form-data": {Schema: form}, "application/octet-stream": {Schema: binary},
			},
		}
	}
	if len(r.yields) > 0 {
		content := map[string]*huma.MediaType{}
		for _, mediaType := range r.yields {
			content[mediaType] = &huma.MediaType{Schema: binary}
		}
		operation.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: content}}
	}
	return operation
}

// stream is a reply that is written by a handler of net/http's.
func stream(handler http.HandlerFunc) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(ctx huma.Context) {
		r, w := humago.Unwrap(ctx)
		handler(w, r)
	}}
}

// addPage serves the static files, which hold nothing private and so need no token.
func (s *Server) addPage(page fs.FS) error {
	return fs.WalkDir(page, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(page, name)
		etag := fmt.Sprintf(`"%x"`, xxh3.Hash(data))
		pattern := "GET /" + strings.Replace(name, "index.html", "{$}", 1)
		s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			callOf(r.Context()).route = "page"
			w.Header().Set("ETag", etag)
			w.Header().Set("Cache-Control", "no-cache")
			// Windows' registry often calls scripts plain text, which a browser then refuses to run.
			if path.Ext(name) == ".js" {
				w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
			}
			http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
		})
		return err
	})
}
