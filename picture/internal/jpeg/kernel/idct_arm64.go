//go:build !purego

package kernel

func (l *BlockLayout) inverseDCT(samples []uint8, coefficients []int16, scales *[64]float32) {
	switch l.size {
	case 1:
		inverseDCT1NEON(samples, coefficients, scales, l.stride)
	case 2:
		inverseDCT2NEON(samples, coefficients, scales, l.stride)
	case 4:
		inverseDCT4NEON(samples, coefficients, scales, l.stride)
	case 8:
		inverseDCT8NEON(samples, coefficients, scales, l.stride)
	}
}
