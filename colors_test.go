package huedex_test

import (
	"image/color"
	"math"
	"testing"

	"golang.org/x/image/colornames"

	"github.com/huedex/huedex"
)

func newColorLibrary(t *testing.T) *library {
	t.Helper()
	l := newLibrary(t)
	for key, colors := range map[string][]color.Color{
		"meadow":      {colornames.Royalblue, colornames.Forestgreen},
		"upside down": {colornames.Forestgreen, colornames.Royalblue},
		"beach":       {colornames.Royalblue, colornames.Gold},
		"fire":        {colornames.Red, colornames.Gold},
	} {
		l.add(huedex.Upload{Key: key, Picture: huedex.Bytes(encode(bands(60, 48, colors...))), Tags: huedex.Tags{
			"outdoors": {huedex.Text(map[bool]string{true: "no", false: "yes"}[key == "fire"])},
		}})
	}
	return l
}

func TestColorsCombineWithExamples(t *testing.T) {
	l := newColorLibrary(t)
	scores := func(q huedex.Query) map[string]float64 {
		results, err := l.Search(t.Context(), q)
		must(t, err)
		byKey := map[string]float64{}
		for _, hit := range results.Hits {
			byKey[hit.Key] = hit.Score
		}
		return byKey
	}
	like := []huedex.Source{huedex.Key("meadow")}
	example, text, both := scores(huedex.Query{Like: like}), scores(huedex.Query{Text: "yellow"}),
		scores(huedex.Query{Like: like, Text: "yellow"})
	same(t, 3, len(both))
	for key, score := range both {
		if math.Abs(score-example[key]*text[key]) > 1e-12 {
			t.Errorf("%s: %v is not %v × %v", key, score, example[key], text[key])
		}
	}
	same(t, []string{"beach", "fire"}, l.found(huedex.Query{Like: like, Text: "no green"}))

	// With nothing to like, an unwanted picture pushes its look-alikes down.
	twin := huedex.Bytes(encode(bands(60, 48, colornames.Royalblue, colornames.Gold)))
	same(t, "fire", l.found(huedex.Query{Text: "yellow", Unlike: []huedex.Source{twin}})[0])
}

func TestLayoutsAndSketches(t *testing.T) {
	l := newColorLibrary(t)
	for _, spec := range []string{"", "sch11", "dsch"} {
		same(t, "meadow", l.found(huedex.Query{Text: "blue on top, green at the bottom", Method: spec})[0])
	}
	sketch := huedex.Image(bands(20, 20, colornames.Green, color.Transparent))
	same(t, "upside down", l.found(huedex.Query{Sketch: sketch})[0])
}

func TestHitsSayWhy(t *testing.T) {
	l := newColorLibrary(t)
	results, err := l.Search(t.Context(), huedex.Query{Text: "red on top", Explain: true, Palette: 3, Top: 1})
	must(t, err)
	hit := results.Hits[0]
	same(t, 2, len(hit.Palette))
	same(t, "red on top", hit.Why[0].Part)
	same(t, "on top", hit.Why[0].Answers[0].Place)

	results, err = l.Search(t.Context(), huedex.Query{Like: []huedex.Source{huedex.Key("fire")}, Explain: true, Top: 1})
	must(t, err)
	if len(results.Hits[0].Why) == 0 {
		t.Error("a search by example is not explained")
	}
}

func TestCountsAndPalettesOfASelection(t *testing.T) {
	l := newColorLibrary(t)
	counts, err := l.Count(t.Context(), huedex.Query{Text: "no green"},
		huedex.CountOptions{Tags: []string{"outdoors"}, Colors: "yellow, blue"})
	must(t, err)
	same(t, 2, counts.Pictures)
	same(t, []huedex.ValueCount{{Value: huedex.Text("no"), Pictures: 1}, {Value: huedex.Text("yes"), Pictures: 1}},
		counts.Tags["outdoors"])
	same(t, [2]int{2, 1}, [2]int{counts.Colors[0].Pictures, counts.Colors[1].Pictures})

	palette, err := l.Palette(t.Context(), huedex.Query{Filter: huedex.Filter{Where: "outdoors=yes"}}, 0)
	must(t, err)
	if len(palette) != 3 || math.Abs(palette[0].Share-0.5) > 0.02 || palette[0].Color.B < 200 {
		t.Errorf("half of three pictures is blue, but the palette is %v", palette)
	}
}
