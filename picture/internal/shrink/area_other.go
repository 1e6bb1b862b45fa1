//go:build !(amd64 || arm64) || purego

package shrink

func addSamples(sums []float32, row []uint8, weight float32) { addSamplesPlain(sums, row, weight) }

func addPremultiplied(sums []float32, row []uint8, weight float32) {
	addPremultipliedPlain(sums, row, weight)
}

func (f *RowFilter) apply(dst, src []float32) { f.applyPlain(dst, src) }

func mixSamples(dst []uint8, a, b, c []float32, mix *[4]float32) { mixSamplesPlain(dst, a, b, c, mix) }
