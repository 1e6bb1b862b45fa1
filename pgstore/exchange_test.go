package pgstore

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex"
)

func TestFeedsVectorsAndExportsAreThoseOfTheEmbeddedStore(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	importRows := func(ix *huedex.Index, rows int) {
		table := "sku,file,price\n"
		for i := range rows {
			table += fmt.Sprintf("%d,%d.png,%[1]d\n", i/2, i)
			must(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".png")), flat(t, uint8(i*5)), 0o600))
		}
		must(t, os.WriteFile(filepath.Join(dir, "feed.csv"), []byte(table), 0o600))
		feed, err := huedex.ReadFeed(ctx, filepath.Join(dir, "feed.csv"), huedex.FeedOptions{})
		must(t, err)
		_, err = ix.ImportFeed(ctx, feed, huedex.ImportOptions{Prune: true})
		must(t, err)
	}
	describe := func(location string) (lines []string) {
		ix := openOn(t, "here", location, huedex.WithMethods("look", "color"), huedex.WithThreads(1))
		importRows(ix, 44)
		_, err := ix.SetVectors(ctx, "v", func(yield func(huedex.Vector, error) bool) {
			for i := range 20 {
				yield(huedex.Vector{Picture: huedex.Key(fmt.Sprint(i)), Values: []float32{9, float32(i % 7), float32(i)}}, nil)
			}
		})
		must(t, err)
		importRows(ix, 36)
		for _, spec := range []string{"look", "look+vector:name=v"} {
			must(t, ix.Export(ctx, huedex.ExportOptions{Method: spec, Neighbors: 1}, func(p huedex.Exported) error {
				lines = append(lines, fmt.Sprintf("%s %v %s %.9f", p.Key, p.Tags, p.Neighbors[0].Key, p.Neighbors[0].Score))
				return nil
			}))
		}
		return lines
	}
	want := describe(t.TempDir())
	if diff := cmp.Diff(want, describe(twoShards(t))); diff != "" || len(want) != 36+18 {
		t.Errorf("%d lines: %s", len(want), diff)
	}
}
