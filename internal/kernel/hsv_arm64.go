//go:build !purego

package kernel

func hsv(h, s, v []float32, red, green, blue []uint8) (done int) {
	done = len(h) &^ 7
	hsvNEON(h[:done], s, v, red, green, blue)
	return done
}

func hsvBins(bins []uint16, h, s, v []float32, grid *[3]binning) (done int) {
	done = len(bins) &^ 7
	hsvBinsNEON(bins[:done], h, s, v, &grid[0].scale)
	return done
}
