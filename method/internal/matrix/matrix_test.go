package matrix

import (
	"bytes"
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

func TestRowArithmeticMatchesPlain(t *testing.T) {
	for _, n := range []int{3, 8, 29, 200} {
		dst, a, b := unitFloats(1, n), unitFloats(2, n), unitFloats(3, n)
		sameFloats(t, "Multiply", dst,
			func(d []float32) { Multiply(d, a, b) }, func(d []float32) { multiplyPlain(d, a, b) })
		sameFloats(t, "Mix", dst,
			func(d []float32) { Mix(d, a, b, 2, -3) }, func(d []float32) { mixPlain(d, a, b, 2, -3) })
		sameFloats(t, "Roots", dst, func(d []float32) { Roots(d, a) }, func(d []float32) { rootsPlain(d, a) })
	}
}

func TestSquaredDistance(t *testing.T) {
	a, b := make([]byte, 128), make([]byte, 128)
	source := rand.NewChaCha8([32]byte{})
	_, _ = source.Read(a)
	_, _ = source.Read(b)
	if got, want := SquaredDistance(a, b), sumSquaresPlain(a, b); got != want {
		t.Errorf("got %d, want %d", got, want)
	}
	const most = 1 << 15
	if got := SquaredDistance(make([]byte, most), bytes.Repeat([]byte{255}, most)); got != most*255*255 {
		t.Errorf("the farthest vectors give %d", got)
	}
}

func TestDotsAndGramMatchTheDefinition(t *testing.T) {
	for _, length := range []int{8, 104} {
		a, b := unitFloats(1, 24*length), unitFloats(2, 36*length)
		products := func(a, b []float32) func([]float32) {
			return func(dst []float32) {
				clear(dst)
				columns := len(b) / length
				for i := range dst {
					for k := range length {
						dst[i] += a[i/columns*length+k] * b[i%columns*length+k]
					}
				}
			}
		}
		sameFloats(t, "Dots", unitFloats(3, 24*36), func(dst []float32) { Dots(dst, a, b, length) }, products(a, b))
		sameFloats(t, "A block", unitFloats(3, 6*5),
			func(dst []float32) { dotBlock(dst, a, b, 5, length) },
			func(dst []float32) { dotBlockPlain(dst, a, b, 5, length) })
		sameFloats(t, "Gram", unitFloats(3, 24*24),
			lowerOnly(24, func(dst []float32) { Gram(dst, a, length) }), lowerOnly(24, products(a, a)))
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

func TestDotWindowsMatchPlainGo(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	values := make([]int16, 1000)
	for i := range values {
		values[i] = int16(random.Uint32())
	}
	values[0], values[1] = -32768, -32768
	for n := range 40 {
		vector, starts := values[:WindowStep*(1+n%20)], make([]uint32, n)
		for i := 1; i < n; i++ {
			starts[i] = uint32(random.IntN(len(values) - len(vector) + 1))
		}
		got, want := make([]int32, n), make([]int32, n)
		DotWindows(got, values, starts, vector)
		dotEachPlain(want, values, starts, vector)
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
