package catalog

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/huedex/huedex/internal/ingest/table"
	"github.com/huedex/huedex/tag"
)

// The CSV that huedex exports must come back with nothing lost, yet be safe in a spreadsheet.
// A value stands as it is wherever that holds. Otherwise its cell is a JSON list: ["S","M"] for
// several values, ["50"] for text that looks like a number, ["=1+1"] for a would-be formula.
// A tag whose name would be mistaken has the heading tag:NAME. Columns that start with "file."
// only inform.

// IDHeading marks a table as an export.
const IDHeading = "file.id"

const tagPrefix = "tag:"

var exportedLayout = table.Layout{{Name: "file", Sparse: true}, {Name: "key", Sparse: true}, {Name: IDHeading}}

// hitHeadings are the columns that only a search's hits have.
var hitHeadings = []string{"rank", "score"}

// TagHeading returns the heading of a tag's column.
func TagHeading(name string) string {
	taken := slices.ContainsFunc(exportedLayout, func(column table.Column) bool { return column.Matches(name) })
	if taken || slices.Contains(hitHeadings, name) || strings.HasPrefix(name, tagPrefix) || !isPlain(name) {
		return tagPrefix + TextCell(name)
	}
	return name
}

func isPlain(text string) bool { return table.IsPlain(text) && !strings.HasPrefix(text, "[") }

// TextCell returns the cell of any text, such as a path.
func TextCell(text string) string {
	if isPlain(text) {
		return text
	}
	return "[" + quote(text) + "]"
}

// TagCell returns the cell of a tag's values.
func TagCell(values []tag.Value) string {
	if len(values) == 0 {
		return ""
	}
	if v := values[0]; len(values) == 1 && v.Text != "" && (v.IsNumber || isPlain(v.Text)) && tag.ParseValue(v.Text) == v {
		return v.Text
	}
	items := make([]string, len(values))
	for i, value := range values {
		items[i] = value.Text
		if !value.IsNumber {
			items[i] = quote(value.Text)
		}
	}
	return "[" + strings.Join(items, ",") + "]"
}

// quote writes a JSON string, or Go's form of it for a path that is not UTF-8. It hides
// semicolons, at which some spreadsheets would start a new cell.
func quote(text string) string {
	quoted := strconv.Quote(text)
	if utf8.ValidString(text) {
		encoded, _ := json.Marshal(text)
		quoted = string(encoded)
	}
	return strings.ReplaceAll(quoted, ";", `\u003b`)
}

func readTextCell(text string) string {
	if !strings.HasPrefix(text, `["`) || !strings.HasSuffix(text, `"]`) {
		return text
	}
	if unquoted, err := strconv.Unquote(text[1 : len(text)-1]); err == nil {
		return unquoted
	}
	return text
}

func readTagCell(text string) []tag.Value {
	var items []json.RawMessage
	if !strings.HasPrefix(text, "[") || json.Unmarshal([]byte(text), &items) != nil {
		return []tag.Value{tag.ParseValue(text)}
	}
	values := make([]tag.Value, len(items))
	for i, item := range items {
		if json.Unmarshal(item, &values[i].Text) != nil {
			values[i] = tag.Value{Text: string(item), IsNumber: true}
		}
	}
	return values
}

var exportedTable = tableKind{layout: exportedLayout, generated: true, newReader: stateless(exportedRow)}

func exportedRow(line table.Row) row {
	r := row{key: readTextCell(line.Get("key")), id: line.Get(IDHeading), exact: tag.Set{}}
	if file := line.Get("file"); file != "" {
		r.files = []string{readTextCell(file)}
	}
	for heading, text := range line.Others() {
		name, isMarked := strings.CutPrefix(heading, tagPrefix)
		if isMarked {
			name = readTextCell(name)
		}
		if text != "" && (isMarked || !tag.IsProperty(name) && !slices.Contains(hitHeadings, name)) {
			r.exact[name] = append(r.exact[name], readTagCell(text)...)
		}
	}
	return r
}
