//go:build !purego

package kernel

import "github.com/huedex/huedex/internal/simd"

func (l *BlockLayout) inverseDCT(samples []uint8, coefficients []int16, scales *[64]float32) {
	switch {
	case !simd.Enabled:
		l.inverseDCTPlain(samples, coefficients, scales)
	case l.size == 1:
		inverseDCT1AVX2(&samples[0], &coefficients[0], scales, l.stride)
	case l.size == 2:
		inverseDCT2AVX2(&samples[0], &coefficients[0], scales, l.stride)
	case l.size == 4:
		inverseDCT4AVX2(&samples[0], &coefficients[0], scales, l.stride)
	case l.size == 8:
		inverseDCT8AVX2(&samples[0], &coefficients[0], scales, l.stride)
	}
}
