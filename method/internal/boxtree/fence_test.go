//go:build unix

package boxtree

import (
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

func TestKernelsStayWithinTheirSlices(t *testing.T) {
	fence.Run(t, func(f fence.Fence, n int) {
		var l Lookups
		for range 1 + n%MaxColumns {
			l.Append(f.Bytes(BlockSize), new([16]uint16))
		}
		l.Add(fence.Make[Block](f, 1), fence.Make[uint32](f, 1), 0)
		l.Max(fence.Make[Block](f, 1), fence.Make[uint32](f, 1), 0)
		packCells(f.Bytes(16*n), fence.Make[CellGroup](f, n))
	})
}
