package server_test

import (
	"testing"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
)

func TestGroupsAndSpellingsCountOnce(t *testing.T) {
	s := newSite(t)
	must(t, s.ix.Tag(t.Context(),
		huedex.TagChange{Picture: huedex.File(s.path("shown/red.png")), Set: huedex.Tags{"lot": {huedex.Number(50)}}},
		huedex.TagChange{
			Picture: huedex.File(s.path("shown/deep/green.png")), Set: huedex.Tags{"Lot": {huedex.ParseValue("50.00")}},
		}))
	hits := decoded[api.Results](s.get("/v1/search?q=green&where=lot&group_by=lot")).Hits
	if len(hits) != 1 || nameOf(hits[0].Picture) != "green.png" || hits[0].Others != 1 {
		t.Errorf("got %+v, want green.png and one other", hits)
	}
	for parameters, want := range map[string]int{"": 2, "&group_by=lot": 1} {
		counts := decoded[api.Counts](s.get("/v1/counts?tag=lot&where=lot=50" + parameters))
		same(t, counts.Pictures, want)
		same(t, counts.Tags["lot"], []api.ValueCount{{Value: 50.0, Pictures: want}})
	}
	s.get("/v1/search?group_by=absent").expect(400)
}
