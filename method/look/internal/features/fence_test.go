//go:build unix

package features

import (
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

func TestKernelsStayWithinTheirSlices(t *testing.T) {
	fence.Run(t, func(f fence.Fence, n int) {
		s := strip{Width: 8 * n, Stride: 8*n + 2, Rows: 1 + n%4}
		s.Pixels = f.Floats((s.Rows + 2) * s.Stride)
		s.Edges(f.Floats(4*s.Width), 1)
		s.Lines(f.Floats(4*s.Width), 1)
		s.Spots(f.Floats(2*s.Width), 1)
		halveRows(f.Floats(8*n), f.Floats(16*n), f.Floats(16*n))
		tent(f.Floats(n), f.Floats(n), f.Floats(n), &fence.Make[[2][3]float32](f, 1)[0])
		addOuter(&fence.Make[square](f, 1)[0], (*[order]float32)(f.Floats(order)), 1)
	})
}
