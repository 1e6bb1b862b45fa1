package sch

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/spatialtest"
	"github.com/huedex/huedex/method/methodtest"
)

func eachPalette(t *testing.T, options string, test func(t *testing.T, m method.Method)) {
	for _, definition := range []method.Definition{Definition11, Definition64} {
		t.Run(definition.Name, func(t *testing.T) { test(t, methodtest.New(t, definition, definition.Name+options)) })
	}
}

func TestConformance(t *testing.T) {
	methodtest.Run(t, Definition11, "sch11", "sch11:median=off")
	methodtest.Run(t, Definition64)
}

func TestPartialQueries(t *testing.T) { eachPalette(t, "", spatialtest.CheckPartialQueries) }
func TestFeedback(t *testing.T)       { eachPalette(t, "", spatialtest.CheckFeedback) }
func TestDrawing(t *testing.T)        { eachPalette(t, "", spatialtest.CheckDrawing) }

func TestDescribe(t *testing.T) {
	m := methodtest.New(t, Definition11, "sch11")
	got, err := json.Marshal(m.Describe(method.Descriptor(m, spatialtest.Grid(1, "bb"))))
	want := `{"colors":[{"label":4,"hex":"` + colorspace.Blue.RGB().Hex() +
		`","name":"blue","share":1,"barycenter":[0.5,0.5],"spread":0.25}]}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestSimilarityOnPaper(t *testing.T) {
	// In a picture of 2×2, a row or a column has a spread of 1/4, and a diagonal or all four √2/4.
	example := spatialtest.Grid(1, "bb", "gg")
	eachPalette(t, ":median=off", func(t *testing.T, m method.Method) {
		for _, c := range []struct {
			top, bottom string
			want        float64
		}{
			{"bb", "gg", 2},
			{"gg", "bb", 2 - 0.5/math.Sqrt2},
			{"bg", "bg", 0.75 + 1},
			{"bg", "gb", 1 - 0.25/math.Sqrt2 + 1/math.Sqrt2},
			{"bb", "rr", 1},
			{"bb", "gr", 1 + 0.25*(1-0.25/math.Sqrt2+0)},
			{"rr", "yy", 0},
		} {
			score := methodtest.Compare(t, m, example, spatialtest.Grid(1, c.top, c.bottom))
			spatialtest.Near(t, "the similarity to "+c.top+"/"+c.bottom, score.Raw, c.want, 0.002)
			spatialtest.Near(t, "its score", score.Value, score.Raw/2, 1e-9)
		}
	})
}

func TestPartialQueryOnPaper(t *testing.T) {
	// The query has a third at (1/2, 1/6) with σ² = (1 + 1/9)/12; the picture half at (1/2, 1/4) with σ = 1/4.
	want := (1 - 1.0/12/math.Sqrt2 + 0.25/math.Sqrt(10.0/108)) / 3
	eachPalette(t, ":median=off", func(t *testing.T, m method.Method) {
		score := spatialtest.Score(t, m, spatialtest.Text(t, "blue on top"), spatialtest.Grid(1, "bb", "gg"))
		spatialtest.Near(t, "the similarity", score.Raw, want, 1e-4)
		spatialtest.Near(t, "the score", score.Value, want*3/2, 1e-4)
	})
}

func TestABasicNameCoversItsShades(t *testing.T) {
	navyAndSky := methodtest.Paint(90, 90, func(x, y int) colorspace.RGB {
		if y >= 30 {
			return colorspace.RGB{}
		}
		return []colorspace.RGB{{R: 10, G: 20, B: 140}, {R: 110, G: 180, B: 240}}[x/45]
	})
	eachPalette(t, "", func(t *testing.T, m method.Method) {
		spatialtest.Near(t, "the score", spatialtest.Score(t, m, spatialtest.Text(t, "blue on top"),
			navyAndSky).Value, 1, 0.01)
	})
}

func TestGreenDoesNotCoverSand(t *testing.T) {
	sand := methodtest.Flat(8, 8, colorspace.RGB{R: 172, G: 165, B: 135})
	eachPalette(t, "", func(t *testing.T, m method.Method) {
		spatialtest.Near(t, "the score", spatialtest.Score(t, m, spatialtest.Text(t, "green"), sand).Value, 0, 0)
	})
}

func TestUpsideDownScoresLower(t *testing.T) {
	eachPalette(t, "", func(t *testing.T, m method.Method) {
		for n := range 20 {
			p := methodtest.Scene(7*n, 128, 85)
			same, turned := methodtest.Compare(t, m, p, p), methodtest.Compare(t, m, p, spatialtest.UpsideDown(p))
			if same.Value != 1 || turned.Value >= 0.9999 {
				t.Errorf("scene %d scores %v, and upside down %v", 7*n, same.Value, turned.Value)
			}
		}
	})
}

func TestMedianRemovesSpecks(t *testing.T) {
	clean, specked := spatialtest.Grid(1, "bbb", "bbb", "bbb"), spatialtest.Grid(1, "bbb", "brb", "bbb")
	for options, want := range map[string]float64{"": 1, ":median=off": 8.0 / 9 * (1 + math.Sqrt(8.0/9)) / 2} {
		eachPalette(t, options, func(t *testing.T, m method.Method) {
			spatialtest.Near(t, "the score", methodtest.Compare(t, m, clean, specked).Value, want, 0.002)
		})
	}
}

func BenchmarkExtract(b *testing.B) {
	for _, definition := range []method.Definition{Definition11, Definition64} {
		b.Run(definition.Name, func(b *testing.B) {
			methodtest.BenchmarkExtract(b, methodtest.New(b, definition, definition.Name))
		})
	}
}

func BenchmarkSearch(b *testing.B) {
	for _, corpus := range methodtest.Corpora(b, methodtest.New(b, Definition11, "sch11"),
		methodtest.New(b, Definition64, "sch64")) {
		b.Run(corpus.Method.Column().Spec, func(b *testing.B) {
			spatialtest.BenchmarkSearch(b, corpus, spatialtest.Layouts(b))
		})
	}
}
