//go:build !(amd64 || arm64) || purego

package kernel

func dots(dst, a, b []float32, stride, length int) { dotsPlain(dst, a, b, stride, length) }

func addOuter(m, v []float32, scale float32) { addOuterPlain(m, v, scale) }

func addRows(sums []float32, rows []byte, weights []float32) { addRowsPlain(sums, rows, weights) }
