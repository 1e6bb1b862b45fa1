package simd

// addSamplesPlain adds weight×row[i] to each sums[i].
func addSamplesPlain(sums []float32, row []uint8, weight float32) {
	for i, sample := range row[:len(sums)] {
		// The conversion keeps a compiler from fusing the product with the sum, which would round differently.
		sums[i] += float32(weight * float32(sample))
	}
}
