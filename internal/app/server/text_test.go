package server_test

import "testing"

func TestOnlyATokenFindsTheWordsOfPaths(t *testing.T) {
	s := newSite(t, open)
	s.get("/v1/search?q=blue+flags").expect(200, `"reading":"blue; with the word \"flags\""`, "flag.png")
	s.get("/v1/query?q=blue+flags").expect(200, `"text":"blue, word:flags"`, `"words":[{"any_of":["flags"]}]`)
	for _, route := range []string{"search", "query", "palette", "counts"} {
		s.anonymous().get("/v1/"+route+"?q=blue+flags").expect(400, "no picture has it")
	}
	s.anonymous().get("/v1/search?where=file.name~flag").expect(403)
}

func TestColorNames(t *testing.T) {
	s := newSite(t, open)
	css := []byte(":root { --brand: purple; --red: #e00 }")
	s.anonymous().send("POST /v1/names", css).expect(401)
	s.send("POST /v1/names", css).expect(200, `{"name":"red","hex":"#ee0000","text":"my:red"}`)
	s.form("POST /v1/names", part{"file", "a.csv", []byte("name,hex\nInk,nonsense")}).expect(400, "line 2")
	same(t, s.get("/v1/search?q=brand&top=1").hits(), []string{"purple.png"})
	s.anonymous().get("/v1/vocabulary").expect(200, `{"text":"brand","kind":"color","hex":"#800080"}`)
	s.send("DELETE /v1/names?name=Brand", nil).expect(200, `{"names":[{"name":"red"`)
	s.send("DELETE /v1/names?name=Brand", nil).expect(404)
	s.send("DELETE /v1/names?all=true", nil).expect(200, `{"names":[]}`)
}

func TestRegionAndSort(t *testing.T) {
	s := newSite(t)
	id := s.id("shown/flag.png")
	s.get("/v1/palette?region=0,75%25,100%25,25%25&id="+id).expect(200, `"basic":"yellow","share":1`)
	example := part{"like", "a.png", bands("red", "green")}
	hits := s.form("POST /v1/search?method=color&top=1&region=0,75%25,50%25,25%25", example).hits()
	same(t, hits, []string{"green.png"})
	s.get("/v1/search?q=red&region=0,0,5,5").expect(400, "needs a picture")
	same(t, s.get("/v1/search?q=no+yellow&sort=hue").hits(), []string{"red.png", "green.png", "purple.png"})
}
