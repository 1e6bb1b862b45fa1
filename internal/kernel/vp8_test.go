package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestVP8KernelsEqualPlain(t *testing.T) {
	const stride, at = 48, 48 + 8
	random := rand.New(rand.NewPCG(8, 6386))
	for round := range 300 {
		var coefficients, residuals, wantResiduals [4]VP8Strip
		for i := range 256 {
			coefficients[i/64][i/16%4][i%16] = int16(random.Uint32()) >> (round % 16)
		}
		spare := coefficients
		VP8Transform(residuals[:], coefficients[:])
		if vp8TransformPlain(wantResiduals[:], spare[:]); residuals != wantResiduals || coefficients != [4]VP8Strip{} {
			t.Fatalf("round %d: the transforms differ", round)
		}
		got, modes := make([]uint8, 17*stride), new([16]uint8)
		for i := range got {
			got[i], modes[i%16] = uint8(random.Uint32()), uint8(random.IntN(10))
		}
		want := slices.Clone(got)
		p := VP8Prediction{int16(random.IntN(511) - 255), int16(255 * random.IntN(2)), int16(255 * random.IntN(2))}
		if strips, column := 2+2*(round%3), 8*random.IntN(2); strips <= 4 {
			column *= 2 - strips/2
			VP8Block(got, at, stride, p, residuals[:strips], column)
			vp8BlockPlain(want, at, stride, p, residuals[:strips], column)
		} else {
			VP8Subblocks(got, at, stride, modes, &residuals)
			vp8SubblocksPlain(want, at, stride, modes, &residuals)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("round %d: the samples differ", round)
		}
	}
}
