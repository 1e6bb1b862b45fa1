package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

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
		if dotWindowsPlain(want, values, starts, vector); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
