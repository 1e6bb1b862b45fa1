package kernel

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestDifferenceNormsMatchPlainGo(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for n := range 300 {
		values, center, weights := make([]byte, 2*n), make([]uint16, n), make([]uint16, n)
		for i := range n {
			values[2*i], values[2*i+1] = byte(random.Uint32()), byte(random.Uint32())
			center[i], weights[i] = uint16(random.Uint32()), uint16(random.IntN(MaxNormWeight+1))
		}
		var want Norms
		want.add(values, center, weights)
		if got := DifferenceNorms(values, center, weights); got != want {
			t.Fatalf("%d values: got %+v, want %+v", n, got, want)
		}
	}
}

func TestDifferenceNormsAtTheirLargest(t *testing.T) {
	const n, term = 8192, 65535 * MaxNormWeight
	got := DifferenceNorms(bytes.Repeat([]byte{255}, 2*n), make([]uint16, n), slices.Repeat([]uint16{MaxNormWeight}, n))
	if want := (Norms{n * term, n * term * term, term}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSquaredDistance(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var a, b []byte
	for want := 0; len(a) < 200; {
		if got := SquaredDistance(a, b); got != want {
			t.Fatalf("%d values: got %d, want %d", len(a), got, want)
		}
		x, y := random.IntN(256), random.IntN(256)
		a, b, want = append(a, byte(x)), append(b, byte(y)), want+(x-y)*(x-y)
	}
	const most = 1 << 15
	if got := SquaredDistance(make([]byte, most), bytes.Repeat([]byte{255}, most)); got != most*255*255 {
		t.Errorf("the farthest vectors give %d", got)
	}
}
