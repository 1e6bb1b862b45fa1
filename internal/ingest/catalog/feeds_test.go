package catalog

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
)

func sampleFeeds(tb testing.TB) map[string][]byte {
	archive, err := txtar.ParseFile("testdata/feeds.txtar")
	if err != nil {
		tb.Fatal(err)
	}
	files := map[string][]byte{}
	for _, file := range archive.Files {
		files[file.Name] = file.Data
	}
	return files
}

func readFeed(files map[string][]byte, data []byte) (*Table, error) {
	data, err := Load(bytes.NewReader(data), "feed")
	if err != nil {
		return nil, err
	}
	return ReadImports(data, "feed", Options{Fetch: func(link string) ([]byte, error) {
		if files[link] == nil {
			return nil, errors.New("404")
		}
		return files[link], nil
	}})
}

func listing(read *Table) []string {
	var lines []string
	for entry := range read.Pictures() {
		line := strings.TrimSpace(entry.Key + " " + entry.File)
		for _, name := range slices.Sorted(maps.Keys(entry.Tags)) {
			var values []string
			for _, value := range entry.Tags[name] {
				if !value.IsNumber {
					value.Text = strconv.Quote(value.Text)
				}
				values = append(values, value.Text)
			}
			line += " " + name + "=" + strings.Join(values, ",")
		}
		lines = append(lines, line)
	}
	return append(lines, read.Gaps...)
}

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(data)
	_ = writer.Close()
	return packed.Bytes()
}

func TestFeeds(t *testing.T) {
	files := sampleFeeds(t)
	for name, data := range files {
		want, isFeed := files[name+".want"]
		if !isFeed {
			continue
		}
		windows := append([]byte("\ufeff"), bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))...)
		for _, saved := range [][]byte{data, gzipped(data), windows} {
			read, err := readFeed(files, saved)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if diff := cmp.Diff(strings.Split(strings.TrimSpace(string(want)), "\n"), listing(read)); diff != "" {
				t.Errorf("%s: %s", name, diff)
			}
		}
	}
}

func TestTheOrderOfColumnsDoesNotMatter(t *testing.T) {
	files := sampleFeeds(t)
	for _, name := range []string{"repeated.csv", "shopify.csv", "woocommerce.csv", "exiftool.csv"} {
		lines, _ := csv.NewReader(bytes.NewReader(files[name])).ReadAll()
		for _, cells := range lines {
			slices.Reverse(cells)
		}
		reversed := bytes.NewBufferString("A title\n")
		_ = csv.NewWriter(reversed).WriteAll(lines)
		read, err := readFeed(files, reversed.Bytes())
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if diff := cmp.Diff(string(files[name+".want"]), strings.Join(listing(read), "\n")+"\n"); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAFeedThatIsCutShortSaysSo(t *testing.T) {
	files := sampleFeeds(t)
	for _, data := range [][]byte{files["rss.xml"], files["version3.json"], gzipped(files["shopify.csv"])} {
		for size := 70; size < len(data)-2; size++ {
			if _, err := readFeed(files, data[:size]); err == nil || !strings.Contains(err.Error(), "cut short") {
				t.Fatalf("%q gave %v", data[:size], err)
			}
		}
	}
	read, err := readFeed(files, []byte("key,file,price\nA,a.jpg,1\nB,b.j"))
	if err != nil || !slices.Equal(read.Gaps, []string{"feed ends in the middle of line 3"}) {
		t.Errorf("got %v, %v", read, err)
	}
}

func TestAFeedInItsDeclaredEncoding(t *testing.T) {
	const feed = `<?xml version="1.0" encoding="ISO-8859-1"?><rss><item><id>a</id>` +
		"<title>Gr\xfcn</title><image_link>a.jpg</image_link></item></rss>"
	read, err := readFeed(nil, []byte(feed))
	if err != nil || listing(read)[0] != `a a.jpg id="a" product="a" title="Grün"` {
		t.Errorf("got %v, %v", read, err)
	}
}

func FuzzReadImports(f *testing.F) {
	files := sampleFeeds(f)
	for _, data := range files {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		read, err := readFeed(files, data)
		if err != nil {
			return
		}
		keys := map[string]bool{}
		for entry := range read.Pictures() {
			if keys[entry.Key] {
				t.Errorf("the key %q is given twice", entry.Key)
			}
			keys[entry.Key] = true
			for name, values := range entry.Tags {
				if values[0].IsNumber && !json.Valid([]byte(values[0].Text)) {
					t.Errorf("%s=%s is no number", name, values[0].Text)
				}
			}
		}
	})
}
