//go:build !purego

package kernel

func dots(dst, a, b []float32, stride, length int) {
	if hasAVX2 {
		dotsAVX2(dst, a, b, stride, length)
	} else {
		dotsPlain(dst, a, b, stride, length)
	}
}

func addOuter(m, v []float32, scale float32) {
	if hasAVX2 {
		addOuterAVX2(m, v, scale)
	} else {
		addOuterPlain(m, v, scale)
	}
}

func addRows(sums []float32, rows []byte, weights []float32) {
	if hasAVX2 {
		addRowsAVX2(sums, rows, weights)
	} else {
		addRowsPlain(sums, rows, weights)
	}
}
