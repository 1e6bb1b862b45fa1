//go:build !(amd64 || arm64) || purego

package kernel

func (l *BlockLayout) inverseDCT(samples []uint8, coefficients []int16, scales *[64]float32) {
	l.inverseDCTPlain(samples, coefficients, scales)
}
