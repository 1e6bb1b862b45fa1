//go:build unix

package simd

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

func TestAddSamplesEqualsPlainAndStaysWithinItsSlices(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	fence.Run(t, func(f fence.Fence, n int) {
		got, row := f.Floats(n), f.Bytes(n)
		for i := range row {
			got[i] = 255 * random.Float32()
			row[i] = uint8(random.Uint32())
		}
		want := slices.Clone(got)
		AddSamples(got, row, 0.3)
		addSamplesPlain(want, row, 0.3)
		if !slices.Equal(got, want) {
			t.Errorf("the sums of %d differ", n)
		}
	})
}
