package ingest

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded"
	"github.com/huedex/huedex/picture"
)

// library is a folder of pictures with its index. One worker reads the files in order of name.
type library struct {
	*Pipeline
	t    *testing.T
	root string
}

func newLibrary(t *testing.T) *library {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	s, err := embedded.Open(t.Context(), t.TempDir(), store.Options{Create: true})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return &library{&Pipeline{Store: s, Decoder: &picture.Decoder{}, Workers: 1, Committed: func() {}}, t, root}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (l *library) path(name string) string { return filepath.Join(l.root, filepath.FromSlash(name)) }

// write saves a picture of one gray level under each name.
func (l *library) write(level uint8, names ...string) {
	l.t.Helper()
	img := image.NewGray(image.Rect(0, 0, 1, 1))
	img.SetGray(0, 0, color.Gray{Y: level})
	var encoded bytes.Buffer
	must(l.t, png.Encode(&encoded, img))
	for _, name := range names {
		must(l.t, os.MkdirAll(filepath.Dir(l.path(name)), 0o755))
		must(l.t, os.WriteFile(l.path(name), encoded.Bytes(), 0o644))
	}
}

func (l *library) move(from, to string) {
	l.t.Helper()
	must(l.t, os.Rename(l.path(from), l.path(to)))
}

func (l *library) remove(name string) {
	l.t.Helper()
	must(l.t, os.RemoveAll(l.path(name)))
}

func (l *library) sync() {
	l.t.Helper()
	l.syncWith(Request{Folders: []string{l.root}})
}

func (l *library) syncWith(request Request) {
	l.t.Helper()
	_, err := l.Sync(l.t.Context(), request)
	must(l.t, err)
}

// pictures returns the present pictures by name.
func (l *library) pictures() map[string]store.Record {
	l.t.Helper()
	roots, err := l.roots(l.t.Context())
	must(l.t, err)
	pictures := map[string]store.Record{}
	for page, err := range store.Pages(l.t.Context(), l.Store, store.Listing{Limit: commitSize}) {
		must(l.t, err)
		for _, record := range page {
			folder, _ := roots.Folder(record.Folder)
			name, err := filepath.Rel(l.root, filepath.Join(folder.Path, record.Key))
			must(l.t, err)
			pictures[filepath.ToSlash(name)] = record
		}
	}
	return pictures
}

// tag notes on each picture the name that it has now.
func (l *library) tag(names ...string) {
	l.t.Helper()
	for _, name := range names {
		change := store.TagChange{ID: l.pictures()[name].ID, Set: store.Tags{"was": {{Text: name}}}}
		_, err := l.apply(l.t.Context(), &store.Batch{Tags: []store.TagChange{change}})
		must(l.t, err)
	}
}

// notes has each present picture's name, with the one that it was tagged under.
type notes map[string]string

func (l *library) has(want notes) {
	l.t.Helper()
	got := notes{}
	for name, record := range l.pictures() {
		got[name] = ""
		for _, value := range record.Tags["was"] {
			got[name] = value.Text
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		l.t.Fatalf("(-want +got)\n%s", diff)
	}
}
