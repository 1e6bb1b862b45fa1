package catalog

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex/internal/store"
)

// column reads cells as one column, and shows numbers bare and text in quotes.
func column(cells string) (string, error) {
	var csv strings.Builder
	csv.WriteString("file\tprice\n")
	for cell := range strings.SplitSeq(cells, "|") {
		csv.WriteString("a.jpg\t" + cell + "\n")
	}
	read, err := ReadTags([]byte(csv.String()), "tags.csv", Options{})
	if err != nil {
		return "", err
	}
	var shown []string
	for entry := range read.Entries() {
		value := entry.Tags["price"][0]
		if !value.IsNumber {
			value.Text = `"` + value.Text + `"`
		}
		shown = append(shown, value.Text)
	}
	return strings.Join(shown, " "), nil
}

func TestNumbersAsSpreadsheetsSaveThem(t *testing.T) {
	for cells, want := range map[string]string{
		"49.90|1200|-3":           "49.90 1200 -3",
		"49,90|1.200|−3":          "49.90 1200 -3",
		"$49.90|$1,200|-$3":       "49.90 1200 -3",
		"49,90 €|1\u00a0200 €":    "49.90 1200",
		"4.990E+01|1,5E-03|４９．９０": "4.990E+01 1.5E-03 49.90",
		"cafe\u0301\u00a0noir":    `"café noir"`,
		"1.234|2.500":             "1.234 2.500",
		"007|12e3|n/a|5":          `"007" "12e3" "n/a" 5`,
		"38,40,42|38,40|44":       `"38,40,42" "38,40" 44`,
		"12345678901234567890|10": `"12345678901234567890" 10`,
	} {
		if got, err := column(cells); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", cells, got, err, want)
		}
	}
}

func TestCodesThatDifferOnlyInSpellingAreText(t *testing.T) {
	for cells, want := range map[string]string{
		"1975.1|1975.2|1975.10|1980":     `"1975.1" "1975.2" "1975.10" "1980"`,
		"29.100|29.10":                   `"29.100" "29.10"`,
		"1975.1|1975.1|1975.10|1975.2.1": `"1975.1" "1975.1" "1975.10" "1975.2.1"`,
		"49.90|49.9|49.90":               "49.90 49.9 49.90",
		"50|50.00|50.0":                  "50 50.00 50.0",
		"1975.1|1975.2":                  "1975.1 1975.2",
	} {
		if got, err := column(cells); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", cells, got, err, want)
		}
	}
}

func TestAmbiguousNumbersNameTheLine(t *testing.T) {
	for _, cells := range []string{"5|1,234", "1.5|2,5"} {
		_, err := column(cells)
		if err == nil || !strings.Contains(err.Error(), "line 3") || !strings.Contains(err.Error(), "--text") {
			t.Errorf("%s: got %v", cells, err)
		}
	}
}

func TestOtherColumnsSettleANumber(t *testing.T) {
	for csv, want := range map[string]string{
		"file;price;n\na.jpg;49,90;1.200":     "1200",
		"file;price;n\na.jpg;49.90;1.200":     "1.200",
		"file,n\na.jpg,1.200":                 "1.200",
		"file;n\na.jpg;1.2000":                "1.2000",
		"file,n\na.jpg,\"49,90\"":             "49.90",
		"file;version;n\na.jpg;1.5;49,90":     "49.90",
		"file;n\na.jpg;1.200":                 `line 2: is the point in "1.200"`,
		"file,sizes,n\na.jpg,\"38,40\",1.200": `line 2: is the point in "1.200"`,
		"file,price,n\na.jpg,49.90,\"38,40\"": `line 2: is the comma in "38,40"`,
	} {
		read, err := ReadTags([]byte(csv), "tags.csv", Options{})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "tags.csv, "+want) {
				t.Errorf("%q: got %v, want %s", csv, err, want)
			}
			continue
		}
		got := slices.Collect(read.Entries())[0].Tags["n"][0]
		if got != (store.Value{Text: want, IsNumber: true}) {
			t.Errorf("%q: got %v, want %s", csv, got, want)
		}
	}
}

func TestSKUNamesAPictureOnlyWhenNothingElseDoes(t *testing.T) {
	for csv, want := range map[string]Entry{
		"SKU,size\nA1,M":     {Line: 2, Key: "A1", Tags: store.Tags{"size": {{Text: "M"}}}},
		"file,sku\na.jpg,A1": {Line: 2, File: "a.jpg", Tags: store.Tags{"sku": {{Text: "A1"}}}},
	} {
		read, err := ReadTags([]byte(csv), "tags.csv", Options{})
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff([]Entry{want}, slices.Collect(read.Entries())); diff != "" {
			t.Error(diff)
		}
	}
}

func TestImports(t *testing.T) {
	const csv = "SKU,Image,size,size,code,keywords,tags\nA1,shoes\\a.jpg,S,M,42,\"red, sale\",season=fall; price=9\n"
	read, err := ReadImports([]byte(csv), "catalog.csv", Options{Text: []string{"Code"}, Split: []string{"keywords"}})
	if err != nil {
		t.Fatal(err)
	}
	want := []Entry{{Line: 2, File: "shoes/a.jpg", Key: "A1", Tags: store.Tags{
		"size": {{Text: "S"}, {Text: "M"}}, "code": {{Text: "42"}}, "keywords": {{Text: "red"}, {Text: "sale"}},
		"season": {{Text: "fall"}}, "price": {{Text: "9", IsNumber: true}},
	}}}
	if diff := cmp.Diff(want, slices.Collect(read.Pictures())); diff != "" {
		t.Error(diff)
	}
}

func FuzzReadTags(f *testing.F) {
	f.Add([]byte("file;price;tags\na.jpg;1.234,5 €;a=1|b=−2\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		read, err := ReadTags(data, "tags.csv", Options{})
		if err != nil {
			return
		}
		entries := slices.Collect(read.Entries())
		for _, entry := range entries {
			for _, values := range entry.Tags {
				for _, value := range values {
					if value.IsNumber && !json.Valid([]byte(value.Text)) {
						t.Errorf("%q is no number", value.Text)
					}
				}
			}
		}
	})
}
