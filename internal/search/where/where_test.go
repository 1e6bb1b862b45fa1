package where

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex/internal/store"
)

var names = Names{
	Folder: func(path string) (store.Filter, error) { return store.Under{Folder: 1, Dir: path}, nil },
	Tags:   []string{"Maker", "season"},
}

func TestParse(t *testing.T) {
	text := func(key, value string) store.Filter { return store.TagText{Key: key, Text: value} }
	day := func(year int, month time.Month, day int) int64 {
		return time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix()
	}
	under50 := store.TagRange{Key: "price", Min: -math.MaxFloat64, Max: math.Nextafter(50, 0)}
	for input, want := range map[string]store.Filter{
		" ":                           nil,
		"season=fall":                 text("season", "fall"),
		"season\u00a0== “fall”":       text("season", "fall"),
		"brand = Levi's":              text("brand", "Levi's"),
		`title='it''s black and red'`: text("title", "it's black and red"),
		"main color=navy blue":        text("main color", "navy blue"),
		"maker=Acme":                  store.Or{text("Maker", "Acme"), text("maker", "Acme")},
		"name=cafe\u0301":             store.Or{text("name", "cafe\u0301"), text("name", "café")},
		"code='9..1'":                 text("code", "9..1"),
		"title=top 10...":             text("title", "top 10..."),
		"sku=007":                     text("sku", "007"),
		"state=OR":                    text("state", "OR"),
		"title ~ Summer dress":        store.TagContains{Key: "title", Text: "Summer dress"},
		"File.Keyword!~sea and a=~b": store.And{
			store.Not{Filter: store.TagContains{Key: "file.keyword", Text: "sea"}}, text("a", "~b"),
		},
		"file.name~1":                 store.NameContains{Text: "1"},
		"file.folder in (~/a, B~1)":   store.Or{store.Under{Folder: 1, Dir: "~/a"}, store.Under{Folder: 1, Dir: "B~1"}},
		"file.color=Grey":             text("file.color", "gray"),
		"sale":                        store.HasTag{Key: "sale"},
		"size=42":                     store.Or{text("size", "42"), store.TagRange{Key: "size", Min: 42, Max: 42}},
		"size=1..2.5":                 store.Or{text("size", "1..2.5"), store.TagRange{Key: "size", Min: 1, Max: 2.5}},
		"category=shoes AND price<50": store.And{text("category", "shoes"), under50},
		"a=x or b=y and not c=z": store.Or{
			text("a", "x"), store.And{text("b", "y"), store.Not{Filter: text("c", "z")}},
		},
		"(a=x or b=y) and c!=z": store.And{
			store.Or{text("a", "x"), text("b", "y")}, store.Not{Filter: text("c", "z")},
		},
		"size not in (S, 'M')":      store.Not{Filter: store.Or{text("size", "S"), text("size", "M")}},
		"file.folder=trips":         store.Under{Folder: 1, Dir: "trips"},
		"File.Type=JPG":             store.AttributeRange{Attribute: store.Format},
		"file.orientation=portrait": store.AttributeRange{Attribute: store.Landscape, Min: -1, Max: -1},
		"file.width>1000":           store.AttributeRange{Attribute: store.Width, Min: 1001, Max: 1 << 62},
		"file.size<=2MB":            store.AttributeRange{Attribute: store.Bytes, Min: -1 << 62, Max: 2e6},
		"file.taken=2023-06..2024": store.AttributeRange{Attribute: store.Taken, Min: day(2023, 6, 1),
			Max: day(2025, 1, 1) - 1},
		"file.taken>2024/02/29": store.AttributeRange{Attribute: store.Taken, Min: day(2024, 3, 1), Max: 1 << 62},
	} {
		got, err := Parse(input, names)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v\n%s", input, err, diff)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for input, want := range map[string]string{
		"price<cheap":                  `"cheap" is not a number`,
		"price<49,90":                  `position 9: expected "and" or "or", but found ","`,
		"price=80..10":                 "write 10..80",
		"file.taken=2024..2020":        "write 2020..2024",
		"added=2024-01..2024-06":       `"2024-01" is not a number`,
		"a=1 b=2":                      `expected "and" or "or"`,
		"season fall":                  "needs a comparison",
		"season:fall":                  "needs a comparison",
		"season=":                      "expected a value",
		"(a=1":                         `expected ")"`,
		`a="x`:                         "never closed",
		"a=<>b":                        "unknown operator",
		"file.colour=red":              "file.orientation",
		"file.width~1":                 "~ works on tags",
		"file.name=a.jpg":              "takes ~",
		"file.type=doc":                "jpeg, png",
		"file.taken>01/02/2024":        "2024-06-30",
		strings.Repeat("(", 100):       "nested",
		strings.Repeat("a or ", 1<<12): "longer than",
	} {
		if _, err := Parse(input, names); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %s", input, err, want)
		}
	}
}

func TestHiddenPathsCannotBeGuessed(t *testing.T) {
	for _, input := range []string{"file.folder=a", "a or not FILE.name~b", "'file.folder' in (c)"} {
		if _, err := Parse(input, Names{HidesPaths: true}); !errors.Is(err, ErrHiddenPath) {
			t.Errorf("%s: got %v", input, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`not (a in (1, "b") or file.taken=2020..) and price≤5`)
	f.Fuzz(func(t *testing.T, input string) {
		filter, err := Parse(input, names)
		if err != nil || filter == nil || len(input) > 30 {
			return
		}
		again, err := Parse("( "+input+" )", names)
		if diff := cmp.Diff(filter, again); err != nil || diff != "" {
			t.Errorf("parentheses change %q: error %v\n%s", input, err, diff)
		}
	})
}
