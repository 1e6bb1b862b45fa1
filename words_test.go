package huedex_test

import (
	"errors"
	"fmt"
	"image/color"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/colornames"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/query"
)

// newWardrobe has flat pictures whose words are in their paths, tags and keys.
func newWardrobe(t *testing.T) *library {
	t.Helper()
	l := newLibrary(t, huedex.WithMethods("color", "sch11"))
	for name, c := range map[string]color.Color{
		"Dresses/1.png": colornames.Red, "BlueDress_2.png": colornames.Blue, "address.png": colornames.Crimson,
		"secret/scarf.png": colornames.Green, "3.png": colornames.Navy, "4.png": colornames.Gray,
	} {
		l.write(name, encode(bands(24, 16, c)))
	}
	l.sync(counts{Added: 6})
	l.tag("3.png", "title", "Men's T-Shirts, Café")
	l.tag("4.png", "title", "灰色连衣裙")
	shirt := huedex.Bytes(encode(bands(9, 9, color.White)))
	_, err := l.Add(t.Context(), huedex.Upload{Key: "sku/shirt-7", Picture: shirt})
	must(t, err)
	return l
}

func TestWordsFilterByTagsAndNames(t *testing.T) {
	l := newWardrobe(t)
	for text, want := range map[string]string{
		"red dress":                   "Dresses/1.png BlueDress_2.png",
		"blue DRESSES":                "BlueDress_2.png Dresses/1.png",
		"navy shirt":                  "sku/shirt-7",
		"tshirt":                      "3.png",
		"man t-shirt word:cafe":       "3.png",
		"shirt or t shirt, not men's": "sku/shirt-7",
		"green scarves or tshirt":     "secret/scarf.png 3.png",
		"灰色连衣裙":                       "4.png",
	} {
		same(t, text+": "+want, text+": "+strings.Join(l.found(huedex.Query{Text: text}), " "))
	}
	same(t, "Dresses/1.png", l.found(huedex.Query{Text: "red dress", Method: "sch11"})[0])
	typed := &query.Query{Words: []query.WordFilter{{AnyOf: []string{"Scarf"}}}}
	same(t, []string{"secret/scarf.png"}, l.found(huedex.Query{Colors: typed}))
	same(t, []string{"3.png"}, l.passing(huedex.Filter{Where: "title~CAFÉ"}))
	same(t, []string{"BlueDress_2.png", "address.png"}, l.passing(huedex.Filter{Where: "file.name~dress"}))

	results, err := l.Search(t.Context(), huedex.Query{Text: "rot dress"})
	must(t, err)
	same(t, `red; with the word "dress"`, results.Reading)
}

func TestWordsTellNothingOfWhatIsHidden(t *testing.T) {
	l := newWardrobe(t)
	confined, err := l.Confine(huedex.Scope{Folders: []string{l.path("Dresses")}})
	must(t, err)
	for name, ix := range map[string]*huedex.Index{"confined": confined, "without paths": l.WithoutPaths()} {
		_, hidden := ix.Search(t.Context(), huedex.Query{Text: "green secret"})
		_, absent := ix.Search(t.Context(), huedex.Query{Text: "green public"})
		alike := strings.Replace(fmt.Sprint(hidden), "secret", "public", 1) == fmt.Sprint(absent)
		if !errors.Is(hidden, huedex.ErrInvalid) || !alike {
			t.Errorf("%s: %v, but %v", name, hidden, absent)
		}
	}
	results, err := l.WithoutPaths().Search(t.Context(), huedex.Query{Text: "shirt"})
	must(t, err)
	same(t, 1, len(results.Hits))
	for _, filter := range []huedex.Filter{{Where: "file.name~scarf"}, {Folders: []string{l.root}}} {
		_, err := l.WithoutPaths().Search(t.Context(), huedex.Query{Filter: filter})
		if !errors.Is(err, huedex.ErrInvalid) {
			t.Errorf("%+v: got %v", filter, err)
		}
	}
}

func TestColorNamesLiveInTheIndex(t *testing.T) {
	l := newWardrobe(t)
	best := func(color query.Exact) string {
		change := huedex.NameChange{Set: []query.Named{{Name: "Our  Brand", Color: color}}}
		must(t, l.ChangeColorNames(t.Context(), change))
		return l.found(huedex.Query{Text: "our-brand"})[0]
	}
	same(t, "secret/scarf.png", best(query.Exact{G: 128}))
	same(t, "3.png", best(query.Exact{B: 128}))
	counted, err := l.Count(t.Context(), huedex.Query{}, huedex.CountOptions{Colors: "our brand"})
	must(t, err)
	same(t, 1, counted.Colors[0].Pictures)
	_, err = l.Count(t.Context(), huedex.Query{}, huedex.CountOptions{Colors: "triadic"})
	same(t, true, errors.Is(err, huedex.ErrInvalid))

	unknown := huedex.NameChange{Remove: []string{"x"}}
	same(t, true, errors.Is(l.ChangeColorNames(t.Context(), unknown), huedex.ErrNotFound))
	bad := huedex.NameChange{Clear: true, Set: []query.Named{{Name: "\x1b[0m"}}}
	same(t, true, errors.Is(l.ChangeColorNames(t.Context(), bad), huedex.ErrInvalid))
	names, err := l.ColorNames(t.Context())
	must(t, err)
	same(t, []query.Named{{Name: "Our Brand", Color: query.Exact{B: 128}}}, names)

	must(t, l.ChangeColorNames(t.Context(), huedex.NameChange{Remove: []string{"ourbrand"}}))
	_, err = l.ParseQuery(t.Context(), "our brand")
	same(t, true, errors.Is(err, huedex.ErrInvalid))
}

func TestARegionIsTheExample(t *testing.T) {
	l := newWardrobe(t)
	flag := bands(3000, 90, colornames.Red, colornames.Green, colornames.Navy)
	l.write("flag.png", encode(flag))
	l.sync(counts{Added: 1, Unchanged: 6})
	_, err := l.Add(t.Context(), huedex.Upload{Key: "flag", Picture: huedex.File(l.path("flag.png"))})
	must(t, err)
	for _, source := range []huedex.Source{
		huedex.File(l.path("flag.png")), huedex.ID(l.record("flag.png").ID), huedex.Key("flag"), huedex.Image(flag),
	} {
		for text, want := range map[string]string{"2000,40,900,10": "secret/scarf.png", "0, 80%, 100%, 20%": "3.png"} {
			region, err := huedex.ParseRectangle(text)
			must(t, err)
			same(t, want, l.found(huedex.Query{Like: []huedex.Source{source.Crop(region)}, Method: "color"})[0])
		}
		cropped := source.Crop(huedex.Rectangle{Y: 50, Width: 9, Height: 50})
		_, err := l.PaletteOf(t.Context(), cropped, huedex.PaletteOptions{})
		if !errors.Is(err, huedex.ErrInvalid) || !strings.Contains(err.Error(), "3000×90") {
			t.Errorf("%s: got %v", source, err)
		}
	}
	for _, text := range []string{"", "1,2,3", "1,2,3,4,5", "10,10,50%,50%", "60%,0,50%,9%", "0,0,0,9", "NaN,0,1,1"} {
		if _, err := huedex.ParseRectangle(text); !errors.Is(err, huedex.ErrInvalid) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestSortArrangesTheBestHits(t *testing.T) {
	l := newWardrobe(t)
	same(t,
		[]string{"address.png", "Dresses/1.png", "secret/scarf.png", "sku/shirt-7", "4.png"},
		l.found(huedex.Query{Text: "no blue", Sort: "hue"}))
	best := l.found(huedex.Query{Text: "blue", Top: 2})
	arranged := l.found(huedex.Query{Text: "blue", Top: 2, Sort: "lightness"})
	same(t, []string{"3.png", "BlueDress_2.png"}, arranged)
	same(t, slices.Sorted(slices.Values(best)), arranged)
	_, err := l.Search(t.Context(), huedex.Query{Text: "blue", Sort: "size"})
	same(t, true, errors.Is(err, huedex.ErrInvalid))
}
