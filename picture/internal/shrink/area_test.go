package shrink

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func randomLevels(random *rand.Rand, n int) []float32 {
	levels := make([]float32, n)
	for i := range levels {
		levels[i] = 255 * random.Float32()
	}
	return levels
}

func TestAreaKernelsEqualPlain(t *testing.T) {
	source := rand.NewChaCha8([32]byte{})
	random := rand.New(source)
	for n := range 70 {
		row, weight := make([]uint8, 4*n), random.Float32()
		_, _ = source.Read(row)
		got := randomLevels(random, 4*n)
		want := slices.Clone(got)
		AddPremultiplied(got, row, weight)
		addPremultipliedPlain(want, row, weight/255)
		if !slices.Equal(got, want) {
			t.Errorf("the sums of %d differ", n)
		}

		mix, mixed := [4]float32{1, -0.7, 1.8, -100}, make([]uint8, n)
		MixSamples(row[:n], got, got[n:], got[2*n:], &mix)
		mixSamplesPlain(mixed, got, got[n:], got[2*n:], &mix)
		if !slices.Equal(row[:n], mixed) {
			t.Errorf("the mixes of %d differ", n)
		}

		var filter RowFilter
		taps := 1 + n%13
		filter.Reset(n, taps)
		for output := range n {
			filter.Set(output, random.Uint32N(50), randomLevels(random, taps))
		}
		src := randomLevels(random, filter.Inputs())
		got, want = make([]float32, filter.Outputs()), make([]float32, filter.Outputs())
		filter.Apply(got, src)
		filterRowPlain(want, src, filter.starts, filter.weights, filter.quads)
		if !slices.Equal(got, want) {
			t.Errorf("the filters of %d differ", n)
		}
	}
}
