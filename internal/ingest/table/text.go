package table

import (
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxRowBytes is far above any real row. It stops an unclosed quotation mark,
// or a file that is no table, from being read into memory whole.
const maxRowBytes = 1 << 20

var (
	errLongRow = errors.New("the row is longer than 1 MiB; a quotation mark may not be closed")
	errNotText = errors.New(`this is not UTF-8 text; save the table as "CSV UTF-8"`)
)

// text reads a file as UTF-8 in which every line ends with a line feed.
type text struct {
	source   io.Reader
	afterCR  bool
	rowBytes int
}

func newText(r io.Reader) *text {
	return &text{source: transform.NewReader(r, encoding.BOMOverride(transform.Nop))}
}

func (t *text) startRow() { t.rowBytes = 0 }

// overrun allows for the buffer, which reads ahead of the row.
func (t *text) overrun() bool { return t.rowBytes > maxRowBytes+headerWindow }

func (t *text) Read(p []byte) (int, error) {
	if t.overrun() {
		return 0, io.EOF // The row is cut off, and then refused with its line.
	}
	n, err := t.source.Read(p)
	kept := p[:0]
	for _, b := range p[:n] {
		switch {
		case b == '\r':
			kept = append(kept, '\n')
		case b != '\n' || !t.afterCR:
			kept = append(kept, b)
		}
		t.afterCR = b == '\r'
	}
	t.rowBytes += len(kept)
	return len(kept), err
}

func isText(cells ...string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool {
		return !utf8.ValidString(cell) || strings.ContainsRune(cell, 0)
	})
}

// trimCells drops the padding of each cell, and the empty cells at the end.
func trimCells(cells []string) []string {
	used := 0
	for i, cell := range cells {
		cells[i] = strings.TrimFunc(cell, isPadding)
		if cells[i] != "" {
			used = i + 1
		}
	}
	return cells[:used]
}

func isPadding(r rune) bool {
	const zeroWidthSpace, byteOrderMark, endOfFileMark = '\u200b', '\ufeff', '\x1a'
	return unicode.IsSpace(r) || r == zeroWidthSpace || r == byteOrderMark || r == endOfFileMark
}
