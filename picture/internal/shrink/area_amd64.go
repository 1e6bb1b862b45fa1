//go:build !purego

package shrink

import "github.com/huedex/huedex/internal/simd"

// wholeOctets is how many of n samples the vector code takes.
func wholeOctets(n int) int {
	if !simd.Enabled {
		return 0
	}
	return n &^ 7
}

func addSamples(sums []float32, row []uint8, weight float32) {
	n := wholeOctets(len(sums))
	if n > 0 {
		addSamplesAVX2(&sums[0], &row[0], n, weight)
	}
	addSamplesPlain(sums[n:], row[n:], weight)
}

func addPremultiplied(sums []float32, row []uint8, weight float32) {
	n := wholeOctets(len(sums))
	if n > 0 {
		addPremultipliedAVX2(&sums[0], &row[0], n, weight)
	}
	addPremultipliedPlain(sums[n:], row[n:], weight)
}

func (f *RowFilter) apply(dst, src []float32) {
	if wholeOctets(len(dst)) == 0 {
		f.applyPlain(dst, src)
		return
	}
	filterRowAVX2(&dst[0], &src[0], &f.starts[0], &f.weights[0], len(dst), f.quads)
}

func mixSamples(dst []uint8, a, b, c []float32, mix *[4]float32) {
	n := wholeOctets(len(dst))
	if n > 0 {
		mixSamplesAVX2(&dst[0], &a[0], &b[0], &c[0], n, mix)
	}
	if n < len(dst) {
		mixSamplesPlain(dst[n:], a[n:], b[n:], c[n:], mix)
	}
}
