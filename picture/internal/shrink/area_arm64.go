//go:build !purego

package shrink

func addSamples(sums []float32, row []uint8, weight float32) {
	n := len(sums) &^ 7
	addSamplesNEON(sums[:n], row, weight)
	addSamplesPlain(sums[n:], row[n:], weight)
}

func addPremultiplied(sums []float32, row []uint8, weight float32) {
	n := len(sums) &^ 7
	addPremultipliedNEON(sums[:n], row, weight)
	addPremultipliedPlain(sums[n:], row[n:], weight)
}

func (f *RowFilter) apply(dst, src []float32) { filterRowNEON(dst, src, f.starts, f.weights, f.quads) }

func mixSamples(dst []uint8, a, b, c []float32, mix *[4]float32) {
	n := len(dst) &^ 7
	mixSamplesNEON(dst[:n], a, b, c, mix)
	mixSamplesPlain(dst[n:], a[n:], b[n:], c[n:], mix)
}
