package pgstore

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex"
)

func TestColorsOfSchema1AnswerAlikeBeforeAndAfterTheirConversion(t *testing.T) {
	admin, reader := releasedDatabase(t)
	answers := func(url string) (ids []string) {
		ix := openOn(t, "here", url)
		for _, q := range []huedex.Query{
			{Text: "green"}, {Text: "navy"}, {Text: "no pink", Filter: huedex.Filter{Where: "file.color=blue"}},
		} {
			results, err := ix.Search(t.Context(), q)
			if err != nil || len(results.Hits) == 0 || results.Uncovered > 0 {
				t.Fatalf("%+v gives %+v, %v", q, results, err)
			}
			for _, hit := range results.Hits {
				ids = append(ids, hit.ID)
			}
		}
		return ids
	}
	before := answers(reader)
	_, err := openOn(t, "here", admin).Add(t.Context())
	must(t, err)
	if diff := cmp.Diff(before, answers(reader)); diff != "" {
		t.Error(diff)
	}
}
