package jointmoments

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/methodtest"
)

func TestConformance(t *testing.T) {
	methodtest.Run(t, Definition, "joint-moments")
}

func TestTwoColorsWorkedOnPaper(t *testing.T) {
	// A quarter is red, at d from the black of the rest. The covariance is 3/16 d·dᵀ,
	// and its root √3/4 d·dᵀ/|d|.
	d := [3]float64{0.62796, 3 * 0.22486, 3 * 0.12585}
	var want description
	for i := range d {
		want.Mean, want.Skew = append(want.Mean, d[i]/4), append(want.Skew, d[i]*math.Cbrt(3.0/32))
		for j := i; j < len(d); j++ {
			want.Spread = append(want.Spread, 2*math.Sqrt(3)/4*d[i]*d[j]/math.Hypot(d[0], math.Hypot(d[1], d[2])))
		}
	}
	m := methodtest.New(t, Definition, name)
	p := methodtest.Paint(4, 7, func(x, _ int) colorspace.RGB { return [4]colorspace.RGB{{R: 255}}[x] })
	if diff := cmp.Diff(want, m.Describe(method.Descriptor(m, p)), cmpopts.EquateApprox(0, 1e-3)); diff != "" {
		t.Error(diff)
	}
}

func TestNoSeamAtRed(t *testing.T) {
	towardYellow, towardBlue := methodtest.Flat(2, 2, colorspace.RGB{R: 255, G: 3}),
		methodtest.Flat(2, 2, colorspace.RGB{R: 255, B: 3})
	if got := methodtest.Compare(t, methodtest.New(t, Definition, name), towardYellow, towardBlue).Raw; got > 0.02 {
		t.Errorf("two reds are %v apart", got)
	}
}

func TestSquareRootAtEveryRank(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 400 {
		var root, square matrix
		for range round % 4 {
			// Small whole numbers often give equal diagonals.
			v := [3]float64{float64(random.IntN(5) - 2), float64(random.IntN(5) - 2), float64(random.IntN(5) - 2)}
			for i := range 9 {
				root[i/3][i%3] += v[i/3] * v[i%3] / 16
			}
		}
		for i := range 27 {
			square[i/9][i/3%3] += root[i/9][i%3] * root[i%3][i/3%3]
		}
		if diff := cmp.Diff(root, squareRoot(square), cmpopts.EquateApprox(0, 1e-6)); diff != "" {
			t.Fatal(diff)
		}
	}
}

func BenchmarkSearch(b *testing.B) {
	methodtest.Benchmark(b, Definition, "joint-moments")
}
