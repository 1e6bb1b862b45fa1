// Package table reads CSV files as people and spreadsheets save them, and
// writes ones that are safe to open in a spreadsheet.
package table

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
)

// Reader streams the rows under a table's header.
type Reader struct {
	name    string
	text    *text
	records *csv.Reader
	header  header
	// line is where the last row started, counting from the header.
	line int
}

// ErrQuote is the error for a row that breaks the rules of quoting.
var ErrQuote = errors.New(`a quotation mark is out of place or never closed; write 5" disk as "5"" disk"`)

// NewReader reads up to the header: the first row that has the columns of one
// of the layouts. The name stands for the table in errors.
func NewReader(r io.Reader, name string, layouts ...Layout) (*Reader, error) {
	reader := &Reader{name: name, text: newText(r)}
	buffered := bufio.NewReaderSize(reader.text, headerWindow)
	start, err := buffered.Peek(headerWindow)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if reader.header, err = findHeader(name, string(start), err != nil, layouts); err != nil {
		return nil, err
	}
	if _, err := buffered.Discard(reader.header.size); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	reader.records = newRecords(buffered, reader.header.separator)
	return reader, nil
}

func newRecords(r io.Reader, separator rune) *csv.Reader {
	records := csv.NewReader(r)
	records.Comma = separator
	records.FieldsPerRecord = -1
	// Between tabs, this would swallow empty cells.
	records.TrimLeadingSpace = separator != '\t'
	return records
}

// Has reports whether the header has a column of its layout.
func (r *Reader) Has(column string) bool { return len(r.header.positions[column]) > 0 }

// Heading returns a column's heading as the table has it, or "".
func (r *Reader) Heading(column string) string {
	if !r.Has(column) {
		return ""
	}
	return r.header.cells[r.header.positions[column][0]]
}

// Layout returns the position of the table's layout among those given to [NewReader].
func (r *Reader) Layout() int { return r.header.kind }

// Separator returns the character between cells.
func (r *Reader) Separator() rune { return r.header.separator }

// Rows yields each row that is not blank. It ends after the first error.
func (r *Reader) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for {
			row, err := r.next()
			if errors.Is(err, io.EOF) {
				return
			}
			if err == nil && row.isFiller() {
				continue
			}
			if err == nil {
				err = row.check()
			}
			if !yield(row, err) || err != nil {
				return
			}
		}
	}
}

func (r *Reader) next() (Row, error) {
	r.text.startRow()
	cells, err := r.records.Read()
	var malformed *csv.ParseError
	switch {
	case errors.As(err, &malformed):
		r.line = malformed.StartLine
		err = ErrQuote
	case err == nil:
		r.line, _ = r.records.FieldPos(0)
	}
	if r.text.overrun() {
		err = errLongRow
	}
	row := Row{Line: r.header.lines + r.line, reader: r, cells: trimCells(cells)}
	row.Short = len(cells) < len(r.header.cells)
	if err != nil {
		return row, row.Errorf("%w", err)
	}
	return row, nil
}

// Row is one row of a table. Its cells have no padding.
type Row struct {
	// Line is where the row starts in the file, counting from 1.
	Line int
	// Short is set when the row has fewer cells than the header, even empty ones.
	Short  bool
	reader *Reader
	cells  []string
}

// Get returns the cell in a column of the layout, or "" if the table lacks that column.
func (r Row) Get(column string) string {
	for _, at := range r.reader.header.positions[column] {
		if cell := r.cell(at); cell != "" {
			return cell
		}
	}
	return ""
}

// All returns the cells of a column that repeats, without the empty ones.
func (r Row) All(column string) []string {
	var cells []string
	for _, at := range r.reader.header.positions[column] {
		if cell := r.cell(at); cell != "" {
			cells = append(cells, cell)
		}
	}
	return cells
}

func (r Row) cell(at int) string {
	if at < len(r.cells) {
		return r.cells[at]
	}
	return ""
}

// Path is [Row.Get] for a file's path, in which backslashes become slashes.
func (r Row) Path(column string) string { return strings.ReplaceAll(r.Get(column), `\`, "/") }

// Others yields the heading and the cell, empty or not, of each named column
// that the layout does not have. A heading may occur more than once.
func (r Row) Others() iter.Seq2[string, string] {
	return func(yield func(heading, cell string) bool) {
		for _, at := range r.reader.header.others {
			if !yield(r.reader.header.cells[at], r.cell(at)) {
				return
			}
		}
	}
}

// Errorf returns an error that names the table and the row's line.
func (r Row) Errorf(format string, args ...any) error {
	return lineError(r.reader.name, r.Line, fmt.Errorf(format, args...))
}

func lineError(name string, line int, err error) error {
	return fmt.Errorf("%s, line %d: %w", name, line, err)
}

// isFiller reports a blank row, or the header again where two tables were joined.
func (r Row) isFiller() bool {
	return len(r.cells) == 0 || slices.Equal(r.cells, r.reader.header.cells)
}

func (r Row) check() error {
	header := &r.reader.header
	if !isText(r.cells...) {
		return r.Errorf("%w", errNotText)
	}
	if len(r.cells) > len(header.cells) {
		return r.Errorf("the row has %d cells but the header has %d; "+
			"name every column, and put quotation marks around a cell that contains %q",
			len(r.cells), len(header.cells), string(header.separator))
	}
	for _, column := range header.layout {
		if !column.Optional && !column.Sparse && r.Get(column.Name) == "" {
			return r.Errorf("the %q cell is empty", r.reader.Heading(column.Name))
		}
	}
	return nil
}
