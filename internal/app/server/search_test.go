package server_test

import (
	"bytes"
	"encoding/json"
	"image/png"
	"net/url"
	"strings"
	"testing"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/lists"
)

func TestSearchGivesTheLibrarysAnswer(t *testing.T) {
	s := newSite(t)
	red, green := s.id("shown/red.png"), s.id("shown/deep/green.png")
	ids := func(ids ...string) []huedex.Source { return lists.Map(ids, huedex.ID) }
	deep := s.path("shown/deep")
	for parameters, q := range map[string]huedex.Query{
		"":                                   {},
		"q=&like=&like=" + red:               {Like: ids(red)},
		"q=blue+50%25,yellow&explain=true":   {Text: "blue 50%,yellow", Explain: true},
		"q=red&min_score=0.5&palette=2":      {Text: "red", MinScore: 0.5, Palette: 2},
		"q=red&background=keep&top=2":        {Text: "red", Background: huedex.KeepBackground, Top: 2},
		"q=white&background=interior&top=2":  {Text: "white", Background: huedex.KeepInterior, Top: 2},
		"like=" + red + "&like=" + green:     {Like: ids(red, green)},
		"like=" + red + "&unlike=" + green:   {Like: ids(red), Unlike: ids(green)},
		"like=" + red + "&method=moments":    {Like: ids(red), Method: "moments"},
		"type=jpg,png&orientation=landscape": {Filter: huedex.Filter{Types: []string{"png"}}},
		"where=file.width>60":                {Filter: huedex.Filter{Where: "file.width>60"}},
		"min_width=61":                       {Filter: huedex.Filter{MinWidth: 61}},
		"where=a&where=not+a":                {Filter: huedex.Filter{Where: "a and not a"}},
		"min_height=49":                      {Filter: huedex.Filter{MinHeight: 49}},
		"taken=2020..":                       {Filter: huedex.Filter{Taken: "2020.."}},
		"folder=" + url.QueryEscape(deep):    {Filter: huedex.Filter{Folders: []string{deep}}},
	} {
		results, err := s.ix.Search(t.Context(), q)
		must(t, err)
		want, err := json.Marshal(api.NewResults(results))
		must(t, err)
		if got := bytes.TrimSpace(s.get("/v1/search?" + parameters).expect(200).body); !bytes.Equal(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", parameters, got, want)
		}
	}
}

func TestSearchWithFiles(t *testing.T) {
	s := newSite(t)
	same(t, s.send("POST /v1/search?top=1", bands("blue", "yellow")).hits(), []string{"flag.png"})
	judged := s.form("POST /v1/search",
		part{"like", "a", bands("purple")}, part{"unlike", "b", bands("red")}, part{"top", "", []byte("1")})
	same(t, judged.hits(), []string{"purple.png"})
	same(t, s.form("POST /v1/search?top=1", part{"sketch", "blob", bands("", "yellow")}).hits(), []string{"flag.png"})
	same(t, s.send("POST /v1/search?top=1&q=green", nil).hits(), []string{"green.png"})
}

func TestPagingVisitsEachPictureOnce(t *testing.T) {
	s := newSite(t)
	var searched, listed []string
	for after := ""; ; {
		page := decoded[api.Results](s.get("/v1/search?q=red&top=3&after=" + url.QueryEscape(after)))
		searched = append(searched, lists.Map(page.Hits, func(hit api.Hit) string { return nameOf(hit.Picture) })...)
		if after = page.Next; after == "" {
			break
		}
	}
	same(t, searched, s.get("/v1/search?q=red").hits())
	for after := ""; ; {
		page := decoded[api.Pictures](s.get("/v1/pictures?top=2&after=" + after))
		listed = append(listed, lists.Map(page.Pictures, nameOf)...)
		if after = page.Next; after == "" {
			break
		}
	}
	same(t, listed, s.get("/v1/search").hits())
	same(t, len(listed), 4)
}

func TestPalettesAndCounts(t *testing.T) {
	s := newSite(t)
	red, flag := s.id("shown/red.png"), s.id("shown/flag.png")
	s.send("PATCH /v1/pictures/"+red, []byte(`{"tags": {"size": [38, 39]}}`)).expect(200)
	s.send("PATCH /v1/pictures/"+flag, []byte(`{"tags": {"size": 39}}`)).expect(200)
	colors := func(r reply) int { return len(decoded[api.Palette](r).Colors) }
	same(t, colors(s.get("/v1/palette?background=keep")), 5)
	same(t, colors(s.get("/v1/palette?colors=2")), 2)
	same(t, colors(s.get("/v1/palette?background=keep&id="+red+"&id="+flag)), 3)
	s.get("/v1/palette?where=size=38").expect(200, `"name":"red","basic":"red","share":1}`)
	s.get("/v1/palette?id="+red).expect(200, `"name":"red","basic":"red","share":1}`)
	s.send("POST /v1/palette", bands("green")).expect(200, `"name":"green","basic":"green","share":1}`)

	s.get("/v1/tags").expect(200, `{"names":["size"]}`)
	s.get("/v1/counts?tag=size&values=1&colors=basic").
		expect(200, `"pictures":4,"tags":{"size":[{"value":39,"pictures":2}]}`,
			`{"color":"purple","pictures":1,"mostly":1,"main":1}`)
	s.get("/v1/counts?tag=size&q=red&min_score=0.8").
		expect(200, `"pictures":1,"tags":{"size":[{"value":38,"pictures":1},{"value":39,"pictures":1}]}`)
	s.get("/v1/counts?tag=size&id="+flag).expect(200, `"pictures":1,"tags":{"size":[{"value":39,"pictures":1}]}`)
	s.form("POST /v1/counts?colors=red,green&tag=size",
		part{"picture", "a", bands("red")}, part{"picture", "b", bands("red", "blue", "red", "blue")},
	).expect(200, `{"pictures":2,"tags":{"size":[]},`,
		`"colors":[{"color":"red","pictures":2,"mostly":1,"main":2},`+
			`{"color":"green","pictures":0,"mostly":0,"main":0}]}`)
}

func TestStudyingMethods(t *testing.T) {
	s := newSite(t)
	red := s.id("shown/red.png")
	indexed := s.get("/v1/describe?method=hist&id="+red).expect(200, `"method":"hist"`)
	same(t, indexed.body, s.send("POST /v1/describe?method=hist", bands("red")).body)
	s.form("POST /v1/compare?method=hist&a="+red, part{"b", "b", bands("red")}).
		expect(200, `{"scores":[{"method":"hist","score":1,"distance":0}]}`)
	same(t, len(decoded[api.Comparisons](s.get("/v1/compare?a="+red+"&b="+red)).Scores), len(huedex.Methods()))
	_, err := png.Decode(bytes.NewReader(s.get("/v1/drawing?id=" + red).expect(200).body))
	must(t, err)
	s.get("/v1/methods").expect(200, `"name":"dsch"`)
	s.get("/v1/vocabulary").expect(200, `"text":"teal","kind":"color"`)
	s.get("/v1/query?q=css:teal+60%25+on+top,pastel").expect(200,
		`{"text":"css:teal 60% on top","color":"css:teal","hex":"#008080",`+
			`"amount":"about","share":0.6,"place":"on top"}`,
		`"color":"pastel","amount":"any"`)
}

func TestEditingAQuery(t *testing.T) {
	s := newSite(t)
	for _, c := range []struct{ text, edits, want string }{
		{"", "add=teal&add=coral&share=60&share=20", "teal 60%, coral 20%"},
		{"teal 80%, coral 20%, no red", "add=black", "teal 53%, coral 13%, no red, black"},
		{"teal 30%", "add=black", "teal 30%, black"},
		{"mostly teal on top, red", "recolor=1&color=%23123456", "mostly #123456 on top, red"},
		{"teal, red", "remove=1", "red"},
		{"teal", "remove=1", ""},
		{"teal, at least 50% red, coral", "share=80&share=0&share=20", "teal 40%, at least 50% red, coral 10%"},
	} {
		same(t, decoded[api.Query](s.get("/v1/query?q="+url.QueryEscape(c.text)+"&"+c.edits)).Text, c.want)
	}
	for _, edits := range []string{"remove=2", "recolor=1", "add=red,blue", "share=101", "share=1&share=1"} {
		s.get("/v1/query?q=teal&" + edits).expect(400)
	}
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	s := newSite(t)
	for _, c := range []struct {
		request, body string
		status        int
		says          string
	}{
		{"GET /v1/search?q=red,+bule", "", 400, `"query":{"start":5,"end":9,"suggestion":"blue"}`},
		{"GET /v1/query?q=bule", "", 400, `"suggestion":"blue"`},
		{"GET /v1/search?q=teal+60%", "", 400, "%25"},
		{"GET /v1/search?q=" + strings.Repeat("red,", 251), "", 400, "1000"},
		{"GET /v1/search?top=1001", "", 400, "top: expected number"},
		{"GET /v1/search?min_score=NaN", "", 400, "score"},
		{"GET /v1/search?tpo=5", "", 400, "tpo: unknown"},
		{"GET /v1/search?method=look&method=hist", "", 400, "only once"},
		{"GET /v1/search?where=a=1&where=b<50)+or+(b>100", "", 400, "position"},
		{"GET /v1/search?where=price<", "", 400, "position"},
		{"GET /v1/search?after=x", "", 400, "next"},
		{"GET /v1/search?method=nonsense&q=red", "", 400, "nonsense"},
		{"GET /v1/search?method=dsch&like=" + s.id("shown/red.png"), "", 409, "--method dsch"},
		{"GET /v1/search?like=7", "", 404, "not in the index"},
		{"GET /v1/search?" + strings.Repeat("like=7&", 101), "", 400, "at most 100"},
		{"GET /v1/palette?id=7&q=red", "", 400, "not both"},
		{"GET /v1/describe", "", 400, "one picture"},
		{"GET /v1/pictures/7/thumbnail?size=500", "", 400, "480"},
		{"GET /v1/nothing", "", 404, "no such route"},
		{"DELETE /v1/search", "", 405, "GET, POST"},
		{"POST /v1/search", "words", 415, "not a picture"},
		{"POST /v1/search", string(bands("red")[:40]), 422, "damaged PNG"},
		{"PUT /v1/keys/a", "", 400, "one picture"},
		{"PUT /v1/keys/a?tag=sale", string(bands("red")), 400, "name=value"},
		{"PUT /v1/keys/" + strings.Repeat("k", 1025), string(bands("red")), 400, "1024"},
		{"PATCH /v1/keys/a", `{"tags": {"a": {}}}`, 400, "text or numbers"},
		{"PATCH /v1/keys/a", `{"color": "red"}`, 400, "color"},
		{"PATCH /v1/keys/a", "{\"tags\": {\"a\": \"caf\xe9\"}}", 400, "UTF-8"},
		{"PATCH /v1/keys/a", `{`, 400, "JSON"},
		{"POST /v1/pictures/delete", `{"keys": [` + strings.Repeat(`"k",`, 1000) + `"k"]}`, 413, "1000"},
		{"DELETE /v1/pictures/" + s.id("shown/red.png"), "", 400, "would come back"},
	} {
		r := s.send(c.request, []byte(c.body)).expect(c.status, c.says)
		same(t, r.header.Get("Content-Type"), "application/problem+json")
	}
	curl := s.with("Content-Type", "application/x-www-form-urlencoded")
	curl.send("POST /v1/search", []byte("q=red")).expect(415, "parameters go in the URL")
	curl.send("POST /v1/search", bands("red")).expect(200)
	s.form("POST /v1/search", part{"image", "a", bands("red")}).expect(400, "like or unlike or sketch")
	s.with("Content-Type", "multipart/form-data; boundary=x").
		send("POST /v1/search", []byte("--x\r\nContent-")).
		expect(400, "body")
}
