//go:build unix

package boxtree

import (
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

func TestKernelsStayWithinTheirSlices(t *testing.T) {
	fence.Run(t, func(f fence.Fence, n int) {
		var l lookups
		for range 1 + n%stageColumns {
			l.Append(f.Bytes(codeBytes), new([16]uint16))
		}
		l.Add(fence.Make[block](f, 1), fence.Make[uint32](f, 1), 0)
		l.Max(fence.Make[block](f, 1), fence.Make[uint32](f, 1), 0)
		packCells(f.Bytes(16*n), fence.Make[cellGroup](f, n))
	})
}
