// Package matrix multiplies small matrices of float32.
package matrix

import "github.com/huedex/huedex/internal/kernel"

// DotRows is a number of rows whose multiples suit both sides of a product.
const DotRows = kernel.DotRows

// Dots sets dst to A·Bᵀ.
func Dots(dst, a, b []float32, length int) { kernel.Dots(dst, a, b, length) }

// AddSamples adds weight×row[i] to each sums[i].
func AddSamples(sums []float32, row []uint8, weight float32) {
	for i, sample := range row[:len(sums)] {
		sums[i] += weight * float32(sample)
	}
}
