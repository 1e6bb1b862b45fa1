//go:build !purego

package colorspace

import "github.com/huedex/huedex/internal/simd"

func okLab(l, a, b []float32, red, green, blue []uint8) {
	if !simd.Enabled {
		okLabPlain(l, a, b, red, green, blue)
		return
	}
	okLabInRuns(l, a, b, red, green, blue)
}

func okLabOctets(l, a, b []float32, red, green, blue []uint8) {
	conesAVX2(l, a, b, red, green, blue)
	cubeRootsAVX2(l)
	cubeRootsAVX2(a)
	cubeRootsAVX2(b)
	opponentsAVX2(l, a, b)
}
