package hist

import (
	"math"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/histogram"
	"github.com/huedex/huedex/method/internal/vector"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/picture"
)

func TestConformance(t *testing.T) {
	methodtest.Run(t, Definition, "hist", "hist:metric=l2", "hist:metric=linf", "hist:metric=quadratic",
		"hist:bins=8x2x2", "hist:bins=7x3x1,metric=quadratic")
}

func TestQuadraticOfTwoBins(t *testing.T) {
	// Red and cyan lie in opposite bins, whose centers have a saturation of 7/8.
	red, cyan := methodtest.Flat(4, 4, colorspace.RGB{R: 255}), methodtest.Flat(4, 4, colorspace.RGB{G: 255, B: 255})
	got := methodtest.Compare(t, methodtest.New(t, Definition, "hist:metric=quadratic"), red, cyan).Raw
	if want := math.Sqrt(2 * 1.75 / math.Sqrt(5)); math.Abs(got-want) > 1e-7 {
		t.Errorf("got %v, want %v", got, want)
	}
}

// niblack is √((H−I)·A·(H−I)ᵀ), as the paper writes it.
func niblack(bins histogram.Bins, h, i []float64) float64 {
	centers, square := binCenters(bins), 0.0
	for j := range centers {
		for l := range centers {
			square += (h[j] - i[j]) * similarity(centers[j], centers[l]) * (h[l] - i[l])
		}
	}
	return math.Sqrt(square) / histogram.Whole
}

func TestQuadraticIsNiblacks(t *testing.T) {
	pictures := []*picture.Picture{methodtest.Flat(3, 3, colorspace.RGB{B: 90})}
	for n := range 4 {
		pictures = append(pictures, methodtest.Scene(n, 40, 30))
	}
	for _, bins := range []histogram.Bins{
		{H: 16, S: 4, V: 4}, {H: 7, S: 3, V: 2}, {H: 1, S: 1, V: 1}, {H: 360, S: 1, V: 1},
	} {
		m := methodtest.New(t, Definition, "hist:metric=quadratic,bins="+bins.String())
		for _, a := range pictures {
			for _, b := range pictures {
				want := niblack(bins, vector.Words(method.Descriptor(m, a)), vector.Words(method.Descriptor(m, b)))
				if got := methodtest.Compare(t, m, a, b).Raw; math.Abs(got-want) > 1e-6 {
					t.Errorf("%v: got %v, want %v", bins, got, want)
				}
			}
		}
	}
}

func TestScansWithTheMostBins(t *testing.T) {
	for _, spec := range []string{"hist:bins=16x16x16", "hist:bins=360x11x1,metric=quadratic"} {
		m := methodtest.New(t, Definition, spec)
		methodtest.CheckScan(t, m, methodtest.Rows(m, 70), method.Query{
			Likes: [][]byte{method.Descriptor(m, methodtest.Scene(30, 20, 14))},
		})
	}
}

func BenchmarkSearch(b *testing.B) {
	methodtest.Benchmark(b, Definition, "hist", "hist:metric=l2", "hist:metric=linf", "hist:metric=quadratic",
		"hist:bins=8x2x2")
}
