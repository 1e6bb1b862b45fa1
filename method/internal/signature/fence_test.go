//go:build unix

package signature

import (
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

func TestKernelsStayWithinTheirSlices(t *testing.T) {
	fence.Run(t, func(f fence.Fence, n int) {
		losses := fence.Make[Losses](f, n)
		block := f.Bytes(3 * EntryBytes)
		LeastLosses(losses, fence.Make[Losses](f, 3), f.Bytes(n*EntryBytes), block, block, 1)
		LossesWithin(losses, fence.Make[int16](f, n), 0)
		m := NewMatcher(make([]Entry, n))
		m.Best, m.query = f.Floats(len(m.Best)), f.Floats(len(m.query))
		m.Match(fence.Make[Entry](f, n))
		sums, plane := fence.Make[int16](f, n*Lanes), f.Bytes(n*Lanes)
		AddOverlaps(sums, [][]uint8{plane, plane}, 1, 1)
		AddPlacedOverlaps(sums, Placed{Roots: plane, X: plane, Y: plane, Spread: plane}, 1, 1, 0, 0, 0)
		FirstAtLeast(sums, 1<<15-1)
	})
}
