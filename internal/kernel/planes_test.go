package kernel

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

func TestPlaneArithmeticMatchesPlain(t *testing.T) {
	for _, n := range []int{8, 24, 200} {
		dst, a, b := unitFloats(1, n), unitFloats(2, 2*n), unitFloats(3, 2*n)
		sides := &[2][3]float32{{3, 1, -1}, {-2, 0.5, 2}}
		sameFloats(t, "Multiply", dst, func(d []float32) { Multiply(d, a, b) }, func(d []float32) { multiplyPlain(d, a, b) })
		sameFloats(t, "Mix", dst, func(d []float32) { Mix(d, a, b, 2, -3) }, func(d []float32) { mixPlanesPlain(d, a, b, 2, -3) })
		sameFloats(t, "Roots", dst, func(d []float32) { Roots(d, a) }, func(d []float32) { rootsPlain(d, a[:n]) })
		sameFloats(t, "Halve", dst, func(d []float32) { Halve(d, a, b) }, func(d []float32) { halvePlain(d, a, b) })
		sameFloats(t, "Tent", dst, func(d []float32) { Tent(d, a, b, sides) }, func(d []float32) { tentPlain(d, a, b, sides) })
	}
}
