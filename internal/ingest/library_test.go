package ingest

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"math/bits"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
)

// library is a folder of pictures with its index. One worker reads the files in order of name.
type library struct {
	*Pipeline
	t    *testing.T
	root string
}

func newLibrary(t *testing.T) *library {
	s, err := embedded.Open(t.Context(), t.TempDir(), store.Options{Create: true})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return newLibraryOn(t, s)
}

func newLibraryOn(t *testing.T, s store.Store) *library {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return &library{&Pipeline{Store: s, Decoder: &picture.Decoder{}, Workers: 1}, t, root}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (l *library) path(name string) string { return filepath.Join(l.root, filepath.FromSlash(name)) }

// gray returns the file of a picture of one level, which was taken at a time unless that is empty.
func gray(level int, taken string) []byte {
	img := image.NewGray16(image.Rect(0, 0, 1, 1))
	img.SetGray16(0, 0, color.Gray16{Y: bits.ReverseBytes16(uint16(level))})
	var encoded bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.NoCompression, BufferPool: &pngBuffers}
	if err := encoder.Encode(&encoded, img); err != nil {
		panic(err)
	}
	if taken == "" {
		return encoded.Bytes()
	}
	return withChunk(encoded.Bytes(), "eXIf", exifOf(taken))
}

// exifOf returns a block whose first directory points to one with only DateTimeOriginal.
func exifOf(taken string) string {
	return "MM\x00*\x00\x00\x00\x08" +
		"\x00\x01\x87\x69\x00\x04\x00\x00\x00\x01\x00\x00\x00\x1a\x00\x00\x00\x00" +
		"\x00\x01\x90\x03\x00\x02\x00\x00\x00\x14\x00\x00\x00\x2c\x00\x00\x00\x00" + taken + "\x00"
}

const monday, friday = "2024:06:03 10:00:00", "2024:06:07 10:00:00"

// withChunk adds a chunk to a PNG file, right after its header.
func withChunk(file []byte, kind, content string) []byte {
	const headerEnd = 33
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(content))), kind+content...)
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
	return slices.Insert(file, headerEnd, chunk...)
}

// bufferPool spares each small picture a new compressor.
type bufferPool struct{ sync.Pool }

var pngBuffers bufferPool

func (p *bufferPool) Put(buffer *png.EncoderBuffer) { p.Pool.Put(buffer) }

func (p *bufferPool) Get() *png.EncoderBuffer {
	buffer, _ := p.Pool.Get().(*png.EncoderBuffer)
	return buffer
}

// write saves a picture of one gray level under each name.
func (l *library) write(level int, names ...string) {
	l.t.Helper()
	for _, name := range names {
		l.save(name, gray(level, ""))
	}
}

func (l *library) save(name string, content []byte) {
	l.t.Helper()
	must(l.t, os.MkdirAll(filepath.Dir(l.path(name)), 0o755))
	must(l.t, os.WriteFile(l.path(name), content, 0o644))
}

// replace saves through a temporary file, as most editors do.
func (l *library) replace(name string, content []byte) {
	l.t.Helper()
	l.save(name+".tmp", content)
	l.move(name+".tmp", name)
}

// settle returns once a file's stamp can be trusted, which is a tick of the clock after its last change.
func (l *library) settle(name string) {
	l.t.Helper()
	for {
		stat, err := crawl.StatFile(l.path(name))
		must(l.t, err)
		if crawl.Unchanged(stat.Stamp, stat.Stamp) {
			return
		}
		runtime.Gosched()
	}
}

// describeWith makes the index store a method.
func (l *library) describeWith(definition method.Definition) {
	l.t.Helper()
	m, err := method.Parse(definition.Name, definition)
	must(l.t, err)
	l.Columns = append(l.Columns, Column{ColumnOf(m), m})
	_, err = l.Store.Apply(l.t.Context(), &store.Batch{AddColumns: []store.Column{ColumnOf(m)}})
	must(l.t, err)
}

func (l *library) move(from, to string) {
	l.t.Helper()
	must(l.t, os.MkdirAll(filepath.Dir(l.path(to)), 0o755))
	must(l.t, os.Rename(l.path(from), l.path(to)))
}

func (l *library) remove(name string) {
	l.t.Helper()
	must(l.t, os.RemoveAll(l.path(name)))
}

// sync indexes some directories of the library, or else all of it.
func (l *library) sync(dirs ...string) Report {
	l.t.Helper()
	folders := []string{l.root}
	if len(dirs) > 0 {
		folders = nil
	}
	for _, dir := range dirs {
		folders = append(folders, l.path(dir))
	}
	return l.syncWith(Request{Folders: folders})
}

func (l *library) syncWith(request Request) Report {
	l.t.Helper()
	report, err := l.Sync(l.t.Context(), request)
	must(l.t, err)
	return report
}

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

// pictures returns the present pictures by name.
func (l *library) pictures() map[string]store.Record {
	l.t.Helper()
	roots, err := l.readRoots(l.t.Context())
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
	pictures := l.pictures()
	var batch store.Batch
	for _, name := range names {
		batch.Tags = append(batch.Tags, store.TagChange{ID: pictures[name].ID, Set: store.Tags{"was": {{Text: name}}}})
	}
	_, err := l.Store.Apply(l.t.Context(), &batch)
	must(l.t, err)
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
	same(l.t, want, got)
}
