package dsch

import (
	"encoding/json"
	"hash/crc32"
	"math"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/spatialtest"
	"github.com/huedex/huedex/method/methodtest"
)

func TestConformance(t *testing.T) {
	methodtest.Run(t, Definition, "dsch", "dsch:k=1,median=off")
}

func TestPartialQueries(t *testing.T) {
	spatialtest.CheckPartialQueries(t, methodtest.New(t, Definition, "dsch"))
}
func TestFeedback(t *testing.T) { spatialtest.CheckFeedback(t, methodtest.New(t, Definition, "dsch")) }
func TestDrawing(t *testing.T)  { spatialtest.CheckDrawing(t, methodtest.New(t, Definition, "dsch")) }

func TestBadK(t *testing.T) {
	for _, k := range []string{"0", "-1", "65", "2.5", "many"} {
		if _, err := method.Parse("dsch:k="+k, Definition); err == nil {
			t.Errorf("k=%s is accepted", k)
		}
	}
}

func TestSimHSV(t *testing.T) {
	red, cyan, white := colorspace.RGB{R: 255}, colorspace.RGB{G: 255, B: 255}, colorspace.RGB{R: 255, G: 255, B: 255}
	for _, c := range []struct {
		a, b     colorspace.RGB
		distance float64
	}{
		{red, red, 0}, {red, white, 1}, {red, cyan, 2}, {white, colorspace.RGB{}, 1}, {
			red, colorspace.RGB{}, math.Sqrt2,
		},
		{red, colorspace.RGB{G: 255}, math.Sqrt(3)},
		// Hue has no seam at red: these are 12° to either side.
		{colorspace.RGB{R: 255, G: 51}, colorspace.RGB{R: 255, B: 51}, 2 * math.Sin(math.Pi/15)},
	} {
		a, b := colorOf(c.a), colorOf(c.b)
		spatialtest.Near(t, c.a.Hex()+" against "+c.b.Hex(), simHSV(&a, &b), 1-c.distance/math.Sqrt(5), 1e-12)
	}
}

func TestDescribe(t *testing.T) {
	m := methodtest.New(t, Definition, "dsch")
	got, err := json.Marshal(m.Describe(method.Descriptor(m, methodtest.Flat(2, 1, colorspace.RGB{G: 255, B: 255}))))
	want := `{"colors":[{"hex":"#00ffff","hsv":[1,1,1],"share":1,"barycenter":[0.5,0.5],"spread":0.25}]}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestSimilarityOnPaper(t *testing.T) {
	// In a picture of 2×2, a row or a column has a spread of 1/4, and all four √2/4.
	m, example := methodtest.New(t, Definition, "dsch:median=off"), spatialtest.Grid(1, "ww", "kk")
	for _, c := range []struct {
		top, bottom string
		want        float64
	}{
		{"ww", "kk", 1},
		{"kk", "ww", (1 + 1 - 0.5/math.Sqrt2 + 1) / 3},
		{"wk", "wk", (1 + 0.75 + 1) / 3},
		// The better direction is from the white picture, whose only entry has a match.
		{"ww", "ww", (0.5 + 1 - 0.25/math.Sqrt2 + 1/math.Sqrt2) / 3},
	} {
		other := spatialtest.Grid(1, c.top, c.bottom)
		spatialtest.Near(t, "the similarity to "+c.top+"/"+c.bottom,
			methodtest.Compare(t, m, example, other).Raw, c.want, 0.0005)
		spatialtest.Near(t, "the similarity from it", methodtest.Compare(t, m, other, example).Raw, c.want, 0.0005)
	}
	spatialtest.Near(t, "white against black",
		methodtest.Compare(t, m, spatialtest.Grid(2, "w"), spatialtest.Grid(2, "k")).Raw, 1-1/math.Sqrt(5), 1e-9)
}

func TestClustering(t *testing.T) {
	p := spatialtest.Grid(16, "rrrrggbb", "rrrrggyk")
	for spec, shares := range map[string][]float64{
		"dsch:median=off":      {0.5, 0.25, 0.125, 0.0625, 0.0625},
		"dsch:median=off,k=64": {0.5, 0.25, 0.125, 0.0625, 0.0625},
		"dsch:k=1":             {1},
	} {
		entries := decode(nil, method.Descriptor(methodtest.New(t, Definition, spec), p))
		if len(entries) != len(shares) {
			t.Fatalf("%s finds %v", spec, entries)
		}
		for i, share := range shares {
			spatialtest.Near(t, spec+": a share", entries[i].Share, share, 1e-4)
		}
		if red := colorOf(colorspace.Red.RGB()); len(shares) > 1 {
			spatialtest.Near(t, spec+": the largest color's likeness to red", simHSV(&entries[0].color, &red), 1, 0.001)
		}
	}
}

func TestAGradientIsCutEvenly(t *testing.T) {
	ramp := methodtest.Paint(128, 40, func(x, _ int) colorspace.RGB {
		return colorspace.RGB{R: uint8(2 * x), G: uint8(2 * x), B: uint8(2 * x)}
	})
	for k, spec := range map[int]string{2: "dsch:k=2", 5: "dsch:k=5", 11: "dsch"} {
		entries := decode(nil, method.Descriptor(methodtest.New(t, Definition, spec), ramp))
		if len(entries) != k {
			t.Errorf("%s finds %d colors", spec, len(entries))
		}
		for _, e := range entries {
			spatialtest.Near(t, spec+": k times a share", float64(k)*e.Share, 1, 0.3)
		}
	}
}

func TestUpsideDownScoresLower(t *testing.T) {
	m := methodtest.New(t, Definition, "dsch")
	for n := range 20 {
		p := methodtest.Scene(7*n, 128, 85)
		same, turned := methodtest.Compare(t, m, p, p), methodtest.Compare(t, m, p, spatialtest.UpsideDown(p))
		if same.Value != 1 || turned.Value > 0.98 {
			t.Errorf("scene %d scores %v, and upside down %v", 7*n, same.Value, turned.Value)
		}
	}
}

// An index may be built on one processor and searched on another. If this
// changes, so must the column's version.
func TestDescriptorIsTheSameEverywhere(t *testing.T) {
	p := methodtest.Paint(128, 85, func(x, y int) colorspace.RGB {
		return colorspace.RGB{R: uint8(2 * x), G: uint8(3 * y), B: uint8(x * y / 7)}
	})
	if got := crc32.ChecksumIEEE(method.Descriptor(methodtest.New(t, Definition, "dsch"), p)); got != 0x1c34c5cf {
		t.Errorf("the checksum is %#x", got)
	}
}

func BenchmarkExtract(b *testing.B) {
	methodtest.BenchmarkExtract(b, methodtest.New(b, Definition, "dsch"))
}

func BenchmarkSearch(b *testing.B) {
	spatialtest.BenchmarkSearch(b, methodtest.Corpora(b, methodtest.New(b, Definition, "dsch"))[0],
		spatialtest.Layouts(b))
}
