package huedex_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/huedex/huedex"
)

// Each folder in testdata/released is an index as a release wrote it, and is never
// changed. It has numbered(0) to numbered(69) as the files /pictures/NN.png, of which
// 68 was then pruned and 69 went missing; a damaged file; two tags; and one upload.
func TestReleasedIndexesOpenWhole(t *testing.T) {
	released, err := filepath.Glob("testdata/released/*")
	if err != nil || len(released) == 0 {
		t.Fatalf("no released index: %v", err)
	}
	for _, dir := range released {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			l := &library{t: t, root: "/pictures", indexAt: filepath.Join(t.TempDir(), "index")}
			must(t, os.CopyFS(l.indexAt, os.DirFS(dir)))
			l.open(huedex.MustExist())
			status, err := l.Status(t.Context())
			must(t, err)
			same(t, [5]int{13, 69, 1, 1, 1},
				[5]int{len(status.Methods), status.Pictures, status.Uploads, status.Missing, status.Skipped["damaged"]})
			same(t, []string{"07.png", "sku-1"}, l.passing(huedex.Filter{Where: "season=fall or price=49.9"}))
			_, err = l.Load(t.Context(), huedex.Key("sku-1"), 16)
			must(t, err)

			// The files are offline, so these answers come from the stored descriptors alone.
			for _, stored := range status.Methods {
				name := stored.Spec
				like := []huedex.Source{huedex.Bytes(numbered(42))}
				results, err := l.Search(t.Context(), huedex.Query{Like: like, Method: name, Top: 1})
				must(t, err)
				if hit := results.Hits[0]; l.name(hit.Record) != "42.png" || hit.Score < 0.99 || results.Uncovered > 0 {
					t.Errorf("%s found %s with %v, and missed %d", name, hit.Path, hit.Score, results.Uncovered)
				}
			}
			if added := l.add(huedex.Upload{Key: "new", Picture: huedex.Bytes(numbered(200))}); added.ID != "1000000072" {
				t.Errorf("the next id is %s", added.ID)
			}
		})
	}
}
