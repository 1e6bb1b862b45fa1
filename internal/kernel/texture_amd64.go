//go:build !purego

package kernel

func edges(dst, src []float32, width, stride, rows int, scale float32) {
	if hasAVX2 {
		edgesAVX2(dst, src, width, stride, rows, scale)
	} else {
		edgesPlain(dst, src, width, stride, rows, scale)
	}
}

func lines(dst, src []float32, width, stride, rows int, scale float32) {
	if hasAVX2 {
		linesAVX2(dst, src, width, stride, rows, scale)
	} else {
		linesPlain(dst, src, width, stride, rows, scale)
	}
}

func spots(dst, src []float32, width, stride, rows int, scale float32) {
	if hasAVX2 {
		spotsAVX2(dst, src, width, stride, rows, scale)
	} else {
		spotsPlain(dst, src, width, stride, rows, scale)
	}
}
