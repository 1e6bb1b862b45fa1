//go:build unix

package moment

import (
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

func TestKernelsStayWithinTheirSlices(t *testing.T) {
	fence.Run(t, func(f fence.Fence, n int) {
		addPowers(&fence.Make[powerSums](f, 1)[0], f.Floats(n), f.Floats(n), f.Floats(n))
	})
}
