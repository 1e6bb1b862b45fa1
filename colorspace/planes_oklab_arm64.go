//go:build !purego

package colorspace

func okLab(l, a, b []float32, red, green, blue []uint8) { okLabInRuns(l, a, b, red, green, blue) }

func okLabOctets(l, a, b []float32, red, green, blue []uint8) {
	conesNEON(l, a, b, red, green, blue)
	cubeRootsNEON(l)
	cubeRootsNEON(a)
	cubeRootsNEON(b)
	opponentsNEON(l, a, b)
}
