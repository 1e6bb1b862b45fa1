//go:build unix

package colorspace

import (
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

func TestKernelsStayWithinTheirSlices(t *testing.T) {
	fence.Run(t, func(f fence.Fence, n int) {
		x, y, z := f.Floats(n), f.Floats(n), f.Floats(n)
		ToOKLab(x, y, z, f.Bytes(n), f.Bytes(n), f.Bytes(n))
		ToHSV(x, y, z, f.Bytes(n), f.Bytes(n), f.Bytes(n))
	})
}
