package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/ingest/fetch"
	"github.com/huedex/huedex/internal/ingest/table"
	"github.com/huedex/huedex/internal/lists"
)

// tableKind is a format that is a CSV file.
type tableKind struct {
	layout    table.Layout
	generated bool
	// newReader returns what turns the lines of one table, in order, into rows.
	newReader func() func(table.Row) row
}

// stateless is the newReader of a format whose lines stand alone.
func stateless(read func(table.Row) row) func() func(table.Row) row {
	return func() func(table.Row) row { return read }
}

func (t *Table) readImportTable(data []byte) error {
	file := table.FileColumn()
	file.Repeats = true
	link := table.Column{Name: "file", Aliases: []string{"imageurl", "pictureurl", "photourl"}, Repeats: true}
	url := table.Column{Name: "file", Aliases: []string{"url"}, Repeats: true}
	key := table.Column{Name: "key", Aliases: []string{"id", "sku"}}
	kinds := []tableKind{
		plainTable(file, key), plainTable(file), merchantTable, shopifyTable, wooCommerceTable,
		plainTable(link, key), plainTable(link), plainTable(url, key), plainTable(url),
	}
	err := t.readTable(data, kinds)
	if errors.Is(err, table.ErrQuote) && t.generated && t.separator == '\t' {
		*t = Table{name: t.name, options: t.options, rowsOfKey: map[string]int32{}}
		return t.readTable(quoteLooseCells(data), kinds)
	}
	if t.grouped && t.keyHeading != "" {
		t.columns[t.keyHeading] = nil
	}
	return err
}

func (t *Table) readTable(data []byte, kinds []tableKind) error {
	kinds = slices.Concat([]tableKind{exiftoolTable("FileName")}, kinds, []tableKind{exiftoolTable()})
	layouts := lists.Map(kinds, func(kind tableKind) table.Layout { return kind.layout })
	header, err := table.NewReader(bytes.NewReader(data), t.name, layouts...)
	if err != nil {
		return err
	}
	kind := kinds[header.Layout()]
	t.format = format{separator: header.Separator(), generated: kind.generated}
	if !kind.generated {
		t.keyHeading = header.Heading("key")
	}
	var last table.Row
	t.rows = func(yield func(row, error) bool) {
		reader, _ := table.NewReader(bytes.NewReader(data), t.name, layouts...)
		read := kind.newReader()
		for line, err := range reader.Rows() {
			if err != nil {
				yield(row{}, err)
				return
			}
			last = line
			r := read(line)
			r.line = line.Line
			if !yield(r, nil) {
				return
			}
		}
	}
	err = t.survey()
	t.OpenEnd = !bytes.HasSuffix(data, []byte("\n")) && !bytes.HasSuffix(data, []byte("\r"))
	if t.OpenEnd && last.Short {
		t.Gaps = append(t.Gaps, fmt.Sprintf("%s ends in the middle of line %d", t.name, last.Line))
	}
	return err
}

// plainTable is a table of the user's own making, in which every other column is a tag.
func plainTable(layout ...table.Column) tableKind {
	return tableKind{layout: layout, newReader: stateless(func(line table.Row) row {
		r := row{key: line.Get("key"), id: line.Get("id")}
		for _, file := range line.All("file") {
			r.files = append(r.files, withSlashes(file))
		}
		for heading, text := range line.Others() {
			r.cells = append(r.cells, cell{name: heading, text: text})
		}
		return r
	})}
}

func withSlashes(file string) string {
	if fetch.IsURL(file) {
		return file
	}
	return strings.ReplaceAll(file, `\`, "/")
}

// exiftoolLists are the tags that exiftool writes as lists, with a comma and a space between items.
var exiftoolLists = []string{"Keywords", "Subject", "HierarchicalSubject", "PersonInImage", "Creator", "By-line"}

// exiftoolNoise would show paths to strangers, or changes with each run.
var exiftoolNoise = []string{"Directory", "FileAccessDate", "FileInodeChangeDate"}

// exiftoolTable is the output of exiftool -csv, with some more columns. With FileName, it must be
// tried before the plain tables, which would take that for the path.
func exiftoolTable(more ...string) tableKind {
	layout := table.Layout{{Name: "SourceFile"}}
	for _, name := range more {
		layout = append(layout, table.Column{Name: name, Sparse: true})
	}
	return tableKind{layout: layout, generated: true, newReader: stateless(exiftoolRow)}
}

func exiftoolRow(line table.Row) row {
	r := row{files: []string{withSlashes(line.Get("SourceFile"))}}
	for heading, text := range line.Others() {
		// With -G, a heading starts with its group and a colon.
		name := heading[strings.LastIndex(heading, ":")+1:]
		switch {
		case hasName(exiftoolNoise, name), strings.HasPrefix(text, "(Binary data "), strings.HasPrefix(text, "base64:"):
		case hasName(exiftoolLists, name):
			r.add(name, strings.Split(text, ", ")...)
		default:
			r.add(name, text)
		}
	}
	return r
}
