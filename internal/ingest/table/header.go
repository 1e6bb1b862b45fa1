package table

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// headerWindow is how far into a file the header may end.
const headerWindow = 64 << 10

// Column is a column that the caller knows. Its heading matches whatever the
// case, spaces and punctuation: "File Name" is "filename".
type Column struct {
	Name string
	// Aliases count only in a table that has no heading Name.
	Aliases []string
	// Optional lets the column be absent, and its cells empty.
	Optional bool
	// Sparse lets its cells be empty.
	Sparse bool
	// Repeats lets it have several columns, with one heading or numbered ones: photo, photo 2.
	Repeats bool
}

// Layout is the columns of one kind of table, in any order. At least one is not optional.
type Layout []Column

// FileColumn holds the path of a picture.
func FileColumn() Column {
	aliases := []string{"filename", "path", "filepath", "image", "imagefile", "imagepath", "picture", "photo"}
	return Column{Name: "file", Aliases: aliases}
}

type header struct {
	layout Layout
	// kind is the layout's position among those that the caller gave.
	kind      int
	separator rune
	cells     []string
	positions map[string][]int
	others    []int
	// line is where the header starts; size and lines measure the file up to its end.
	line, size, lines int
}

// separatorHint is the first line by which a file tells Excel its separator.
var separatorHint = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^"?(?i:sep)=([\t!#-/:-@^|~])`) })

// findHeader looks in the start of a file; complete says that this is the whole file.
// The separator is the one that gives the earliest header, and then the widest.
func findHeader(name, start string, complete bool, layouts []Layout) (header, error) {
	separators := ",;\t|"
	if hint := separatorHint().FindStringSubmatch(start); hint != nil {
		separators = hint[1]
	}
	var best *header
	for _, separator := range separators {
		h := firstHeader(start, complete, separator, layouts)
		if h != nil && (best == nil || h.line < best.line || h.line == best.line && len(h.cells) > len(best.cells)) {
			best = h
		}
	}
	if best == nil {
		return header{}, noHeader(name, start, layouts)
	}
	if err := best.placeColumns(); err != nil {
		return header{}, lineError(name, best.line, err)
	}
	return *best, nil
}

func firstHeader(start string, complete bool, separator rune, layouts []Layout) *header {
	records := newRecords(strings.NewReader(start), separator)
	for {
		cells, err := records.Read()
		size := int(records.InputOffset())
		if errors.Is(err, io.EOF) || size == len(start) && !complete {
			return nil
		}
		if err != nil {
			continue // A title need not be valid CSV.
		}
		for kind, layout := range layouts {
			if layout.fits(cells) {
				line, _ := records.FieldPos(0)
				return &header{
					layout: layout, kind: kind, separator: separator, cells: trimCells(cells),
					line: line, size: size, lines: strings.Count(start[:size], "\n"),
				}
			}
		}
	}
}

func (l Layout) fits(headings []string) bool {
	return !slices.ContainsFunc(l, func(c Column) bool { return !c.Optional && len(c.candidates(headings)) == 0 })
}

// candidates returns the positions of the headings that could be the column.
func (c Column) candidates(headings []string) []int {
	var named, aliased []int
	for at, heading := range headings {
		stem := c.stem(heading)
		switch {
		case stem == fold(c.Name):
			named = append(named, at)
		case slices.ContainsFunc(c.Aliases, func(alias string) bool { return stem == fold(alias) }):
			aliased = append(aliased, at)
		}
	}
	if named != nil {
		return named
	}
	return aliased
}

// Matches reports whether a heading could be the column's.
func (c Column) Matches(heading string) bool { return len(c.candidates([]string{heading})) > 0 }

// stem is a heading as the column compares it.
func (c Column) stem(heading string) string {
	if c.Repeats {
		return strings.TrimRight(fold(heading), "0123456789")
	}
	return fold(heading)
}

func fold(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

func (h *header) placeColumns() error {
	if !isText(h.cells...) {
		return errNotText
	}
	h.positions = map[string][]int{}
	taken := make([]bool, len(h.cells))
	for _, column := range h.layout {
		found := column.candidates(h.cells)
		for i, at := range found {
			first := h.cells[found[0]]
			if i > 0 && (!column.Repeats || column.stem(h.cells[at]) != column.stem(first)) {
				return fmt.Errorf("columns %d (%q) and %d (%q) could both be the %s; "+
					"give just one of them the heading %[5]q", found[0]+1, first, at+1, h.cells[at], column.Name)
			}
			taken[at] = true
		}
		// Numbered columns count in the order of their numbers, of which the longer are the higher.
		slices.SortStableFunc(found, func(a, b int) int {
			first, second := fold(h.cells[a]), fold(h.cells[b])
			return cmp.Or(len(first)-len(second), strings.Compare(first, second))
		})
		h.positions[column.Name] = found
	}
	for at, heading := range h.cells {
		if heading != "" && !taken[at] {
			h.others = append(h.others, at)
		}
	}
	return nil
}

func noHeader(name, start string, layouts []Layout) error {
	var wanted []string
	for _, layout := range layouts {
		var required []string
		for _, column := range layout {
			if !column.Optional {
				required = append(required, column.Name)
			}
		}
		if example := fmt.Sprintf("%q", strings.Join(required, ",")); !slices.Contains(wanted, example) {
			wanted = append(wanted, example)
		}
	}
	need := "the table needs a header such as " + strings.Join(wanted[:min(len(wanted), 4)], " or ")
	for i, line := range strings.Split(start, "\n") {
		if !isText(line) {
			return lineError(name, i+1, errNotText)
		}
		line = strings.TrimFunc(line, isPadding)
		if line != "" {
			return lineError(name, i+1, fmt.Errorf("%s, but starts with %.60q", need, line))
		}
	}
	return fmt.Errorf("%s is empty; %s", name, need)
}
