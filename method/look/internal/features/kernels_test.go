package features

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func unitFloats(seed uint64, n int) []float32 {
	random, values := rand.New(rand.NewPCG(seed, 1)), make([]float32, n)
	for i := range values {
		values[i] = random.Float32()
	}
	return values
}

// sameFloats runs two versions of a kernel on copies of dst, and compares the
// copies, including what lies past their ends.
func sameFloats(t *testing.T, name string, dst []float32, fast, plain func(dst []float32)) {
	t.Helper()
	got, want := slices.Concat(dst, unitFloats(9, 16)), slices.Concat(dst, unitFloats(9, 16))
	fast(got[:len(dst)])
	plain(want[:len(dst)])
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-5, 1e-5)); diff != "" {
		t.Errorf("%s of %d values (-plain +fast):\n%s", name, len(dst), diff)
	}
}

// lowerOnly clears what fill leaves above the diagonal.
func lowerOnly(side int, fill func([]float32)) func([]float32) {
	return func(m []float32) {
		fill(m)
		for i := range side {
			clear(m[i*side+i+1 : (i+1)*side])
		}
	}
}

func TestTextureFiltersMatchPlain(t *testing.T) {
	for _, s := range []strip{
		{Width: 8, Stride: 5, Rows: 1}, {Width: 32, Stride: 34, Rows: 2}, {Width: 128, Stride: 130, Rows: 4},
	} {
		s.Pixels = unitFloats(1, (s.Rows+1)*s.Stride+s.Width+2)
		for _, filter := range []struct {
			name    string
			outputs int
			fast    func(dst []float32, scale float32)
			plain   func(dst, src []float32, width, stride, rows int, scale float32)
		}{
			{
				"Edges", 4, s.Edges, sumEdgesPlain,
			}, {"Lines", 4, s.Lines, sumLinesPlain}, {"Spots", 2, s.Spots, sumSpotsPlain},
		} {
			sameFloats(t, filter.name, unitFloats(2, filter.outputs*s.Width),
				func(dst []float32) { filter.fast(dst, 0.3) },
				func(dst []float32) { filter.plain(dst, s.Pixels, s.Width, s.Stride, s.Rows, 0.3) })
		}
	}
}

func TestPlaneKernelsMatchPlain(t *testing.T) {
	for _, n := range []int{8, 24, 200} {
		dst, a, b := unitFloats(1, n), unitFloats(2, 2*n), unitFloats(3, 2*n)
		sides := &[2][3]float32{{3, 1, -1}, {-2, 0.5, 2}}
		sameFloats(t, "halveRows", dst,
			func(d []float32) { halveRows(d, a, b) }, func(d []float32) { blockMeansPlain(d, a, b) })
		sameFloats(t, "tent", dst,
			func(d []float32) { tent(d, a, b, sides) }, func(d []float32) { tentPlain(d, a, b, sides) })
	}
	v := (*[order]float32)(unitFloats(1, order))
	sameFloats(t, "addOuter", unitFloats(2, order*order),
		lowerOnly(order, func(m []float32) { addOuter((*square)(m), v, -0.7) }),
		lowerOnly(order, func(m []float32) { addOuterPlain((*square)(m), v, -0.7) }))
}
