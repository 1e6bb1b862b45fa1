//go:build unix

package shrink

import (
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

func TestKernelsStayWithinTheirSlices(t *testing.T) {
	fence.Run(t, func(f fence.Fence, n int) {
		AddPremultiplied(f.Floats(4*n), f.Bytes(4*n), 1)
		MixSamples(f.Bytes(n), f.Floats(n), f.Floats(n), f.Floats(n), (*[4]float32)(f.Floats(4)))
		var filter RowFilter
		filter.Reset(n, n%13)
		filter.Set(n-1, 5, nil)
		filter.weights = f.Floats(len(filter.weights))
		filter.Apply(f.Floats(filter.Outputs()), f.Floats(filter.Inputs()))
	})
}
