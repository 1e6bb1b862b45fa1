package server_test

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/app/server"
	"github.com/huedex/huedex/internal/lists"
)

// operations lists every request in the OpenAPI document, so that no new route goes unchecked.
func (s *site) operations(id string) (requests []string) {
	type document struct{ Paths map[string]map[string]any }
	for path, methods := range decoded[document](s.anonymous().get("/v1/openapi.json")).Paths {
		for method := range methods {
			requests = append(
				requests,
				strings.ToUpper(method)+" "+strings.NewReplacer("{id}", id, "{key}", "k").Replace(path),
			)
		}
	}
	if len(requests) < 25 {
		s.t.Fatalf("the document has only %q", requests)
	}
	return requests
}

func writes(request string) bool {
	return !strings.HasPrefix(request, "GET ") &&
		(!strings.HasPrefix(request, "POST ") || strings.Contains(request, "/v1/pictures") ||
			strings.Contains(request, "/v1/vectors") || strings.Contains(request, "/v1/names"))
}

func TestEveryRouteNeedsAToken(t *testing.T) {
	s := newSite(t)
	pass := decoded[api.Session](s.get("/v1/session")).ThumbnailPass
	for _, request := range s.operations(s.id("shown/red.png")) {
		if request == "GET /healthz" {
			s.anonymous().send(request, nil).expect(200)
			continue
		}
		same(t, s.anonymous().send(request, nil).expect(401).header.Get("WWW-Authenticate"), "Bearer")
		for _, wrong := range []string{"", writeToken[:5], pass} {
			s.as(wrong).send(request, nil).expect(401)
		}
		if withPass := s.anonymous().send(request+"?pass="+pass, nil); strings.HasSuffix(request, "/thumbnail") {
			withPass.expect(200)
			s.anonymous().send(request+"?pass="+writeToken, nil).expect(401)
		} else {
			withPass.expect(401)
		}
		if r := s.as(readToken).send(request, nil); writes(request) != (r.status == 403) {
			t.Errorf("%s with the read token: %d", request, r.status)
		}
	}
}

func TestThePublicSeesNoPath(t *testing.T) {
	s := newSite(t, open, func(root string, config *server.Config) {
		config.Folders = []string{filepath.Join(root, "shown"), filepath.Join(root, "private")}
	})
	red, green, purple := s.id("shown/red.png"), s.id("shown/deep/green.png"), s.id("private/purple.png")
	must(t, os.Remove(s.path("shown/deep/green.png")))
	must(t, os.Rename(s.path("private"), s.path("unplugged")))
	s.sync()
	s.write("shown/red.png", []byte("no longer a picture"))
	s.get("/v1/describe?id="+red).expect(409, "red.png")
	for _, id := range []string{red, green, purple} {
		for _, request := range s.operations(id) {
			for _, parameters := range []string{
				"", "?id=ID", "?like=ID&explain=true", "?a=ID&b=ID", "?method=dsch&id=ID",
			} {
				parameters = strings.ReplaceAll(parameters, "ID", id)
				r := s.anonymous().send(request+parameters, nil)
				if bytes.Contains(r.body, []byte(filepath.Base(filepath.Dir(s.root)))) ||
					bytes.Contains(r.body, []byte(".png")) {
					t.Errorf("%s shows a path: %s", r.request, r.body)
				}
				private := []string{
					"GET /v1/export", "GET /metrics", "GET /v1/skipped", "GET /v1/missing", "GET /v1/duplicates",
				}
				if writes(request) || slices.Contains(private, request) {
					r.expect(401)
				}
			}
		}
	}
	s.anonymous().get("/v1/search?q=red").expect(200, red)
	s.anonymous().get("/v1/pictures/" + green).expect(404)
	s.anonymous().get("/v1/search?folder=" + url.QueryEscape(s.root)).expect(403)
	s.anonymous().get("/v1/counts?where=a&where=" + url.QueryEscape("a or not FILE.Folder in (x, y)")).expect(403)
}

func TestThePublicSeesNoPathOfAnImport(t *testing.T) {
	s := newSite(t, open, func(_ string, config *server.Config) { config.Folders = nil })
	table := strings.NewReader("key,file\nA,private/purple.png\n")
	feed, err := huedex.ReadFeed(t.Context(), "", huedex.FeedOptions{Content: table, Root: s.root})
	must(t, err)
	_, err = s.ix.ImportFeed(t.Context(), feed, huedex.ImportOptions{})
	must(t, err)
	same(t, decoded[api.Picture](s.get("/v1/keys/A")).SourcePath, s.path("private/purple.png"))
	same(t, decoded[api.Picture](s.anonymous().get("/v1/keys/A")).SourcePath, "")
	s.anonymous().get("/v1/counts?tag=File.Origin").expect(400)
	s.anonymous().get("/v1/search?where=file.origin").expect(400)
}

func TestNamedFoldersAreAllThatIsShown(t *testing.T) {
	s := newSite(t, func(root string, config *server.Config) {
		config.Folders = []string{filepath.Join(root, "shown", "deep")}
	})
	added, err := s.ix.Add(
		t.Context(),
		huedex.Upload{Key: "k", Picture: huedex.Bytes(bands("pink")), Tags: huedex.Tags{"secret": {huedex.Text("x")}}},
	)
	must(t, err)
	root := url.QueryEscape(s.root)
	for _, parameters := range []string{"", "q=red", "folder=" + root, "where=secret+or+not+secret"} {
		same(t, s.get("/v1/search?"+parameters).hits(), []string{"green.png"})
	}
	same(t, lists.Map(decoded[api.Pictures](s.get("/v1/pictures")).Pictures, nameOf), []string{"green.png"})
	same(t, len(decoded[api.Palette](s.get("/v1/palette")).Colors), 1)
	s.get("/v1/counts?tag=secret").expect(200, `"pictures":1,"tags":{"secret":[]}`)
	s.get("/v1/tags").expect(200, `[]`)
	s.get("/v1/skipped").expect(200, `[]`)
	status := s.get("/v1/status").expect(200, `{"pictures":1,"uploads":0`, `"skipped":{}`)
	if bytes.Contains(status.body, []byte(`private"`)) {
		t.Errorf("the status shows another folder: %s", status.body)
	}
	for _, id := range []string{s.id("shown/red.png"), s.id("private/purple.png"), added[0].ID} {
		for _, path := range []string{
			"pictures/ID", "pictures/ID/thumbnail", "search?like=ID", "search?unlike=ID", "palette?id=ID",
			"counts?id=ID", "describe?id=ID", "compare?a=ID&b=ID", "keys/k",
		} {
			s.get("/v1/" + strings.ReplaceAll(path, "ID", id)).expect(404)
		}
		s.send("PATCH /v1/pictures/"+id, []byte(`{"clear": true}`)).expect(404)
		s.send("DELETE /v1/pictures/"+id, nil).expect(404)
	}
	s.send("PUT /v1/keys/k", bands("red")).expect(409, "--uploads")
}

func TestUploadsBesideNamedFolders(t *testing.T) {
	s := newSite(t, func(root string, config *server.Config) {
		config.Folders, config.Uploads = []string{filepath.Join(root, "private")}, true
	})
	s.send("PUT /v1/keys/k", bands("red")).expect(201)
	same(t, s.get("/v1/search").hits(), []string{"purple.png", "k"})
}

func TestLinksLeadNowhereElse(t *testing.T) {
	s := newSite(t, func(root string, config *server.Config) {
		config.Folders = []string{filepath.Join(root, "shown", "deep")}
	})
	s.write("outside.png", bands("black"))
	for link, target := range map[string]string{
		"shown/deep/a.png": "outside.png", "shown/deep/b.png": "shown/red.png", "alias": "shown",
	} {
		if err := os.Symlink(s.path(target), s.path(link)); err != nil {
			t.Skip(err)
		}
	}
	s.sync()
	s.get("/v1/pictures/" + s.id("shown/deep/a.png") + "/thumbnail").expect(409)
	s.get("/v1/pictures/" + s.id("shown/deep/b.png") + "/thumbnail").expect(409)
	for _, folder := range []string{"alias", "private", "absent"} {
		s.get("/v1/search?folder="+url.QueryEscape(s.path(folder))).expect(400, "not in the index")
	}
	s.get("/v1/search?like=" + url.QueryEscape(s.path("outside.png"))).expect(404)
	s.get("/v1/describe?key=" + url.QueryEscape(s.path("outside.png"))).expect(404)
}

func TestHostsAndOrigins(t *testing.T) {
	s := newSite(t, func(_ string, config *server.Config) {
		config.Hosts, config.Origins = []string{"Colors.example"}, []string{"https://Shop.example:443/"}
	})
	for host, status := range map[string]int{
		"localhost:1": 200, "[::1]:1": 200, "192.0.2.1": 200, "colors.example.:8": 200,
		"other.example": 403, "localhost.example": 403,
	} {
		s.with("Host", host).get("/v1/status").expect(status)
		s.with("Host", host).get("/").expect(status)
	}
	for origin, status := range map[string]int{
		s.url: 200, "http://127.0.0.1:1": 403, "null": 403, "http://shop.example": 403,
	} {
		reply := s.with("Origin", origin).get("/v1/status").expect(status)
		same(t, reply.header.Get("Access-Control-Allow-Origin"), "")
	}
	s.with("Origin", "https://proxy.example").with("Sec-Fetch-Site", "same-origin").get("/v1/status").expect(200)
	shop := s.anonymous().with("Origin", "https://shop.example")
	same(t, shop.get("/v1/status").expect(401).header.Get("Access-Control-Allow-Origin"), "https://shop.example")
	preflight := shop.with("Access-Control-Request-Method", "PUT").send("OPTIONS /v1/keys/k", nil).expect(204)
	same(t, strings.Contains(preflight.header.Get("Access-Control-Allow-Headers"), "Authorization"), true)
}

func TestThePageIsServedUnderAStrictPolicy(t *testing.T) {
	s := newSite(t)
	page := s.anonymous().get("/?q=red").expect(200, "<!doctype html>")
	policy := page.header.Get("Content-Security-Policy")
	same(t, strings.HasPrefix(policy, "default-src 'none'; script-src 'self';"), true)
	same(t, page.header.Get("X-Content-Type-Options"), "nosniff")
	s.with("If-None-Match", page.header.Get("ETag")).get("/").expect(304)
	same(t, s.get("/js/main.js").expect(200).header.Get("Content-Type"), "text/javascript; charset=utf-8")
	s.get("/js/").expect(404)
}

func TestLogsHoldNoSecret(t *testing.T) {
	var log bytes.Buffer
	s := newSite(t, func(_ string, config *server.Config) {
		config.Log = slog.New(slog.NewJSONHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	})
	request := httptest.NewRequest(http.MethodGet, "http://localhost/v1/pictures/secret/thumbnail?pass=secret", nil)
	request.Header.Set("Authorization", "Bearer "+writeToken)
	s.ServeHTTP(httptest.NewRecorder(), request)
	line := log.String()
	same(t, strings.Contains(line, `"route":"GET /v1/pictures/{id}/thumbnail","status":404`), true)
	same(t, strings.Contains(line, "secret") || strings.Contains(line, writeToken), false)
}

func TestALargeBodyIsRefused(t *testing.T) {
	s := newSite(t, open)
	for _, declared := range []int64{32<<20 + 1, -1} {
		request := httptest.NewRequest(
			http.MethodPost,
			"http://localhost/v1/search",
			bytes.NewReader(make([]byte, 32<<20+1)),
		)
		request.ContentLength = declared
		recorder := httptest.NewRecorder()
		s.ServeHTTP(recorder, request)
		reply{t: t, status: recorder.Code, body: recorder.Body.Bytes()}.expect(413, "32 MiB")
	}
}

func TestStoredToken(t *testing.T) {
	path := filepath.Join(t.TempDir(), "token")
	first, err := server.StoredToken(path)
	must(t, err)
	info, err := os.Stat(path)
	must(t, err)
	if len(first) < 26 || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("token %q with mode %v", first, info.Mode())
	}
	must(t, os.WriteFile(path, []byte("\ufeff"+first+"\r\n"), 0o600))
	again, err := server.StoredToken(path)
	must(t, err)
	same(t, again, first)
}
