//go:build !(amd64 || arm64) || purego

package kernel

func edges(dst, src []float32, width, stride, rows int, scale float32) {
	edgesPlain(dst, src, width, stride, rows, scale)
}

func lines(dst, src []float32, width, stride, rows int, scale float32) {
	linesPlain(dst, src, width, stride, rows, scale)
}

func spots(dst, src []float32, width, stride, rows int, scale float32) {
	spotsPlain(dst, src, width, stride, rows, scale)
}
