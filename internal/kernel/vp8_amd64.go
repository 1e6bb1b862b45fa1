//go:build !purego

package kernel

func vp8Transform(residuals, coefficients []VP8Strip) {
	if hasAVX2 {
		vp8TransformAVX2(&residuals[0][0][0], &coefficients[0][0][0], len(coefficients))
	} else {
		vp8TransformPlain(residuals, coefficients)
	}
}

func vp8Block(plane []uint8, at, stride int, p VP8Prediction, residuals []VP8Strip, column int) {
	switch {
	case hasAVX2 && len(residuals) == 4:
		vp8Block16AVX2(&plane[at], stride, p.Offset, p.Above, p.Left, &residuals[0][0][column])
	case hasAVX2 && len(residuals) == 2:
		vp8Block8AVX2(&plane[at], stride, p.Offset, p.Above, p.Left, &residuals[0][0][column])
	default:
		vp8BlockPlain(plane, at, stride, p, residuals, column)
	}
}

func vp8Subblocks(plane []uint8, at, stride int, modes *[16]uint8, residuals *[4]VP8Strip) {
	if hasAVX2 {
		vp8SubblocksAVX2(&plane[at], stride, &modes[0], &vp8Picks[0][0], &residuals[0][0][0])
	} else {
		vp8SubblocksPlain(plane, at, stride, modes, residuals)
	}
}
