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
		vp8TransformPlain(wantResiduals[:], spare[:])
		if residuals != wantResiduals || coefficients != [4]VP8Strip{} {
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
			vp8BlockPlain(want, at, stride, &p, residuals[:strips], column)
		} else {
			VP8Subblocks(got, at, stride, modes, &residuals)
			vp8SubblocksPlain(want, at, stride, modes, &residuals)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("round %d: the samples differ", round)
		}
	}
}

func TestVP8ReadBlocksEqualsPlain(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 2))
	for round := range 200 {
		data, odds := make([]byte, random.IntN(300)), new(VP8TokenOdds)
		for i := range data {
			data[i] = uint8(random.IntN(255))
		}
		for i := range 1024 {
			odds[i/64][i/16%4][i%16] = uint8(random.Uint32()) >> (round % 4)
		}
		var streams [2]VP8Bools
		var strips [2][4]VP8Strip
		var neighbors [2][8]uint8
		var coded [2]bool
		for i, read := range [...]func(*VP8Bools, *VP8Blocks) bool{(*VP8Bools).ReadBlocks, readBlocksPlain} {
			streams[i] = NewVP8Bools(data)
			for size := 4; size > 0; size-- {
				coded[i] = read(&streams[i], &VP8Blocks{
					Odds: odds, Steps: [2]int16{7, 157}, First: uint(size % 2), Strips: strips[i][:],
					Column: 16 - 4*size,
					Above:  neighbors[i][:size], Left: neighbors[i][4:][:size],
				})
			}
		}
		if streams[0].vp8Window != streams[1].vp8Window || streams[0].read != streams[1].read ||
			strips[0] != strips[1] || neighbors[0] != neighbors[1] || coded[0] != coded[1] {
			t.Fatalf("round %d: the results differ", round)
		}
	}
}
