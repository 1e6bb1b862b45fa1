package export

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/ingest/catalog"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/tag"
)

// recordHeadings are the columns of recordCells.
var recordHeadings = []string{
	"file", "key", catalog.IDHeading, "file.type", "file.width", "file.height",
	"file.size", "file.taken", "file.source",
}

func recordCells(cells []string, record huedex.Record) []string {
	return append(nameCells(cells, record), record.Format, strconv.Itoa(record.Width), strconv.Itoa(record.Height),
		strconv.FormatInt(record.Bytes, 10), api.Taken(record), catalog.TextCell(record.SourceURL))
}

func nameCells(cells []string, record huedex.Record) []string {
	return append(cells, catalog.TextCell(record.Path), catalog.TextCell(record.Key), record.ID)
}

func tagCells(cells []string, record huedex.Record, names []string) []string {
	for _, name := range names {
		cells = append(cells, catalog.TagCell(record.Tags[name]))
	}
	return cells
}

func rankCells(rank int, hit huedex.Hit) []string {
	return []string{strconv.Itoa(rank), strconv.FormatFloat(hit.Score, 'f', 6, 64)}
}

// paletteText is a query for the palette, such as "#0f766e 60%, #ff7f50 40%".
func paletteText(palette []huedex.Swatch) string {
	var text strings.Builder
	for i, swatch := range palette {
		if i > 0 {
			text.WriteString(", ")
		}
		// Rounding down keeps the sum within 100%.
		percent := math.Floor(1000*swatch.Share) / 10
		text.WriteString(swatch.Color.Hex() + " " + strconv.FormatFloat(percent, 'f', -1, 64) + "%")
	}
	return text.String()
}

// table writes a row for each picture or, with neighbors, for each pair.
type table struct {
	*csv.Writer
	options huedex.ExportOptions
	tags    []string
	// columns has the position in tags of each spelling of a name that was met.
	columns map[string]int
	values  [][]huedex.Value
	cells   []string
}

func newCSV(ctx context.Context, out io.Writer, ix *huedex.Index, options *huedex.ExportOptions) (writer, error) {
	t := &table{Writer: csv.NewWriter(out), options: *options, columns: map[string]int{}}
	if options.Neighbors > 0 {
		options.Palette = 0
		return t, t.Write([]string{"file", "key", "id", "rank", "score",
			"neighbor_file", "neighbor_key", "neighbor_id"})
	}
	var err error
	if t.tags, err = ix.TagNames(ctx); err != nil {
		return nil, err
	}
	t.values = make([][]huedex.Value, len(t.tags))
	headings := slices.Concat(recordHeadings, []string{"file.color", "file.palette"})
	if options.Method != "" {
		headings = append(headings, "file.descriptor")
	}
	return t, t.Write(append(headings, lists.Map(t.tags, catalog.TagHeading)...))
}

func (t *table) write(picture huedex.Exported) error {
	if t.options.Neighbors > 0 {
		for i, hit := range picture.Neighbors {
			t.cells = append(nameCells(t.cells[:0], picture.Record), rankCells(i+1, hit)...)
			t.cells = nameCells(t.cells, hit.Record)
			if err := t.Write(t.cells); err != nil {
				return err
			}
		}
		return nil
	}
	if err := t.sortTags(picture.Tags); err != nil {
		return err
	}
	t.cells = append(recordCells(t.cells[:0], picture.Record), mainColor(picture), paletteText(picture.Palette))
	if t.options.Method != "" {
		t.cells = append(t.cells, jsonText(picture.Descriptor))
	}
	for _, values := range t.values {
		t.cells = append(t.cells, catalog.TagCell(values))
	}
	return t.Write(t.cells)
}

// sortTags puts a picture's values in their columns. Names that differ only in case share one.
func (t *table) sortTags(tags huedex.Tags) error {
	clear(t.values)
	for name, values := range tags {
		column, known := t.columns[name]
		if !known {
			column = slices.IndexFunc(t.tags, func(listed string) bool { return tag.SameName(listed, name) })
			t.columns[name] = column
		}
		if column < 0 {
			return fmt.Errorf("the tag %q was added during the export; run it again", name)
		}
		if t.values[column] != nil {
			// A map has no order, and the same index must give the same file.
			values = slices.Concat(t.values[column], values)
			slices.SortFunc(values, store.CompareValues)
			values = slices.Compact(values)
		}
		t.values[column] = values
	}
	return nil
}

func mainColor(picture huedex.Exported) string {
	if picture.Main == nil {
		return ""
	}
	return picture.Main.Basic.String()
}

func (t *table) close() error {
	t.Flush()
	return t.Error()
}

// WriteHits writes the hits of a search as CSV.
func WriteHits(out io.Writer, hits []huedex.Hit) error {
	used := map[string]bool{}
	for _, hit := range hits {
		for name := range hit.Tags {
			used[name] = true
		}
	}
	tags := slices.Sorted(maps.Keys(used))
	rows := [][]string{slices.Concat([]string{"rank", "score"}, recordHeadings, lists.Map(tags, catalog.TagHeading))}
	grouped := slices.ContainsFunc(hits, func(hit huedex.Hit) bool { return hit.Others > 0 })
	if grouped {
		rows[0] = slices.Insert(rows[0], 2, "others")
	}
	for i, hit := range hits {
		cells := rankCells(i+1, hit)
		if grouped {
			cells = append(cells, strconv.Itoa(hit.Others))
		}
		rows = append(rows, tagCells(recordCells(cells, hit.Record), hit.Record, tags))
	}
	return csv.NewWriter(out).WriteAll(rows)
}
