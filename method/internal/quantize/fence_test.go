//go:build unix

package quantize

import (
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

func TestKernelsStayWithinTheirSlices(t *testing.T) {
	fence.Run(t, func(f fence.Fence, n int) {
		for _, count := range []int{16, 64} {
			table := &fence.Make[distanceTable](f, 1)[0]
			vectorMedians(f.Bytes(n), f.Bytes(n+2), f.Bytes(n+2), f.Bytes(n+2), table, count)
		}
		markChanges(fence.Make[uint32](f, n), f.Bytes(32*n+1))
		NearestCenters(f.Bytes(n), fence.Make[Point](f, n), fence.Make[Point](f, 1+n%64))
	})
}
