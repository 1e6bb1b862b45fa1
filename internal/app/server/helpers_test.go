package server_test

import (
	"bytes"
	"encoding/json"
	"image"
	"image/draw"
	"image/png"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/image/colornames"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/app/server"
	"github.com/huedex/huedex/internal/lists"
)

const (
	writeToken = "the-write-token"
	readToken  = "the-read-token"
)

// site is a server on an index of two folders, shown and private.
type site struct {
	client
	*server.Server
	ix   *huedex.Index
	root string
}

func newSite(t testing.TB, configure ...func(root string, config *server.Config)) *site {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	s := &site{root: root}
	s.t = t
	s.write("shown/red.png", bands("red"))
	s.write("shown/flag.png", bands("blue", "yellow"))
	s.write("shown/deep/green.png", bands("green"))
	s.write("private/purple.png", bands("purple"))
	s.write("private/broken.jpg", []byte("no picture"))
	s.ix, err = huedex.Open(
		t.Context(),
		filepath.Join(root, "index"),
		huedex.WithMethods("look", "color", "moments", "fingerprint"),
	)
	must(t, err)
	t.Cleanup(func() { must(t, s.ix.Close()) })
	s.sync()
	config := server.Config{
		Index: s.ix, Token: writeToken, ReadToken: readToken, ThumbnailDir: filepath.Join(root, "thumbnails"),
		Page: fstest.MapFS{"index.html": {Data: []byte("<!doctype html>")}, "js/main.js": {Data: []byte("export {}")}},
	}
	for _, change := range configure {
		change(root, &config)
	}
	s.Server, err = server.New(config)
	must(t, err)
	t.Cleanup(s.Close)
	listening := httptest.NewServer(s.Server)
	t.Cleanup(listening.Close)
	s.client = client{t: t, url: listening.URL}.as(writeToken)
	return s
}

func open(_ string, config *server.Config) { config.Public = true }

func (s *site) path(name string) string { return filepath.Join(s.root, filepath.FromSlash(name)) }

func (s *site) write(name string, data []byte) {
	must(s.t, os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	must(s.t, os.WriteFile(s.path(name), data, 0o644))
}

func (s *site) sync() {
	_, err := s.ix.Sync(s.t.Context(), huedex.SyncOptions{Folders: []string{s.path("shown"), s.path("private")}})
	must(s.t, err)
}

func (s *site) id(name string) string {
	record, err := s.ix.Get(s.t.Context(), huedex.File(s.path(name)))
	must(s.t, err)
	return record.ID
}

// bands returns a PNG of horizontal bands. An unknown color is transparent.
func bands(colors ...string) []byte {
	const width, height = 60, 48
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i, name := range colors {
		draw.Draw(
			img,
			image.Rect(0, i*height/len(colors), width, height),
			image.NewUniform(colornames.Map[name]),
			image.Point{},
			draw.Src,
		)
	}
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, img)
	return encoded.Bytes()
}

// client sends requests with some headers.
type client struct {
	t       testing.TB
	url     string
	headers [][2]string
}

func (c client) with(name, value string) client {
	c.headers = append(c.headers[:len(c.headers):len(c.headers)], [2]string{name, value})
	return c
}

func (c client) as(token string) client { return c.with("Authorization", "Bearer "+token) }
func (c client) anonymous() client      { return client{t: c.t, url: c.url} }

type reply struct {
	t       testing.TB
	request string
	status  int
	header  http.Header
	body    []byte
}

// try sends a request such as "GET /v1/status".
func (c client) try(line string, body []byte) (reply, error) {
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequest(method, c.url+path, bytes.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	for _, header := range c.headers {
		request.Header.Set(header[0], header[1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	return reply{c.t, line, response.StatusCode, response.Header, data}, err
}

func (c client) send(line string, body []byte) reply {
	c.t.Helper()
	r, err := c.try(line, body)
	must(c.t, err)
	return r
}

func (c client) get(path string) reply { c.t.Helper(); return c.send("GET "+path, nil) }

// part is a field of a form. With a name, it is a file.
type part struct {
	field, name string
	data        []byte
}

func (c client) form(line string, parts ...part) reply {
	c.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, p := range parts {
		if p.name == "" {
			must(c.t, form.WriteField(p.field, string(p.data)))
			continue
		}
		w, err := form.CreateFormFile(p.field, p.name)
		must(c.t, err)
		_, _ = w.Write(p.data)
	}
	must(c.t, form.Close())
	return c.with("Content-Type", form.FormDataContentType()).send(line, body.Bytes())
}

// expect checks the status, and that the body has each of some texts.
func (r reply) expect(status int, texts ...string) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("%.200s: status %d, want %d: %.500s", r.request, r.status, status, r.body)
	}
	for _, text := range texts {
		if !strings.Contains(string(r.body), text) {
			r.t.Errorf("%.200s: %.900s lacks %s", r.request, r.body, text)
		}
	}
	return r
}

func decoded[T any](r reply) (value T) {
	r.t.Helper()
	if r.status >= http.StatusMultipleChoices {
		r.expect(http.StatusOK)
	}
	must(r.t, json.Unmarshal(r.body, &value))
	return value
}

func nameOf(p api.Picture) string {
	if p.Key != "" {
		return p.Key
	}
	return filepath.Base(p.Path)
}

func (r reply) hits() []string {
	r.t.Helper()
	return lists.Map(decoded[api.Results](r).Hits, func(hit api.Hit) string { return nameOf(hit.Picture) })
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}
