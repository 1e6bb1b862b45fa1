package color_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/query"
)

var roughly = cmpopts.EquateApprox(0, 0.006)

func swatch(c uint32, name string, share float64) color.Swatch {
	return color.Swatch{Color: rgb(c), Name: name, Basic: rgb(c).OKLab().Name(), Share: share}
}

func TestFlatArtworkKeepsItsExactColors(t *testing.T) {
	d := describe(t, methodtest.Paint(100, 50, func(x, _ int) colorspace.RGB {
		return rgb([]uint32{teal, teal, 0xff0000, teal, teal, navy, teal, 0xff0000, 0xff0000, teal}[x/10])
	}))
	want := []color.Swatch{swatch(teal, "teal", 0.6), swatch(0xff0000, "red", 0.3), swatch(navy, "navy", 0.1)}
	if diff := cmp.Diff(want, color.Palette(d, 5, method.IgnoreBackground), roughly); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(want[:2], color.Palette(d, 2, method.IgnoreBackground), roughly); diff != "" {
		t.Error(diff)
	}
	if got := color.Palette(describe(t, picture.New(5, 5, true)), 5, method.KeepBackground); len(got) != 0 {
		t.Errorf("a transparent picture has %v", got)
	}
}

func TestPalettesAreDistinctOrderedAndWhole(t *testing.T) {
	for n := range 60 {
		for _, limit := range []int{0, 1, 5} {
			palette := color.Palette(describe(t, methodtest.Scene(n, 64, 48)), limit, method.Background(n%3))
			total := 0.0
			for i, s := range palette {
				total += s.Share
				parse(t, s.Name)
				for _, larger := range palette[:i] {
					if larger.Share < s.Share || larger.Color.OKLab().DeltaE(s.Color.OKLab()) < 0.035 {
						t.Errorf("scene %d has %v before %v", n, larger, s)
					}
				}
			}
			if total > 1+1e-4 || limit != 1 && total < 0.9 || limit > 0 && len(palette) > limit {
				t.Errorf("scene %d, at most %d: %v", n, limit, palette)
			}
		}
	}
}

func TestColorsHaveFamiliarNames(t *testing.T) {
	for c, want := range map[uint32]string{
		0xff0000: "red", 0x00ff00: "green", 0x008000: "green", 0x0000ff: "blue", 0xffff00: "yellow",
		0xffa500: "orange", 0x800080: "purple",
		0x808080: "gray", 0: "black", white: "white", 0xd0d0d0: "light gray", 0x505050: "dark gray",
		0x12401a: "dark green",
		sky:      "light blue", 0xf0685c: "salmon", 0x808000: "olive", brown: "brown", red: "red",
		blue: "blue", green: "green", pink: "pink",
	} {
		if got := color.Palette(describe(t, flat(c)), 1, method.IgnoreBackground)[0].Name; got != want {
			t.Errorf("%06x is %s, want %s", c, got, want)
		}
	}
}

func TestACollectionWeighsPicturesEqually(t *testing.T) {
	collection := color.NewCollection(method.IgnoreBackground)
	if got := collection.Palette(5); len(got) != 0 {
		t.Errorf("an empty collection has %v", got)
	}
	for _, p := range []*picture.Picture{flat(teal), flat(teal), flat(teal), disc(coral, white, 0.2)} {
		collection.Add(describe(t, p))
	}
	got := collection.Palette(5)
	if len(got) != 2 || got[0] != swatch(teal, "teal", 0.75) || got[1].Color != rgb(coral) {
		t.Errorf("got %v", got)
	}
}

func TestCountsEqualTheHitsOfAFilter(t *testing.T) {
	rows := slices.Collect(slices.Chunk(rowsWithRings(t, 400), colorMethod(t).Column().Width))
	for _, background := range []method.Background{
		method.IgnoreBackground, method.KeepBackground, method.KeepInterior,
	} {
		hits := func(text string) (found int) {
			q := parse(t, text)
			q.Background = background
			scorer := prepare(t, q)
			for _, row := range rows {
				if !scorer.Score(row).Rejected {
					found++
				}
			}
			return found
		}
		for _, counter := range []*color.Counter{
			color.NewCounter(background),
			color.NewCounter(background, query.Exact(rgb(teal)), query.Warm, query.DarkColors),
		} {
			for _, row := range rows {
				counter.Add(row)
			}
			for _, count := range counter.Counts() {
				want := color.Count{
					Color: count.Color, Pictures: hits("at least 5% " + count.Color.String()),
					Mostly: hits("at least 60% " + count.Color.String()),
				}
				want.Main = count.Main
				if count != want || count.Pictures == count.Mostly {
					t.Errorf("with background %d: counted %v, found %v", background, count, want)
				}
			}
		}
	}
}

func TestExplainSaysWhichColorAnswersEachPart(t *testing.T) {
	d := describe(t, methodtest.Paint(90, 90, func(x, y int) colorspace.RGB {
		return rgb([]uint32{navy, navy, navy, gray, brown, gray, coral, brown, sky}[y/30*3+x/30])
	}))
	got := color.Explain(prepare(t, parse(t, "blue on top, css:coral 11%, green, no gray")), d)
	want := []color.Reason{
		{Part: "blue on top", Answers: []color.Answer{{Swatch: swatch(navy, "navy", 1.0/3), Place: "on top"}}},
		{
			Part:    "css:coral 11%",
			Answers: []color.Answer{{Swatch: swatch(coral, "orange", 1.0/9), Place: "at the bottom left"}},
		},
		{Part: "green"},
		{Part: "no gray", Answers: []color.Answer{{Swatch: swatch(gray, "gray", 2.0/9), Place: "at the center left"}}},
	}
	if diff := cmp.Diff(want, got, roughly, cmpopts.IgnoreFields(color.Reason{}, "Score")); diff != "" {
		t.Fatal(diff)
	}
	if got[0].Score < 0.8 || got[1].Score < 0.9 || got[2].Score > 0.05 || got[3].Score != 0 {
		t.Errorf("got %+v", got)
	}
	sketch := color.Explain(prepare(t, method.Query{Sketch: without(disc(brown, gray, 0.15), gray)}), d)
	if len(sketch) != 1 || sketch[0].Part != "brown in the center" || sketch[0].Answers[0].Name != "brown" {
		t.Errorf("got %+v", sketch)
	}
}
