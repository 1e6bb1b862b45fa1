package pgstore

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/query"
)

func TestEveryKindOfWriteIsSeenThroughAMirror(t *testing.T) {
	ctx, url, dir := t.Context(), oneNode(t), t.TempDir()
	writer := openOn(t, "here", url, huedex.WithMethods("look", "color"))
	reader := openOn(t, "here", url, huedex.WithMirror(huedex.Mirror{Dir: t.TempDir()}))
	sync := func(ix *huedex.Index) error {
		_, err := ix.Sync(ctx, huedex.SyncOptions{Folders: []string{dir}})
		return err
	}
	file := func(name string) string { return filepath.Join(dir, name) }
	upload := huedex.Key("sku")
	// answers has the errors too, since a method or a name may be unknown.
	answers := func(ix *huedex.Index) (all []any) {
		like := []huedex.Source{upload}
		for _, q := range []huedex.Query{
			{Text: "purple"}, {Text: "ourbrand"}, {Like: like, Method: "vector:name=v"}, {Like: like, Method: "moments"},
		} {
			results, err := ix.Search(ctx, q)
			all = append(all, results, fmt.Sprint(err))
		}
		_, err := ix.Load(ctx, upload, 8)
		return append(all, fmt.Sprint(err))
	}
	writes := []struct {
		name  string
		write func() error
	}{
		{"files", func() error {
			return errors.Join(os.WriteFile(file("a.png"), flat(t, 10), 0o600), sync(writer))
		}},
		{"an upload", func() error {
			_, err := writer.Add(ctx, huedex.Upload{Key: "sku", Picture: huedex.Bytes(flat(t, 200))})
			return err
		}},
		{"a move", func() error { return errors.Join(os.Rename(file("a.png"), file("b.png")), sync(writer)) }},
		{"a tag", func() error {
			return writer.Tag(ctx, huedex.TagChange{Picture: upload, Set: huedex.Tags{"price": {huedex.Number(5)}}})
		}},
		{"a color name", func() error {
			name := query.Named{Name: "ourbrand", Color: query.Exact{R: 200, G: 40, B: 55}}
			return writer.ChangeColorNames(ctx, huedex.NameChange{Set: []query.Named{name}})
		}},
		{"vectors", func() error {
			_, err := writer.SetVectors(ctx, "v", func(yield func(huedex.Vector, error) bool) {
				for _, picture := range []huedex.Source{upload, huedex.File(file("b.png"))} {
					yield(huedex.Vector{Picture: picture, Values: []float32{1, 2}}, nil)
				}
			})
			return err
		}},
		{"a new method", func() error { return sync(openOn(t, "here", url, huedex.WithMethods("moments"))) }},
		{"a dropped method", func() error { return writer.DeleteVectors(ctx, "v") }},
		{"a removed folder", func() error {
			_, err := writer.Remove(ctx, dir)
			return err
		}},
	}
	before := answers(reader)
	for _, w := range writes {
		must(t, w.write())
		got := answers(reader)
		if diff := cmp.Diff(answers(writer), got); diff != "" || cmp.Equal(before, got) {
			t.Errorf("after %s, the answers are as before, or else: %s", w.name, diff)
		}
		before = got
		want, writerErr := writer.Status(ctx)
		status, err := reader.Status(ctx)
		must(t, errors.Join(writerErr, err))
		want.Mirror = &huedex.MirrorStatus{State: huedex.MirrorCurrent, Bytes: status.Mirror.Bytes}
		if diff := cmp.Diff(want, status); diff != "" {
			t.Errorf("after %s: %s", w.name, diff)
		}
	}
}
