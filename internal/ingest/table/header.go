package table

import (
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
}

// Layout is the columns of one kind of table, in any order. At least one is not optional.
type Layout []Column

// FileColumn holds the path of a picture.
func FileColumn() Column {
	aliases := []string{"filename", "path", "filepath", "image", "imagefile", "imagepath", "picture", "photo"}
	return Column{Name: "file", Aliases: aliases}
}

type header struct {
	layout    Layout
	separator rune
	cells     []string
	positions map[string]int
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
		for _, layout := range layouts {
			if layout.fits(cells) {
				line, _ := records.FieldPos(0)
				return &header{
					layout: layout, separator: separator, cells: trimCells(cells),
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
		heading = fold(heading)
		switch {
		case heading == fold(c.Name):
			named = append(named, at)
		case slices.ContainsFunc(c.Aliases, func(alias string) bool { return heading == fold(alias) }):
			aliased = append(aliased, at)
		}
	}
	if named != nil {
		return named
	}
	return aliased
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
	h.positions = map[string]int{}
	taken := make([]bool, len(h.cells))
	for _, column := range h.layout {
		found := column.candidates(h.cells)
		if len(found) > 1 {
			return fmt.Errorf("columns %d (%q) and %d (%q) could both be the %s; give just one of them the heading %q",
				found[0]+1, h.cells[found[0]], found[1]+1, h.cells[found[1]], column.Name, column.Name)
		}
		if len(found) == 1 {
			h.positions[column.Name] = found[0]
			taken[found[0]] = true
		}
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
	need := "the table needs a header such as " + strings.Join(wanted, " or ")
	for i, line := range strings.Split(start, "\n") {
		if !isText(line) {
			return lineError(name, i+1, errNotText)
		}
		if line = strings.TrimFunc(line, isPadding); line != "" {
			return lineError(name, i+1, fmt.Errorf("%s, but starts with %.60q", need, line))
		}
	}
	return fmt.Errorf("%s is empty; %s", name, need)
}
