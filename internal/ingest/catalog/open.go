package catalog

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/ingest/table"
)

// MaxBytes is the size limit of a catalog, once unpacked. It holds ten million usual rows.
const MaxBytes = 2 << 30

// Load returns a catalog's content, unpacked if it is gzipped, and without a byte order mark.
// The name stands for it in errors.
func Load(r io.Reader, name string) ([]byte, error) {
	tooLarge := fmt.Errorf("%s is over the limit of %s; split it", name, humanize.IBytes(MaxBytes))
	if file, isFile := r.(*os.File); isFile {
		if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
			return nil, tooLarge
		}
	}
	buffered := bufio.NewReader(r)
	r = buffered
	var err error
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		r, err = gzip.NewReader(buffered)
	}
	var data []byte
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxBytes+1))
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, fmt.Errorf("%s is cut short", name)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case int64(len(data)) > MaxBytes:
		return nil, tooLarge
	}
	return data, nil
}

// LoadFile is Load for the file at a path.
func LoadFile(path string) ([]byte, error) {
	file, err := os.Open(crawl.ExpandHome(path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Load(file, path)
}

// ReadImports reads a catalog of pictures to import. Its content tells its format.
func ReadImports(data []byte, name string, options Options) (*Table, error) {
	t := &Table{name: name, options: options, rowsOfKey: map[string]int32{}}
	var err error
	switch start := bytes.TrimSpace(data[:min(len(data), 1024)]); {
	case bytes.HasPrefix(start, []byte("<")):
		t.format = merchantXML(data, name)
	case bytes.HasPrefix(start, []byte("{")):
		err = t.openIIIF(data)
	default:
		return t, t.readImportTable(data)
	}
	if err != nil {
		return nil, err
	}
	return t, t.survey()
}

// ReadTags reads a table in which each row names an indexed picture by its file, key or id.
func ReadTags(data []byte, name string, options Options) (*Table, error) {
	t := &Table{name: name, options: options}
	key := table.Column{Name: "key"}
	// Beside a file or an id, sku is a tag.
	keyAlone := table.Column{Name: "key", Aliases: []string{"sku"}}
	file := table.FileColumn()
	return t, t.readTable(data, []tableKind{
		exportedTable, plainTable(file, key), plainTable(file), plainTable(key),
		plainTable(table.Column{Name: "id"}), plainTable(keyAlone),
	})
}

// Entries yields the rows of a table of tags.
func (t *Table) Entries() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		// The survey has read these rows without an error.
		for r := range t.rows {
			entry := Entry{Line: r.line, Key: r.key, ID: r.id, Tags: t.newTags()}
			if len(r.files) > 0 {
				entry.File = r.files[0]
			}
			t.addTags(entry.Tags, r, nil)
			if r.exact != nil {
				entry.Tags = r.exact
			}
			if !yield(entry) {
				return
			}
		}
	}
}

// Locate returns the path of a file that the catalog at a path names. A relative one starts from
// root or, if that is empty, from the catalog's folder or the current one. Its accents may be
// composed otherwise than on the disk, as when the files or the catalog come from a Mac.
func Locate(catalog, root, file string) string {
	file = crawl.ExpandHome(filepath.FromSlash(file))
	bases := []string{filepath.Dir(crawl.ExpandHome(catalog)), "."}
	if filepath.IsAbs(file) {
		bases = []string{""}
	} else if root != "" {
		bases = []string{crawl.ExpandHome(root)}
	}
	for _, base := range bases {
		for _, spelling := range slices.Compact([]string{file, norm.NFC.String(file), norm.NFD.String(file)}) {
			path := filepath.Join(base, spelling)
			if _, err := os.Stat(path); err == nil {
				return path
			}
		}
	}
	return filepath.Join(bases[0], file)
}
