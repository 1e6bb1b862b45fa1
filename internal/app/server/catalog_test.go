package server_test

import (
	"fmt"
	"net/url"
	"sync"
	"testing"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/lists"
)

func TestAPicturesLife(t *testing.T) {
	s := newSite(t)
	const path = "/v1/keys/shoes/1.png"
	reply := s.send("PUT "+path+"?tag=price=49.90&tag=size=38&tag=size=39", bands("orange"))
	added := decoded[api.Outcome](reply.expect(201, `"added"`))
	same(t, s.get("/v1/search?q=orange&where=price<50").hits(), []string{"shoes/1.png"})
	s.send("PUT "+path, bands("orange")).expect(200, `"unchanged"`)
	s.form("PUT "+path, part{"picture", "x", bands("red")}).expect(200, `"replaced"`, added.ID)
	s.get(path).expect(200, `"tags":{"price":[49.90],"size":[38,39]}`)
	same(t, s.get("/v1/search?like_key=shoes/1.png&top=1").hits(), []string{"red.png"})
	s.send("PATCH "+path, []byte("\ufeff"+`{"tags": {"size": null, "sale": true, "sku": "007"}}`)).
		expect(200, `"tags":{"price":[49.90],"sale":["true"],"sku":["007"]}`)
	s.send("PATCH "+path, []byte(`{"clear": true}`)).expect(200, `"tags":{}`)
	s.send("DELETE "+path, nil).expect(200, `"deleted":1`)
	s.send("DELETE "+path, nil).expect(404)
	s.get("/v1/pictures/" + added.ID).expect(404)
}

func TestKeysAreTakenLiterally(t *testing.T) {
	s := newSite(t)
	for _, key := range []string{"a//b", "a/../b", "/rooted", "trailing/", ".", "..", "/", "50% off?#", "ü <b>"} {
		stored := s.send("PUT /v1/keys/"+(&url.URL{Path: key}).EscapedPath(), bands("red")).expect(201)
		same(t, decoded[api.Outcome](stored).Key, key)
		same(t, decoded[api.Picture](s.get("/v1/keys/"+url.PathEscape(key))).Key, key)
	}
}

func TestBatches(t *testing.T) {
	s := newSite(t)
	stored := decoded[api.Stored](s.form(
		"POST /v1/pictures",
		part{
			"picture",
			"x/a",
			bands("red"),
		},
		part{"picture", "bad", []byte("text")},
		part{"picture", "x/b", bands("blue")},
		part{"tags", "tags.json", []byte(`{"x/a": {"n": 1}}`)},
	))
	outcomes := lists.Map(stored.Results, func(o api.Outcome) string { return o.Key + " " + o.Result })
	same(t, outcomes, []string{"x/a added", "bad failed", "x/b added"})
	same(t, stored.Failed, 1)
	s.form("POST /v1/pictures?key=c", part{"picture", "ignored", bands("red")}).expect(200, `"key":"c"`)
	s.form("POST /v1/pictures", part{"picture", "d", bands("red")}, part{"tags", "", []byte(`{"typo": {}}`)}).
		expect(400, "typo")

	s.send("PATCH /v1/pictures", []byte(`{"changes": [{"key": "c", "tags": {"n": 3}}, {"key": "none"}]}`)).
		expect(404, "changes[1]")
	s.send("PATCH /v1/pictures", []byte(`{"changes": [{"key": "x/b", "tags": {"n": 2}}]}`)).expect(200, `"n":[2]`)
	same(t, s.get("/v1/search?where=n>0").hits(), []string{"x/a", "x/b"})
	found := decoded[api.Pictures](s.get("/v1/pictures?key=c&key=none&key=x/a"))
	same(t, lists.Map(found.Pictures, nameOf), []string{"c", "x/a"})
	s.send("POST /v1/pictures/delete", []byte(`{"keys": ["c", "none"], "ids": ["`+stored.Results[0].ID+`"]}`)).
		expect(200, `"deleted":2`)
	s.get("/v1/status").expect(200, `"uploads":1`)
}

func TestConcurrentUploadsEachGetTheirOwnAnswer(t *testing.T) {
	s := newSite(t)
	const keys, repeats = 12, 3
	replies := make([]reply, keys*repeats)
	var clients sync.WaitGroup
	for i := range replies {
		clients.Go(func() {
			replies[i], _ = s.try(
				fmt.Sprint("PUT /v1/keys/", i%keys),
				bands("red", []string{"blue", "green", "pink"}[i/keys]),
			)
		})
	}
	clients.Wait()
	added := 0
	for i, r := range replies {
		same(t, decoded[api.Outcome](r).ID, decoded[api.Picture](s.get(fmt.Sprint("/v1/keys/", i%keys))).ID)
		if r.status == 201 {
			added++
		}
	}
	same(t, added, keys)
}

func TestDuplicates(t *testing.T) {
	s := newSite(t)
	s.send("PUT /v1/keys/copy", bands("blue", "yellow")).expect(201)
	groups := decoded[api.Duplicates](s.get("/v1/duplicates")).Groups
	names := lists.Map(groups, func(group api.Copies) []string {
		return lists.Map(group.Pictures, func(member api.Member) string { return nameOf(member.Picture) })
	})
	same(t, names, [][]string{{"flag.png", "copy"}})
	s.get("/v1/duplicates?min_width=61").expect(200, `{"groups":[]}`)
	s.get("/v1/duplicates?edits=true&against="+url.QueryEscape(s.path("shown"))).expect(200, `"relation":"same_bytes"`)

	must(t, s.ix.Tag(t.Context(),
		huedex.TagChange{Picture: huedex.Key("copy"), Set: huedex.Tags{"who": {{Text: "Ann"}}}}))
	s.get("/v1/duplicates").expect(200, `"extra_tags":{"who":["Ann"]}`)
	s.send("PATCH /v1/duplicates", nil).expect(200, `"tags_merged":1`)
	s.get("/v1/pictures/"+groups[0].Pictures[0].ID).expect(200, `"who":["Ann"]`)
}
