//go:build unix

package projection

import (
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

func TestKernelsStayWithinTheirSlices(t *testing.T) {
	fence.Run(t, func(f fence.Fence, n int) {
		addRows((*[rowWidth]float32)(f.Floats(rowWidth)), f.Bytes(n*rowWidth), f.Floats(n))
	})
}
