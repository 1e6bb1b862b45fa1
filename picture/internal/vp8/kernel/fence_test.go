//go:build unix

package kernel

import (
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

func TestKernelsStayWithinTheirSlices(t *testing.T) {
	fence.Run(t, func(f fence.Fence, n int) {
		const stride = 28
		strips := fence.Make[VP8Strip](f, 4)
		VP8Transform(strips, fence.Make[VP8Strip](f, 4))
		VP8Block(f.Bytes(16*stride+17), stride+1, stride, VP8Prediction{}, strips, 0)
		VP8Block(f.Bytes(8*stride+9), stride+1, stride, VP8Prediction{}, strips[2:], 8)
		VP8Subblocks(f.Bytes(17*stride), stride+1, stride, (*[16]uint8)(f.Bytes(16)), (*[4]VP8Strip)(strips))
		stream := NewVP8Bools(nil)
		stream.data = f.Bytes(n + 4)
		stream.ReadBlocks(&VP8Blocks{
			Odds: &fence.Make[VP8TokenOdds](f, 1)[0], Strips: strips, Above: f.Bytes(4), Left: f.Bytes(4),
		})
	})
}
