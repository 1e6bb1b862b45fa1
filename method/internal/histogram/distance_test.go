package histogram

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
			center[i], weights[i] = uint16(random.Uint32()), uint16(random.IntN(maxWeight+1))
		}
		var want norms
		addNormsPlain(&want, values, center, weights)
		if got := differenceNorms(values, center, weights); got != want {
			t.Fatalf("%d values: got %+v, want %+v", n, got, want)
		}
	}
}

func TestDifferenceNormsAtTheirLargest(t *testing.T) {
	const n, term = 8192, 65535 * maxWeight
	got := differenceNorms(bytes.Repeat([]byte{255}, 2*n), make([]uint16, n), slices.Repeat([]uint16{maxWeight}, n))
	if want := (norms{n * term, n * term * term, term}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
