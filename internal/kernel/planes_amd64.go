//go:build !purego

package kernel

func multiply(dst, a, b []float32) {
	if hasAVX2 {
		multiplyAVX2(dst, a, b)
	} else {
		multiplyPlain(dst, a, b)
	}
}

func roots(dst, src []float32) {
	if hasAVX2 {
		rootsAVX2(dst, src)
	} else {
		rootsPlain(dst, src)
	}
}

func halve(dst, top, bottom []float32) {
	if hasAVX2 {
		halveAVX2(dst, top, bottom)
	} else {
		halvePlain(dst, top, bottom)
	}
}

func tent(dst, x, y []float32, sides *[2][3]float32) {
	if hasAVX2 {
		tentAVX2(dst, x, y, sides)
	} else {
		tentPlain(dst, x, y, sides)
	}
}

func mixPlanes(dst, a, b []float32, p, q float32) {
	if hasAVX2 {
		mixPlanesAVX2(dst, a, b, p, q)
	} else {
		mixPlanesPlain(dst, a, b, p, q)
	}
}
