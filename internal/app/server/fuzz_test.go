package server

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/huedex/huedex"
)

// FuzzRequest checks that no query or body makes the server fail.
func FuzzRequest(f *testing.F) {
	ix, err := huedex.Open(f.Context(), filepath.Join(f.TempDir(), "index"), huedex.WithMethods("look", "color"))
	if err != nil {
		f.Fatal(err)
	}
	defer ix.Close()
	s, err := New(Config{Index: ix, Token: "t", ThumbnailDir: f.TempDir()})
	if err != nil {
		f.Fatal(err)
	}
	defer s.Close()
	routes := []string{
		"POST /v1/search", "POST /v1/counts", "POST /v1/palette", "POST /v1/compare", "GET /v1/query",
		"PUT /v1/keys/k", "POST /v1/pictures", "PATCH /v1/pictures",
	}
	const form = "--x\r\nContent-Disposition: form-data; name=picture; filename=\"k\"\r\n\r\nGIF89a\r\n" +
		"--x\r\nContent-Disposition: form-data; name=tags\r\n\r\n{\"k\":{\"a\":[1]}}\r\n--x--"
	for i := range routes {
		f.Add(uint8(i), "q=red&where=a<1&top=3&colors=5&tag=a=1", "--x--")
		f.Add(uint8(i), "", form)
		f.Add(uint8(i), "", `{"changes": [{"key": "k", "tags": {"a": [1e999, "b", null]}}]}`)
	}
	f.Fuzz(func(t *testing.T, route uint8, parameters, body string) {
		method, path, _ := strings.Cut(routes[int(route)%len(routes)], " ")
		request := httptest.NewRequest(method, "http://localhost"+path, bytes.NewBufferString(body))
		request.URL.RawQuery = parameters
		request.Header.Set("Authorization", "Bearer t")
		request.Header.Set("Content-Type", "multipart/form-data; boundary=x")
		recorder := httptest.NewRecorder()
		s.ServeHTTP(recorder, request)
		if recorder.Code >= http.StatusInternalServerError {
			t.Errorf("status %d: %s", recorder.Code, recorder.Body)
		}
	})
}
