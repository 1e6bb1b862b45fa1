//go:build unix

package kernel

import (
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

func TestKernelsStayWithinTheirSlices(t *testing.T) {
	fence.Run(t, func(f fence.Fence, n int) {
		for size := 1; size <= 8; size *= 2 {
			var l BlockLayout
			l.Reset(size, n)
			l.InverseDCT(f.Bytes(l.Len()), fence.Make[int16](f, l.Len()), (*[64]float32)(f.Floats(64)))
		}
		r, walker := randomScan(f.T, byte(n), 200), new(BlockWalker)
		data := f.Bytes(len(r.Data))
		copy(data, r.Data)
		r.Data, r.Coefficients = data, fence.Make[int16](f, len(r.Coefficients))
		walker.Reset(r.Slots)
		walker.Walk(data, []BitSpan{{0, r.End}, {r.End, r.End}})
		r.Read(200, nil)
	})
}
