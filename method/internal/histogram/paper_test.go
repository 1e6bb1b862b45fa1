package histogram_test

import (
	"math"
	"slices"
	"testing"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/cumhist"
	"github.com/huedex/huedex/method/hist"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/picture"
)

func parse(tb testing.TB, spec string) method.Method {
	tb.Helper()
	m, err := method.Parse(spec, hist.Definition, cumhist.Definition)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

// hues returns a picture with one pixel in each of the given bins, out of 27 hues.
func hues(bins ...int) *picture.Picture {
	return methodtest.Paint(len(bins), 1, func(x, _ int) colorspace.RGB {
		r, g, b := colorful.Hsv((float64(bins[x])+0.5)*360/27, 1, 1).RGB255()
		return colorspace.RGB{R: r, G: g, B: b}
	})
}

// The distances are those that Stricker and Orengo print for their Figure 1, some cut off at two decimals.
func TestFigure1(t *testing.T) {
	h1, h2, h3 := hues(0, 4, 8), hues(1, 5, 9), hues(0, 1, 2)
	i1, i2 := hues(0, 0, 0, 0, 1, 1, 2, 3), hues(2, 3, 4, 5)
	i3 := hues(7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26)
	specs := [...]string{
		"hist:metric=l1", "hist:metric=l2", "cumhist:metric=l1", "cumhist:metric=l2", "cumhist:metric=linf",
	}
	const notPrinted = -1
	for _, pair := range []struct {
		name string
		a, b *picture.Picture
		want [len(specs)]float64
	}{
		{"H1 H2", h1, h2, [...]float64{2, 0.82, 1, 0.58, 0.33}},
		{"H1 H3", h1, h3, [...]float64{1.33, 0.66, 3, 1.20, 0.67}},
		{"H2 H3", h2, h3, [...]float64{1.33, 0.66, 4, 1.41, 0.67}},
		{"I1 I2", i1, i2, [...]float64{notPrinted, 0.68, 2.63, 1.23, 0.75}},
		{"I1 I3", i1, i3, [...]float64{notPrinted, 0.63, 15.63, 3.43, 1}},
		{"I2 I3", i2, i3, [...]float64{notPrinted, 0.55, 13, 3.01, 1}},
	} {
		for i, want := range pair.want {
			got := methodtest.Compare(t, parse(t, specs[i]+",bins=27x1x1"), pair.a, pair.b).Raw
			if want != notPrinted && math.Abs(got-want) > 0.01 {
				t.Errorf("%s under %s: got %.3f, want %v", pair.name, specs[i], got, want)
			}
		}
	}
	if got := methodtest.Compare(t, parse(t, "hist:metric=linf,bins=27x1x1"), i1, i2).Raw; math.Abs(got-0.5) > 1e-4 {
		t.Errorf("I1 I2 under L∞: got %v, want the half in bin 0", got)
	}
}

func TestUpsideDownIsIdentical(t *testing.T) {
	turned := methodtest.Scene(2, 127, 85)
	for _, plane := range [][]uint8{turned.R, turned.G, turned.B} {
		slices.Reverse(plane)
	}
	for _, spec := range []string{"hist", "hist:metric=quadratic", "cumhist"} {
		got := methodtest.Compare(t, parse(t, spec), methodtest.Scene(2, 127, 85), turned)
		if got.Raw != 0 || got.Value != 1 {
			t.Errorf("%s: got %+v", spec, got)
		}
	}
}

func BenchmarkExtract(b *testing.B) {
	methodtest.BenchmarkExtract(b, parse(b, "hist"), parse(b, "hist:bins=8x2x2"))
}
