package pgstore

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex"
)

func flat(t *testing.T, level uint8) []byte {
	img := image.NewRGBA(image.Rect(0, 0, 16, 16))
	draw.Draw(img, img.Rect, image.NewUniform(color.RGBA{level, 40, 255 - level, 255}), image.Point{}, draw.Src)
	var encoded bytes.Buffer
	must(t, png.Encode(&encoded, img))
	return encoded.Bytes()
}

func openOn(t *testing.T, host, location string, options ...huedex.Option) *huedex.Index {
	ix, err := huedex.Open(t.Context(), location, append(options, huedex.WithStore(Open), huedex.WithHost(host))...)
	must(t, err)
	t.Cleanup(func() { must(t, ix.Close()) })
	return ix
}

func TestTwoHostsAndCopiesBothWays(t *testing.T) {
	ctx, url, dir := t.Context(), oneNode(t), t.TempDir()
	// Both hosts have a folder at the same path, with other files in it.
	index := func(host, name string, level uint8) *huedex.Index {
		ix := openOn(t, host, url, huedex.WithMethods("look", "color"))
		must(t, errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)))
		must(t, os.WriteFile(filepath.Join(dir, name), flat(t, level), 0o600))
		_, err := ix.Sync(ctx, huedex.SyncOptions{Folders: []string{dir}})
		must(t, err)
		return ix
	}
	index("there", "theirs.png", 10)
	shared := index("here", "ours.png", 100)
	tags := huedex.Tags{"price": {huedex.Number(5)}}
	_, err := shared.Add(ctx, huedex.Upload{Key: "sku", Picture: huedex.Bytes(flat(t, 200)), Tags: tags})
	must(t, err)

	q := huedex.Query{Text: "purple", Palette: 2}
	want, err := shared.Search(ctx, q)
	if err != nil || len(want.Hits) != 3 {
		t.Fatalf("got %v, %v, want the pictures of both hosts and the upload", want.Hits, err)
	}
	copies := func(source, destination *huedex.Index, wantReport huedex.CopyReport) {
		t.Helper()
		report, err := huedex.Copy(ctx, source, destination, nil)
		must(t, err)
		got, err := destination.Search(ctx, q)
		must(t, err)
		if diff := cmp.Diff(wantReport, report) + cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
		_, err = destination.Load(ctx, huedex.Key("sku"), 8)
		must(t, err)
	}
	embedded, sharded := openOn(t, "here", t.TempDir()), openOn(t, "here", twoShards(t))
	copies(shared, embedded, huedex.CopyReport{Copied: 3})
	copies(embedded, sharded, huedex.CopyReport{Copied: 3})
	copies(sharded, shared, huedex.CopyReport{Unchanged: 3})

	// A method that is added later reaches the pictures that were already copied.
	_, err = openOn(t, "here", url, huedex.WithMethods("moments")).Sync(ctx, huedex.SyncOptions{})
	must(t, err)
	copies(shared, sharded, huedex.CopyReport{Copied: 2, Unchanged: 1})
	found, err := sharded.Search(ctx, huedex.Query{Method: "moments", Like: []huedex.Source{huedex.Key("sku")}})
	if err != nil || len(found.Hits) != 1 || found.Uncovered != 1 {
		t.Errorf("got %+v, %v, want this host's picture, and the other's uncovered", found, err)
	}
}

func TestGroupsAndCountsAreThoseOfTheEmbeddedStore(t *testing.T) {
	ctx := t.Context()
	embedded := openOn(t, "here", t.TempDir(), huedex.WithMethods("color"))
	for i := range 24 {
		lot := huedex.ParseValue(fmt.Sprint(i%7, []string{"", ".0"}[i%2]))
		tags := huedex.Tags{[]string{"lot", "Lot", "other"}[i%3]: {lot}}
		content := huedex.Bytes(flat(t, uint8(i/2*20)))
		_, err := embedded.Add(ctx, huedex.Upload{Key: fmt.Sprint(i), Picture: content, Tags: tags})
		must(t, err)
	}
	sharded := openOn(t, "here", twoShards(t))
	_, err := huedex.Copy(ctx, embedded, sharded, nil)
	must(t, err)
	answers := func(ix *huedex.Index, q huedex.Query) (all []any) {
		counts, err := ix.Count(ctx, q, huedex.CountOptions{Tags: []string{"lot"}, BasicColors: true})
		must(t, err)
		for more := true; more; more = q.After != "" {
			page, err := ix.Search(ctx, q)
			must(t, err)
			all = append(all, page)
			q.After = page.Next
		}
		return append(all, counts)
	}
	for _, name := range []string{"", "lot", "file.hash"} {
		q := huedex.Query{Text: "purple", GroupBy: name, Top: 5}
		if diff := cmp.Diff(answers(embedded, q), answers(sharded, q)); diff != "" {
			t.Errorf("by %q: %s", name, diff)
		}
	}
}

// A run with many new files lists the index's hashes, and then looks up only those that it has.
func TestMovesAreFoundAmongManyNewFiles(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	ix := openOn(t, "here", oneNode(t), huedex.WithMethods("moments"), huedex.WithThreads(1))
	write := func(name string, level int) {
		must(t, os.WriteFile(filepath.Join(dir, name), flat(t, uint8(level)), 0o600))
	}
	sync := func() huedex.SyncReport {
		report, err := ix.Sync(ctx, huedex.SyncOptions{Folders: []string{dir}})
		must(t, err)
		return report
	}
	write("moved.png", 0)
	write("missing.png", 1)
	sync()
	must(t, os.Remove(filepath.Join(dir, "missing.png")))
	sync()
	for i := range 100 {
		write(fmt.Sprintf("new%d.png", i), 2+i)
	}
	must(t, os.Rename(filepath.Join(dir, "moved.png"), filepath.Join(dir, "z1.png")))
	write("z2.png", 1)
	if report := sync(); report.Added != 100 || report.Moved != 2 || report.Missing != 0 {
		t.Errorf("got %+v, want 100 added and 2 moved", report)
	}
}
