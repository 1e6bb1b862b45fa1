package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/app/server"
)

func TestATagActionCanBeUndone(t *testing.T) {
	s := newSite(t)
	id := s.id("shown/red.png")
	const original = `"tags":{"Price":[49.90,"7"]}`
	s.send("PATCH /v1/pictures/"+id, []byte("{"+original+"}")).expect(200)
	for _, c := range []struct{ action, value, want string }{
		{"add", "60", `{"Price":[49.90,"7",60]}`},
		{"set", "low", `{"Price":["low"]}`},
		{"remove", "49.9", `{"Price":["7"]}`},
		{"remove", "", `{}`},
	} {
		body := fmt.Appendf(nil, `{"ids": [%q], "action": %q, "name": "price", "value": %q}`, id, c.action, c.value)
		done := decoded[api.TagsChanged](s.send("PATCH /v1/tags", body))
		s.get("/v1/pictures/"+id).expect(200, `"tags":`+c.want)
		s.send("PATCH /v1/tags", body).expect(200, `{"changed":0}`)
		s.send("PATCH /v1/pictures", []byte(done.Undo)).expect(200, original)
	}
	s.send("PATCH /v1/tags", []byte(`{"ids": ["7", "x"], "action": "set", "name": "a", "value": "b"}`)).
		expect(200, `{"changed":0}`)
	same(t, strings.Count(string(s.get("/v1/export?id="+id).expect(200, "red.png").body), "\n"), 2)
}

func TestUsefulTagsComeFirst(t *testing.T) {
	s := newSite(t)
	for i, p := range decoded[api.Pictures](s.get("/v1/pictures")).Pictures {
		const tags = `{"tags": {"article": "A%d", "brand": "ours", "price": %[1]d, "size": %q}}`
		s.send("PATCH /v1/pictures/"+p.ID, fmt.Appendf(nil, tags, i, []string{"S", "S", "S", "M"}[i])).expect(200)
	}
	same(t, decoded[api.TagNames](s.get("/v1/tags?order=useful")).Names[2:], []string{"article", "brand"})
}

func TestOnlyAllowedSitesFrameAPublicPage(t *testing.T) {
	for public, want := range map[bool]string{true: "https://shop.example", false: "'none'"} {
		s := newSite(t, func(_ string, config *server.Config) {
			config.Public = public
			config.Origins = []string{"https://shop.example"}
		})
		_, framers, _ := strings.Cut(s.get("/").header.Get("Content-Security-Policy"), "frame-ancestors ")
		same(t, framers, want)
	}
}
