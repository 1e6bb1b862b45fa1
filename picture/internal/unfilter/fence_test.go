//go:build unix

package unfilter

import (
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

func TestKernelsStayWithinTheirSlices(t *testing.T) {
	fence.Run(t, func(f fence.Fence, n int) {
		for filter := Sub; filter <= Paeth; filter++ {
			for step := 1; step <= 8; step++ {
				Row(filter, f.Bytes(n*step), f.Bytes(n*step), f.Bytes(n*step), step)
			}
		}
	})
}
