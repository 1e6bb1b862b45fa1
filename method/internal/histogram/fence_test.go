//go:build unix

package histogram

import (
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

func TestKernelsStayWithinTheirSlices(t *testing.T) {
	fence.Run(t, func(f fence.Fence, n int) {
		words, grid := fence.Make[uint16](f, n), usual.grid()
		findBins(words, f.Floats(n), f.Floats(n), f.Floats(n), &grid)
		differenceNorms(f.Bytes(2*n), words, fence.Make[uint16](f, n))
	})
}
