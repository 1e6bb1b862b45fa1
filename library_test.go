package huedex_test

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/ingest/crawl"
)

// library is a folder of pictures with its index.
type library struct {
	*huedex.Index
	t             *testing.T
	root, indexAt string
}

func newLibrary(t *testing.T, options ...huedex.Option) *library {
	t.Helper()
	base, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	l := &library{t: t, root: filepath.Join(base, "pictures"), indexAt: filepath.Join(base, "index")}
	must(t, os.Mkdir(l.root, 0o755))
	l.open(options...)
	return l
}

// newSmallLibrary stores one cheap method, for the tests that are about files.
func newSmallLibrary(t *testing.T) *library {
	t.Helper()
	return newLibrary(t, huedex.WithMethods("moments"))
}

// open opens the index anew. Every test ends with a check of it.
func (l *library) open(options ...huedex.Option) {
	l.t.Helper()
	ix, err := huedex.Open(l.t.Context(), l.indexAt, options...)
	must(l.t, err)
	l.Index = ix
	l.t.Cleanup(func() {
		if problems, err := ix.Check(context.Background()); err != nil || len(problems) > 0 {
			l.t.Errorf("check: %v, %v", problems, err)
		}
		must(l.t, ix.Close())
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

// bands is a picture of equal horizontal bands.
func bands(width, height int, colors ...color.Color) image.Image {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i, c := range colors {
		draw.Draw(img, image.Rect(0, i*height/len(colors), width, height), image.NewUniform(c), image.Point{}, draw.Src)
	}
	return img
}

// encode leaves the pixels uncompressed, so that pictures of one size have files of one size.
func encode(img image.Image) []byte {
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&encoded, img); err != nil {
		panic(err)
	}
	return encoded.Bytes()
}

// numbered returns the file of the n-th of many distinct pictures.
func numbered(n int) []byte {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	colors := make([]color.Color, 4)
	for i := range colors {
		colors[i] = color.NRGBA{R: uint8(random.Uint32()), G: uint8(random.Uint32()), B: uint8(random.Uint32()), A: 255}
	}
	return encode(bands(24, 16, colors...))
}

func (l *library) path(name string) string { return filepath.Join(l.root, filepath.FromSlash(name)) }

func (l *library) write(name string, content []byte) {
	l.t.Helper()
	must(l.t, os.MkdirAll(filepath.Dir(l.path(name)), 0o755))
	must(l.t, os.WriteFile(l.path(name), content, 0o644))
}

// writeNumbered gives each name another picture.
func (l *library) writeNumbered(names ...string) {
	l.t.Helper()
	for i, name := range names {
		l.write(name, numbered(i))
	}
}

func (l *library) move(from, to string) {
	l.t.Helper()
	must(l.t, os.MkdirAll(filepath.Dir(l.path(to)), 0o755))
	must(l.t, os.Rename(l.path(from), l.path(to)))
}

// settle returns once the stamps of the files written so far can be trusted, a tick of the clock later.
func settle() {
	newest, err := os.MkdirTemp("", "settle")
	defer os.Remove(newest)
	for stat := (crawl.Stat{}); err == nil && !crawl.Unchanged(stat.Stamp, stat.Stamp); runtime.Gosched() {
		stat, err = crawl.StatFile(newest)
	}
}

type counts struct{ Added, Updated, Moved, Unchanged, Missing, Skipped, Offline int }

// sync indexes folders, by default the root, and checks the report.
func (l *library) sync(want counts, folders ...string) huedex.SyncReport {
	l.t.Helper()
	if len(folders) == 0 {
		folders = []string{l.root}
	}
	return l.syncWith(want, huedex.SyncOptions{Folders: folders})
}

func (l *library) syncWith(want counts, options huedex.SyncOptions) huedex.SyncReport {
	l.t.Helper()
	r, err := l.Sync(l.t.Context(), options)
	must(l.t, err)
	same(l.t, want, counts{r.Added, r.Updated, r.Moved, r.Unchanged, r.Missing, len(r.Skipped), len(r.Offline)})
	return r
}

func (l *library) record(name string) huedex.Record {
	l.t.Helper()
	record, err := l.Get(l.t.Context(), huedex.File(l.path(name)))
	must(l.t, err)
	return record
}

func (l *library) name(record huedex.Record) string {
	if record.Key != "" {
		return record.Key
	}
	name, _ := filepath.Rel(l.root, record.Path)
	return filepath.ToSlash(name)
}

// found returns the names of a query's hits, best first.
func (l *library) found(q huedex.Query) []string {
	l.t.Helper()
	results, err := l.Search(l.t.Context(), q)
	must(l.t, err)
	var names []string
	for _, hit := range results.Hits {
		names = append(names, l.name(hit.Record))
	}
	return names
}

// passing returns the sorted names of the pictures that pass a filter.
func (l *library) passing(filter huedex.Filter) []string {
	l.t.Helper()
	return slices.Sorted(slices.Values(l.found(huedex.Query{Filter: filter, Top: 10000})))
}

func (l *library) has(names ...string) {
	l.t.Helper()
	same(l.t, slices.Sorted(slices.Values(names)), l.passing(huedex.Filter{}))
}

func (l *library) tag(name, tag, value string) {
	l.t.Helper()
	set := huedex.Tags{tag: {huedex.ParseValue(value)}}
	must(l.t, l.Tag(l.t.Context(), huedex.TagChange{Picture: huedex.File(l.path(name)), Set: set}))
}

func TestNilMeansTheDefault(t *testing.T) {
	_, err := huedex.Bytes(numbered(1)).Decode(t.Context(), nil, 8)
	must(t, err)
	l := newLibrary(t, huedex.WithMethods("moments"), huedex.WithDecoder(nil))
	l.add(huedex.Upload{Key: "a", Picture: huedex.Bytes(numbered(1))})
}
