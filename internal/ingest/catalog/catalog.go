// Package catalog reads the tables and feeds that name pictures and give their tags.
//
// Each format has a small reader that yields rows. This file decides which of their cells are
// numbers, and pictures.go turns the rows of a product into its pictures.
package catalog

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/huedex/huedex/tag"
)

// Entry is one picture of a catalog.
type Entry struct {
	// Line is where its row starts, or 0 in a format that has no lines.
	Line int
	// File is a URL, or a path with slashes. Any of the three may be empty.
	File, Key, ID string
	// Link is the URL of the picture at full size, if File is that of a small one.
	Link string
	// Tags is nil if the catalog has no columns for tags.
	Tags tag.Set
}

// Options says how to read a catalog.
type Options struct {
	// Text are the columns whose cells are never numbers.
	Text []string
	// Split are the columns whose cells hold several values, between |, ; or commas.
	Split []string
	// NamesOnly reads only which pictures the rows name.
	NamesOnly bool
	// Fetch returns a document that the catalog names, as a IIIF collection does its manifests.
	Fetch func(url string) ([]byte, error)
}

// row is what the reader of any format yields.
type row struct {
	line    int
	key, id string
	// files show this very row, such as one color of a shirt. gallery shows its whole product.
	files, gallery []string
	link           string
	// variant is set on a row that cannot be the main one of its product.
	variant bool
	// cells may be empty, and may repeat a name.
	cells []cell
	// exact stands in for cells in huedex's own export, whose values need no guessing.
	exact tag.Set
}

type cell struct {
	name, text string
	// own is set on a value that holds for its row alone, and not for the product's other rows.
	own bool
}

// format is a catalog's rows, and how it writes them.
type format struct {
	// rows can be read many times.
	rows iter.Seq2[row, error]
	// separator is the character between a table's cells.
	separator rune
	// generated is set for a program's export. Only its prices follow a locale, and its
	// codes are text.
	generated bool
	// keyHeading names the tag that the pictures of one product share, in a plain table.
	keyHeading string
}

// Table is a catalog that has been read through once, and has no faults.
type Table struct {
	Rows int
	// Notes tell the user how columns were read, where that may be a surprise.
	Notes []string
	// Gaps say what the catalog is known to lack, such as a manifest that did not load.
	Gaps []string
	// OpenEnd is set on a table whose last row has no line end, and so may be cut short.
	OpenEnd bool

	format
	name    string
	options Options
	// columns has an entry for each tag's name, which is nil unless numbers in it follow a locale.
	columns map[string]*numberColumn
	// rowsOfKey counts the rows of each product, for an import.
	rowsOfKey map[string]int32
	// grouped is set when some product has several pictures.
	grouped bool
}

// TagNames lists the names of the tags that the catalog decides.
func (t *Table) TagNames() []string { return slices.Sorted(maps.Keys(t.columns)) }

// survey reads all rows, to find faults and to learn how each column writes numbers.
func (t *Table) survey() error {
	t.columns = map[string]*numberColumn{}
	codes := map[string]*codeColumn{}
	for r, err := range t.rows {
		if err != nil {
			return err
		}
		t.Rows++
		t.count(r)
		for c := range t.cells(r) {
			if codes[c.name] == nil {
				codes[c.name] = &codeColumn{}
				t.columns[c.name] = t.newColumn(c.name)
			}
			if column := t.columns[c.name]; column != nil {
				column.see(c.text, r.line)
			}
			if c.text != "" && !t.isText(c.name) {
				codes[c.name].see(c.text)
			}
		}
	}
	for _, column := range slices.Concat(t.options.Text, t.options.Split) {
		if len(t.columns) > 0 && !hasName(t.TagNames(), column) {
			return fmt.Errorf("%s has no column of tags named %q; it has %q", t.name, column, t.TagNames())
		}
	}
	for _, name := range t.TagNames() {
		if codes[name].isText() && (!t.generated || !isPrice(name)) {
			t.options.Text = append(slices.Clip(t.options.Text), name)
			t.columns[name] = nil
			const note = "The column %q is kept as text: as a number, %s would equal another of its values."
			t.Notes = append(t.Notes, fmt.Sprintf(note, name, codes[name].clash))
		}
	}
	if err := settleNumbers(t.columns, t.separator); err != nil {
		return fmt.Errorf("%s, %w", t.name, err)
	}
	return nil
}

func (t *Table) newColumn(name string) *numberColumn {
	if t.isText(name) || t.generated && !isPrice(name) {
		return nil
	}
	return &numberColumn{}
}

func isPrice(name string) bool { return strings.HasSuffix(name, "price") }

// codeNames are the fields of exports that are no amounts, even when they are all digits.
var codeNames = []string{"id", "product", "item_group_id", "handle", "sku", "gtin", "mpn", "barcode"}

func (t *Table) isText(name string) bool {
	return hasName(t.options.Text, name) || t.generated && slices.Contains(codeNames, name)
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// addTags adds the values of those of a row's cells that pass a test, which may be nil.
func (t *Table) addTags(tags tag.Set, r row, wanted func(cell) bool) {
	for c := range t.cells(r) {
		if c.text == "" || wanted != nil && !wanted(c) {
			continue
		}
		switch {
		case t.isText(c.name):
			tags.Add(c.name, tag.Value{Text: tag.Normalize(c.text)})
		case t.columns[c.name] == nil:
			tags.Add(c.name, tag.ParseValue(c.text))
		default:
			tags.Add(c.name, t.columns[c.name].read(c.text))
		}
	}
}

// newTags returns an empty set, or nil if the catalog has no columns for tags.
func (t *Table) newTags() tag.Set {
	if len(t.columns) == 0 {
		return nil
	}
	return tag.Set{}
}

// cells yields a row's cells, with lists taken apart. In a plain table, a column named tags may
// hold pairs, as in "season=fall; size=M".
func (t *Table) cells(r row) iter.Seq[cell] {
	return func(yield func(cell) bool) {
		if t.options.NamesOnly {
			return
		}
		for _, whole := range r.cells {
			hasPairs := !t.generated && strings.EqualFold(whole.name, "tags") &&
				strings.Contains(whole.text, "=") && !t.isText(whole.name)
			parts := []string{whole.text}
			if hasPairs || hasName(t.options.Split, whole.name) {
				parts = split(whole.text)
			}
			for _, text := range parts {
				c := cell{name: whole.name, text: strings.TrimSpace(text), own: whole.own}
				if name, value, isPair := strings.Cut(text, "="); hasPairs && isPair {
					c.name = strings.TrimSpace(name)
					c.text = strings.TrimSpace(value)
				}
				if !yield(c) {
					return
				}
			}
		}
	}
}

// split divides a cell at commas only if it has no stronger separator.
func split(text string) []string {
	if strings.ContainsAny(text, "|;\n") {
		return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("|;\n", r) })
	}
	return strings.Split(text, ",")
}
