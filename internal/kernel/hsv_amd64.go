//go:build !purego

package kernel

// vectorized returns how many of n items the AVX2 kernels take, at a width.
func vectorized(n, width int) int {
	if !hasAVX2 {
		return 0
	}
	return n - n%width
}

func hsv(h, s, v []float32, red, green, blue []uint8) (done int) {
	if done = vectorized(len(h), 8); done > 0 {
		hsvAVX2(h[:done], s, v, red, green, blue)
	}
	return done
}

func hsvBins(bins []uint16, h, s, v []float32, grid *[3]binning) (done int) {
	if done = vectorized(len(bins), 8); done > 0 {
		hsvBinsAVX2(bins[:done], h, s, v, &grid[0].scale)
	}
	return done
}
