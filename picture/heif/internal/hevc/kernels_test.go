//go:build unix

package hevc

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

func TestKernelsEqualPlainAndStayWithinTheirSlices(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	fence.Run(t, func(f fence.Fence, n int) {
		side, stride := 4<<(n%4), maxBlock+n
		squares := fence.Make[square](f, 2)
		src, got := &squares[0], &squares[1]
		for i := range src {
			src[i] = int32(int16(random.Uint32()))
		}
		var want square
		transformPass(got, src, &dctBases()[n%4], side, 1+n%side, side, 7+n%6)
		transformPassPlain(&want, src, &dctBases()[n%4], side, 1+n%side, side, 7+n%6)
		if *got != want {
			t.Errorf("%d: the transforms differ", n)
		}

		samples := fence.Make[uint16](f, (side-1)*stride+side)
		plain := slices.Clone(samples)
		addSquare(samples, got, stride, side, 1023)
		addSquarePlain(plain, got, stride, side, 1023)
		narrow, plainNarrow := f.Bytes(len(samples)), make([]uint8, len(samples))
		ToBytes(narrow, samples, 1<<14)
		toBytesPlain(plainNarrow, plain, 1<<14)
		if !slices.Equal(samples, plain) || !slices.Equal(narrow, plainNarrow) {
			t.Errorf("%d: the samples differ", n)
		}
	})
}
