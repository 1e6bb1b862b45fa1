// Package catalog reads tables that name pictures and give their tags.
package catalog

import (
	"bytes"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/ingest/table"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/tag"
)

// Entry is one row of a table.
type Entry struct {
	Line int
	// File is a path as the table has it, with slashes. Any of the three may be empty.
	File, Key, ID string
	// Tags is nil if the table has no columns for tags.
	Tags store.Tags
}

// Options says how to read the columns of tags.
type Options struct {
	// Text are the columns whose cells are never numbers.
	Text []string
	// Split are the columns whose cells hold several values, between |, ; or commas.
	Split []string
}

// Table is a table that has been read through once, and has no faults.
type Table struct {
	// Rows is the number of entries.
	Rows int
	// Notes tell the user how columns were read, where that may be a surprise.
	Notes []string

	data    []byte
	name    string
	layouts []table.Layout
	options Options
	numbers map[string]*numberColumn
}

// ReadImports reads a table in which each row has a file, and a key unless that is the file's name.
func ReadImports(data []byte, name string, options Options) (*Table, error) {
	key := table.Column{Name: "key", Aliases: []string{"id", "sku"}}
	t, err := read(data, name, options, table.Layout{table.FileColumn(), key}, table.Layout{table.FileColumn()})
	if err != nil {
		return nil, err
	}
	lines := make(map[string]int, t.Rows)
	for entry := range t.Entries() {
		if strings.Contains(entry.File, "://") {
			return nil, fmt.Errorf("%s, line %d: %q is a URL, and nothing is fetched; "+
				"download the pictures, and give their paths", name, entry.Line, entry.File)
		}
		if first, repeated := lines[entry.ImportKey()]; repeated {
			return nil, fmt.Errorf("%s, line %d: the key %q is also on line %d; each picture needs its own",
				name, entry.Line, entry.ImportKey(), first)
		}
		lines[strings.Clone(entry.ImportKey())] = entry.Line
	}
	return t, nil
}

// ImportKey is the key to store the entry's file under.
func (e Entry) ImportKey() string {
	if e.Key == "" {
		return e.File
	}
	return e.Key
}

// ReadTags reads a table in which each row names an indexed picture by its file, key or id.
func ReadTags(data []byte, name string, options Options) (*Table, error) {
	key := table.Column{Name: "key"}
	// Beside a file or an id, sku is a tag.
	keyAlone := table.Column{Name: "key", Aliases: []string{"sku"}}
	file := table.FileColumn()
	return read(data, name, options, []table.Layout{{file, key}, {file}, {key}, {{Name: "id"}}, {keyAlone}}...)
}

func read(data []byte, name string, options Options, layouts ...table.Layout) (*Table, error) {
	t := &Table{data: data, name: name, layouts: layouts, options: options, numbers: map[string]*numberColumn{}}
	reader, err := table.NewReader(bytes.NewReader(data), name, layouts...)
	if err != nil {
		return nil, err
	}
	codes := map[string]*codeColumn{}
	for row, err := range reader.Rows() {
		if err != nil {
			return nil, err
		}
		t.Rows++
		if t.Rows == 1 {
			if err := t.checkOptions(row); err != nil {
				return nil, err
			}
		}
		for tag, text := range t.cells(row) {
			if t.numbers[tag] == nil {
				t.numbers[tag] = &numberColumn{}
				codes[tag] = &codeColumn{}
			}
			if !hasName(options.Text, tag) {
				t.numbers[tag].see(text, row.Line)
				codes[tag].see(text)
			}
		}
	}
	for _, tag := range slices.Sorted(maps.Keys(codes)) {
		if column := codes[tag]; column.isText() {
			t.options.Text = append(slices.Clip(t.options.Text), tag)
			t.numbers[tag] = &numberColumn{}
			const note = "The column %q is kept as text: as a number, %s would equal another of its values."
			t.Notes = append(t.Notes, fmt.Sprintf(note, tag, column.clash))
		}
	}
	if err := settleNumbers(t.numbers, reader.Separator()); err != nil {
		return nil, fmt.Errorf("%s, %w", name, err)
	}
	return t, nil
}

func (t *Table) checkOptions(row table.Row) error {
	var headings []string
	for heading := range row.Others() {
		headings = append(headings, heading)
	}
	for _, column := range slices.Concat(t.options.Text, t.options.Split) {
		if !hasName(headings, column) {
			return fmt.Errorf("%s has no column of tags named %q; it has %q", t.name, column, headings)
		}
	}
	return nil
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// Entries yields the rows.
func (t *Table) Entries() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		// These bytes have been read without an error before.
		reader, _ := table.NewReader(bytes.NewReader(t.data), t.name, t.layouts...)
		for row := range reader.Rows() {
			entry := Entry{Line: row.Line, File: row.Path("file"), Key: row.Get("key"), ID: row.Get("id")}
			for range row.Others() {
				entry.Tags = store.Tags{}
				break
			}
			for name, text := range t.cells(row) {
				value := store.Value{Text: tag.Normalize(text)}
				if !hasName(t.options.Text, name) {
					value = t.numbers[name].read(text)
				}
				entry.Tags.Add(name, value)
			}
			if !yield(entry) {
				return
			}
		}
	}
}

// cells yields each tag's name and value in a row. A column named tags may hold
// pairs, as in "season=fall; size=M".
func (t *Table) cells(row table.Row) iter.Seq2[string, string] {
	return func(yield func(tag, text string) bool) {
		for heading, cell := range row.Others() {
			hasPairs := strings.EqualFold(heading, "tags") && strings.Contains(cell, "=") && !hasName(t.options.Text, heading)
			parts := []string{cell}
			if hasPairs || hasName(t.options.Split, heading) {
				parts = split(cell)
			}
			for _, text := range parts {
				tag := heading
				if name, value, isPair := strings.Cut(text, "="); hasPairs && isPair {
					tag = strings.TrimSpace(name)
					text = value
				}
				if text = strings.TrimSpace(text); text != "" && !yield(tag, text) {
					return
				}
			}
		}
	}
}

// split divides a cell at commas only if it has no stronger separator.
func split(cell string) []string {
	if strings.ContainsAny(cell, "|;\n") {
		return strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune("|;\n", r) })
	}
	return strings.Split(cell, ",")
}
