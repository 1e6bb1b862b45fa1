// Package kernel has the hot loops of lossy WebP decoding.
package kernel

// The kernels that reconstruct a VP8 macroblock (RFC 6386, 12 and 14). Those that
// predict take a plane and the offset of a block, whose neighbors are in place.

// VP8Strip is four blocks of 4×4 coefficients or residuals, side by side.
type VP8Strip [4][16]int16

// VP8Transform sets residuals to the inverse DCT of coefficients, and clears those.
func VP8Transform(residuals, coefficients []VP8Strip) {
	vp8Transform(residuals[:len(coefficients)], coefficients)
}

func vp8TransformPlain(residuals, coefficients []VP8Strip) {
	for i := range coefficients {
		in, out := &coefficients[i], &residuals[i]
		for x := range 16 {
			out[0][x], out[1][x], out[2][x], out[3][x] = vp8Butterfly(in[0][x], in[1][x], in[2][x], in[3][x])
		}
		for y := range out {
			for x, row := 0, &out[y]; x <= 12; x += 4 {
				a, b, c, d := vp8Butterfly(row[x]+4, row[x+1], row[x+2], row[x+3])
				row[x], row[x+1], row[x+2], row[x+3] = a>>3, b>>3, c>>3, d>>3
			}
		}
	}
	clear(coefficients)
}

// vp8Butterfly's factors are √2·cos(π/8) and √2·sin(π/8), times 1<<16.
func vp8Butterfly(a, b, c, d int16) (_, _, _, _ int16) {
	x, y := int64(b), int64(d)
	b, d = int16(x*85627>>16+y*35468>>16), int16(x*35468>>16-y*85627>>16)
	return a + c + b, a - c + d, a - c - d, a + c - b
}

// VP8Prediction predicts a sample as Offset, plus the sample above the block masked
// by Above, plus the one to its left masked by Left. A mask is 0 or 255.
type VP8Prediction struct{ Offset, Above, Left int16 }

// VP8Block writes a block of 8×8 or 16×16 samples, a strip to four rows.
// Its residuals start at a column of the strips.
func VP8Block(plane []uint8, at, stride int, p VP8Prediction, residuals []VP8Strip, column int) {
	size := 4 * len(residuals)
	_, _, _ = plane[at-stride-1], plane[at+(size-1)*(stride+1)], residuals[1][0][column+size-1]
	vp8Block(plane, at, stride, &p, residuals, column)
}

func vp8BlockPlain(plane []uint8, at, stride int, p *VP8Prediction, residuals []VP8Strip, column int) {
	above := plane[at-stride:][:4*len(residuals)]
	for y := range above {
		base := int(p.Offset + int16(plane[at+y*stride-1])&p.Left)
		row, residual := plane[at+y*stride:][:len(above)], residuals[y/4][y%4][column:][:len(above)]
		for x, sample := range above {
			row[x] = clampSample(int(clampSample(base+int(int16(sample)&p.Above))) + int(residual[x]))
		}
	}
}

func clampSample(n int) uint8 { return uint8(min(max(n, 0), 255)) }

// A subblock is predicted from its edge: the column to its left from the bottom up, the corner,
// and 8 samples above, with both ends doubled. Each sample picks one of these.
const (
	vp8Three      = 0  // plus i: edge[i], edge[i+1] and edge[i+2], weighted 1, 2 and 1
	vp8Two        = 16 // plus i: the mean of edge[i] and edge[i+1]
	vp8Mean       = 32 // the mean of the 4 samples to the left and the 4 above
	vp8TrueMotion = 64 // left + above - corner
)

// vp8Picks is for the modes B_DC_PRED to B_HU_PRED.
var vp8Picks = [16][16]uint8{
	{32, 32, 32, 32, 32, 32, 32, 32, 32, 32, 32, 32, 32, 32, 32, 32},
	{64, 64, 64, 64, 64, 64, 64, 64, 64, 64, 64, 64, 64, 64, 64, 64},
	{5, 6, 7, 8, 5, 6, 7, 8, 5, 6, 7, 8, 5, 6, 7, 8},
	{3, 3, 3, 3, 2, 2, 2, 2, 1, 1, 1, 1, 0, 0, 0, 0},
	{6, 7, 8, 9, 7, 8, 9, 10, 8, 9, 10, 11, 9, 10, 11, 12},
	{4, 5, 6, 7, 3, 4, 5, 6, 2, 3, 4, 5, 1, 2, 3, 4},
	{21, 22, 23, 24, 4, 5, 6, 7, 3, 21, 22, 23, 2, 4, 5, 6},
	{22, 23, 24, 25, 6, 7, 8, 9, 23, 24, 25, 10, 7, 8, 9, 11},
	{20, 4, 5, 6, 19, 3, 20, 4, 18, 2, 19, 3, 17, 1, 18, 2},
	{19, 2, 18, 1, 18, 1, 17, 0, 17, 0, 16, 16, 16, 16, 16, 16},
}

// VP8Subblocks writes 16 blocks of 4×4 samples, each predicted by its own mode. It reads
// up to 11 samples to their right, of which the first 4 count above each row of blocks.
func VP8Subblocks(plane []uint8, at, stride int, modes *[16]uint8, residuals *[4]VP8Strip) {
	_, _ = plane[at-stride-1], plane[at+15*stride+15+11]
	vp8Subblocks(plane, at, stride, modes, residuals)
}

func vp8SubblocksPlain(plane []uint8, at, stride int, modes *[16]uint8, residuals *[4]VP8Strip) {
	for i, mode := range modes {
		corner, picks := at+4*(i/4*stride+i%4), &vp8Picks[mode%16]
		var edge [16]uint8
		copy(edge[5:], plane[corner-stride-1:][:9])
		for y := range 4 {
			edge[4-y] = plane[corner+y*stride-1]
		}
		edge[0], edge[14] = edge[1], edge[13]
		e := func(i uint8) int { return int(edge[i%16]) }
		mean := (e(1) + e(2) + e(3) + e(4) + e(6) + e(7) + e(8) + e(9) + 4) >> 3
		for y := range uint8(4) {
			row, residual := plane[corner+int(y)*stride:][:4], residuals[i/4][y][i%4*4:][:4]
			for x := range uint8(4) {
				predicted := mean
				switch pick := picks[4*y+x]; pick &^ 15 {
				case vp8Three:
					predicted = (e(pick) + 2*e(pick+1) + e(pick+2) + 2) >> 2
				case vp8Two:
					predicted = (e(pick) + e(pick+1) + 1) >> 1
				case vp8Mean:
				case vp8TrueMotion:
					predicted = int(clampSample(e(4-y) + e(6+x) - e(5)))
				}
				row[x] = clampSample(predicted + int(residual[x]))
			}
		}
	}
}
