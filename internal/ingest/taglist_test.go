package ingest

import (
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/tag"
)

func TestATagListJoinsEachPicturesChanges(t *testing.T) {
	var list TagList
	list.Add(store.TagChange{ID: 1, Set: tag.Set{"size": {{Text: "38", IsNumber: true}}, "old": nil}})
	for id := store.ID(tagChunk + 1); id > 1; id-- {
		list.Add(store.TagChange{ID: id})
	}
	list.Add(store.TagChange{ID: 1, Clear: true, Set: tag.Set{"size": {{Text: "38"}, {Text: ""}}}})
	if pictures, _, err := list.Finish(); pictures != tagChunk+1 || err != nil {
		t.Fatalf("%d pictures, %v", pictures, err)
	}
	chunks := slices.Collect(list.Chunks)
	if len(chunks) != 2 || len(chunks[0]) != tagChunk || chunks[1][0].ID != tagChunk+1 {
		t.Fatalf("got %d chunks, the last of them %v", len(chunks), chunks[len(chunks)-1][0])
	}
	want := tag.Set{"size": {{Text: "38", IsNumber: true}, {Text: "38"}, {Text: ""}}, "old": nil}
	if diff := cmp.Diff(store.TagChange{ID: 1, Clear: true, Set: want}, chunks[0][0]); diff != "" {
		t.Error(diff)
	}
}

func TestATagListNamesTheChangeThatPassesALimit(t *testing.T) {
	var list TagList
	for i := range MaxTagValues + 5 {
		list.Add(store.TagChange{ID: 1, Set: tag.Set{"n": {{Text: strconv.Itoa(i)}}}})
	}
	if _, position, err := list.Finish(); position != MaxTagValues || err == nil {
		t.Errorf("got change %d, %v", position, err)
	}
}
