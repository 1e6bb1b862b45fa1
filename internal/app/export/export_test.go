package export

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/app/npy"
	"github.com/huedex/huedex/internal/ingest/catalog"
)

var awkwardTags = map[string]huedex.Tags{
	"plain": {"price": {huedex.ParseValue("49.90")}, "size": {huedex.Text("S"), huedex.Number(-2)},
		"id": {huedex.Text("7")}},
	"=cmd":  {"price": {huedex.Text("1,200")}, "note": {huedex.Text("a;=b")}, "File": {huedex.Text(`["x"]`)}},
	` a\b `: {"@name ": {huedex.Text(" line\r\nbreak")}, "tags": {huedex.Text("a=b; c")}, "score": {huedex.Text("")}},
	"bare":  nil,
}

func newIndex(t *testing.T) *huedex.Index {
	ix, err := huedex.Open(t.Context(), t.TempDir(), huedex.WithMethods("look", "color", "moments"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ix.Close() })
	for key, tags := range awkwardTags {
		var file bytes.Buffer
		_ = png.Encode(&file, &image.Gray{Pix: []byte(key + key), Stride: 2, Rect: image.Rect(0, 0, 2, len(key))})
		added, err := ix.Add(t.Context(), huedex.Upload{Key: key, Picture: huedex.Bytes(file.Bytes()), Tags: tags})
		if err != nil || added[0].Err != nil {
			t.Fatal(err, added)
		}
	}
	return ix
}

func exported(t *testing.T, ix *huedex.Index, format string, options huedex.ExportOptions) []byte {
	var out bytes.Buffer
	if count, err := Write(t.Context(), &out, ix, format, options); err != nil || count != len(awkwardTags) {
		t.Fatalf("%s: %d pictures, %v", format, count, err)
	}
	return out.Bytes()
}

func TestCSVGivesBackEveryTagAndRunsNoFormula(t *testing.T) {
	data := exported(t, newIndex(t), "csv", huedex.ExportOptions{Method: "moments"})
	table, err := catalog.ReadTags(data, "export", catalog.Options{})
	if err != nil || table.Rows != len(awkwardTags) {
		t.Fatal(table, err)
	}
	for entry := range table.Entries() {
		if want, found := awkwardTags[entry.Key]; !found || !entry.Tags.Equal(want) {
			t.Errorf("%q came back with %v", entry.Key, entry.Tags)
		}
	}
	rows, _ := csv.NewReader(bytes.NewReader(data)).ReadAll()
	for _, row := range rows {
		for piece := range strings.SplitSeq(strings.Join(row, ";"), ";") {
			if strings.IndexAny(strings.TrimLeft(piece, ` "`), "=+-@") == 0 {
				t.Errorf("a spreadsheet would run %q", piece)
			}
		}
	}
}

func TestCSVJoinsTheSpellingsOfAName(t *testing.T) {
	ix := newIndex(t)
	both := huedex.Tags{"Price": {huedex.Number(7)}, "PRICE": {huedex.Number(5)}}
	if err := ix.Tag(t.Context(), huedex.TagChange{Picture: huedex.Key("bare"), Set: both}); err != nil {
		t.Fatal(err)
	}
	table, err := catalog.ReadTags(exported(t, ix, "csv", huedex.ExportOptions{}), "export", catalog.Options{})
	if err != nil {
		t.Fatal(err)
	}
	prices := map[string]string{}
	for entry := range table.Entries() {
		prices[entry.Key] += fmt.Sprint(entry.Tags["PRICE"])
	}
	if prices["plain"] != "[{49.90 true}]" || prices["bare"] != "[{5 true} {7 true}]" {
		t.Errorf("the prices came back as %v", prices)
	}
}

func FuzzCSVRoundTrip(f *testing.F) {
	f.Add("/a\xff.jpg", "key", "-1")
	f.Fuzz(func(t *testing.T, path, name, text string) {
		name, text = strings.ToValidUTF8(name, ""), strings.ToValidUTF8(text, "")
		if path == "" || name == "" || strings.HasPrefix(strings.ToLower(name), "file.") || len(path+name+text) > 5000 {
			return
		}
		tags := huedex.Tags{name: {huedex.Text(text)}}
		var out bytes.Buffer
		_ = WriteHits(&out, []huedex.Hit{{Record: huedex.Record{ID: "1", Path: path, Tags: tags}}})
		table, err := catalog.ReadTags(out.Bytes(), "export", catalog.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for entry := range table.Entries() {
			if entry.File != path || !entry.Tags.Equal(tags) {
				t.Errorf("%q gave %+v", out.String(), entry)
			}
		}
	})
}

func TestTheFormatsAgree(t *testing.T) {
	ix := newIndex(t)
	options := huedex.ExportOptions{Method: "look"}
	data := exported(t, ix, "parquet", options)
	rows, err := parquet.Read[parquetRow](bytes.NewReader(data), int64(len(data)))
	if err != nil || len(rows) != len(awkwardTags) {
		t.Fatal(rows, err)
	}
	array, err := npy.NewReader(bytes.NewReader(exported(t, ix, "npy", options)), "array")
	if err != nil {
		t.Fatal(err)
	}
	lines := json.NewDecoder(bytes.NewReader(exported(t, ix, "jsonl", options)))
	for _, row := range rows {
		var line api.Exported
		if err := lines.Decode(&line); err != nil {
			t.Fatal(err)
		}
		values, err := array.Next()
		first := line.Descriptor.(map[string]any)["axes"].([]any)[0].(float64)
		if err != nil || len(values) != 128 || !cmp.Equal(values, row.Values) ||
			math.Abs(first-float64(values[0])) > 1e-6 {
			t.Errorf("%q has the descriptors %v, %v and %v", row.Key, values, row.Values, line.Descriptor)
		}
		if row.Key != line.Key || row.Palette[0].Hex != line.Palette[0].Hex {
			t.Errorf("%+v differs from %+v", row, line)
		}
	}
	if _, err := Write(t.Context(), new(bytes.Buffer), ix, "npy", huedex.ExportOptions{Method: "color"}); err == nil {
		t.Error("lists of colors were written as an array")
	}
}
