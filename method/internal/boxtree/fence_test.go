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
			l.Append(f.Bytes(blockBytes), &fence.Make[terms](f, 1)[0], 1)
		}
		l.Add(fence.Make[block](f, 1), fence.Make[uint32](f, 1), 0)
		l.Max(fence.Make[block](f, 1), fence.Make[uint32](f, 1), 0)
		fillTerms(&fence.Make[terms](f, 1)[0], &fence.Make[[cells + 1]uint16](f, 1)[0], 0, 0, 1, 1, n%2)
		packCells(f.Bytes(16*n), fence.Make[cellGroup](f, n))
	})
}
