//go:build !amd64 || purego

package kernel

func vp8Transform(residuals, coefficients []VP8Strip) { vp8TransformPlain(residuals, coefficients) }

func vp8Block(plane []uint8, at, stride int, p VP8Prediction, residuals []VP8Strip, column int) {
	vp8BlockPlain(plane, at, stride, p, residuals, column)
}

func vp8Subblocks(plane []uint8, at, stride int, modes *[16]uint8, residuals *[4]VP8Strip) {
	vp8SubblocksPlain(plane, at, stride, modes, residuals)
}

func (p *VP8Bools) readBlocks(b *VP8Blocks) bool { return p.readBlocksPlain(b) }
