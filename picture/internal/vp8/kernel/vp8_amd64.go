//go:build !purego

package kernel

import "github.com/huedex/huedex/internal/simd"

func vp8Transform(residuals, coefficients []VP8Strip) {
	if simd.Enabled {
		vp8TransformAVX2(&residuals[0][0][0], &coefficients[0][0][0], len(coefficients))
	} else {
		vp8TransformPlain(residuals, coefficients)
	}
}

func vp8Block(plane []uint8, at, stride int, p VP8Prediction, residuals []VP8Strip, column int) {
	switch {
	case simd.Enabled && len(residuals) == 4:
		vp8Block16AVX2(&plane[at], stride, p.Offset, p.Above, p.Left, &residuals[0][0][column])
	case simd.Enabled && len(residuals) == 2:
		vp8Block8AVX2(&plane[at], stride, p.Offset, p.Above, p.Left, &residuals[0][0][column])
	default:
		vp8BlockPlain(plane, at, stride, p, residuals, column)
	}
}

func vp8Subblocks(plane []uint8, at, stride int, modes *[16]uint8, residuals *[4]VP8Strip) {
	if simd.Enabled {
		vp8SubblocksAVX2(&plane[at], stride, &modes[0], &vp8Picks[0][0], &residuals[0][0][0])
	} else {
		vp8SubblocksPlain(plane, at, stride, modes, residuals)
	}
}

func (p *VP8Bools) readBlocks(b *VP8Blocks) bool {
	if !simd.Enabled {
		return p.readBlocksPlain(b)
	}
	var coded bool
	p.value, p.span, p.read, coded = vp8ReadBlocksBMI2(p.value, p.span, p.read, &p.data[0], len(p.data)-4, &b.Odds[0][0][0], &b.Steps[0], b.First,
		&b.Strips[0][0][b.Column], &b.Above[0], len(b.Above), &b.Left[0], len(b.Left), &vp8Zigzag[0], &vp8ExtraOdds[0][0])
	return coded
}
