//go:build unix

package matrix

import (
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

func TestKernelsStayWithinTheirSlices(t *testing.T) {
	fence.Run(t, func(f fence.Fence, n int) {
		dst, a, b := f.Floats(n), f.Floats(n), f.Floats(n)
		Multiply(dst, a, b)
		Mix(dst, a, b, 1, 1)
		Roots(dst, a)
		length := n * WindowStep
		Dots(f.Floats(6*4), f.Floats(6*length), f.Floats(4*length), length)
		Gram(f.Floats(DotRows*DotRows), f.Floats(DotRows*length), length)
		SquaredDistance(f.Bytes(length), f.Bytes(length))
		words := fence.Make[int16](f, length)
		DotWindows(fence.Make[int32](f, n), words, fence.Make[uint32](f, n), words)
	})
}
