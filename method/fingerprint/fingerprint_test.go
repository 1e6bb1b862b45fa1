package fingerprint_test

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/internal/testing/synth"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/fingerprint"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/picture"
)

func TestConformance(t *testing.T) { methodtest.Run(t, fingerprint.Definition) }

func printOf(t *testing.T, p *picture.Picture) *fingerprint.Print {
	return (*fingerprint.Print)(method.Descriptor(methodtest.New(t, fingerprint.Definition, "fingerprint"), p))
}

func gray(level int) colorspace.RGB {
	return colorspace.RGB{R: uint8(level), G: uint8(level), B: uint8(level)}
}

func TestAWaveIsOneCoefficient(t *testing.T) {
	// The pattern starts with one half wave across, then two, and so on.
	const axis, amplitude = 4, 100
	p := printOf(t, methodtest.Paint(128, 50, func(x, _ int) colorspace.RGB {
		return gray(int(math.Round(120 + amplitude*math.Cos(5*math.Pi*(float64(x)+0.5)/128))))
	}))
	want := map[int]float64{
		axis:                 amplitude / math.Sqrt2,
		fingerprint.Axes - 3: 120, fingerprint.Axes - 2: 128, fingerprint.Axes - 1: 128,
	}
	for i := range fingerprint.Axes {
		if got := float64(p.Coordinate(i)); math.Abs(got-want[i]) > 0.4 {
			t.Errorf("axis %d is %v, want %v", i, got, want[i])
		}
	}
}

// ring is a black icon on a transparent ground, with a gap of some width on its right.
func ring(gap int) *picture.Picture {
	p := picture.New(256, 256, true)
	for i := range p.A {
		x, y := i%256-128, i/256-128
		if r := math.Hypot(float64(x), float64(y)); r > 80 && r < 100 && (x < 0 || y*y >= gap*gap) {
			p.A[i] = 255
		}
	}
	return p
}

// page is lines of random words, which fill the same block on every page.
func page(seed uint64) *picture.Picture {
	img, random := methodtest.Flat(620, 877, gray(255)).Image(), rand.New(rand.NewPCG(seed, 1))
	for y := 70; y < 810; y += 15 {
		line := make([]byte, 70)
		for i := range line {
			line[i] = "etaoinshrdlucmfw    "[random.IntN(20)]
		}
		(&font.Drawer{Dst: img, Src: image.Black, Face: basicfont.Face7x13, Dot: fixed.P(65, y)}).DrawBytes(line)
	}
	return picture.FromImage(img, 0)
}

func shirt(color colorspace.RGB) *picture.Picture {
	return onWhite(color, image.Rect(100, 120, 200, 280))
}
func bead(color colorspace.RGB) *picture.Picture {
	return onWhite(color, image.Rect(120, 170, 180, 230))
}

func onWhite(color colorspace.RGB, place image.Rectangle) *picture.Picture {
	return methodtest.Paint(300, 400, func(x, y int) colorspace.RGB {
		if image.Pt(x, y).In(place) {
			return color
		}
		return gray(255)
	})
}

func night(seed uint64) *picture.Picture {
	random := rand.New(rand.NewPCG(seed, 2))
	return methodtest.Paint(128, 96, func(int, int) colorspace.RGB { return gray(3 + random.IntN(5)) })
}

func TestCopiesMatch(t *testing.T) {
	for name, p := range map[string]*picture.Picture{
		"scene": methodtest.Scene(1, 640, 427), "strip": methodtest.Scene(2, 1500, 130),
		"dark": synth.Dim(methodtest.Scene(3, 640, 427), 0.15),
		"icon": ring(0), "page": page(1), "product": shirt(colorspace.RGB{R: 200}),
		"flat": methodtest.Flat(300, 200, colorspace.RGB{R: 30, G: 99, B: 200}),
	} {
		small, err := synth.Recompress(synth.Shrink(p, 0.5).Flatten(), 70)
		if err != nil {
			t.Fatal(err)
		}
		if !fingerprint.Within(printOf(t, p), printOf(t, small), 1) {
			m := methodtest.New(t, fingerprint.Definition, "fingerprint")
			t.Errorf("%s: its copy scores %v", name, methodtest.Compare(t, m, p, small).Value)
		}
	}
}

func TestLookAlikesDoNotMatch(t *testing.T) {
	for name, pair := range map[string][2]*picture.Picture{
		"dark photos":    {synth.Dim(methodtest.Scene(1, 128, 85), 0.02), synth.Dim(methodtest.Scene(2, 128, 85), 0.02)},
		"black frames":   {night(1), night(2)},
		"icons":          {ring(0), ring(6)},
		"pages":          {page(1), page(2)},
		"flat colors":    {methodtest.Flat(64, 64, gray(128)), methodtest.Flat(64, 64, gray(131))},
		"flat shapes":    {methodtest.Flat(64, 64, gray(128)), methodtest.Flat(64, 48, gray(128))},
		"shirts":         {shirt(colorspace.RGB{R: 20, G: 30, B: 70}), shirt(gray(32))},
		"small products": {bead(gray(50)), bead(colorspace.RGB{R: 66, G: 42, B: 54})},
		"a slight pan": {
			synth.Crop(methodtest.Scene(1, 640, 427), 0.98, 0, 0),
			synth.Crop(methodtest.Scene(1, 640, 427), 0.98, 1, 0),
		},
		"other exposures": {methodtest.Scene(1, 128, 85), synth.Dim(methodtest.Scene(1, 128, 85), 0.9)},
	} {
		if fingerprint.Within(printOf(t, pair[0]), printOf(t, pair[1]), 1) {
			t.Errorf("%s are taken for copies", name)
		}
	}
}

func BenchmarkExtract(b *testing.B) {
	methodtest.BenchmarkExtract(b, methodtest.New(b, fingerprint.Definition, "fingerprint"))
}

func BenchmarkSearch(b *testing.B) { methodtest.Benchmark(b, fingerprint.Definition, "fingerprint") }
