//go:build !purego

package unfilter

import "github.com/huedex/huedex/internal/simd"

func unfilter(filter Filter, row, residuals, above []uint8, step int) {
	// The vector code moves 8 bytes for each pixel, or 32 at a time for Up.
	done := 0
	switch {
	case !simd.Enabled || step > 8 || len(row) < 32:
	case filter == Up:
		done = len(row) &^ 31
		unfilterUpAVX2(&row[0], &residuals[0], &above[0], done, 32)
	default:
		done = (len(row) - 8) / step * step
		switch filter {
		case Sub:
			unfilterSubAVX2(&row[0], &residuals[0], &above[0], done, step)
		case Average:
			unfilterAverageAVX2(&row[0], &residuals[0], &above[0], done, step)
		case Paeth:
			unfilterPaethAVX2(&row[0], &residuals[0], &above[0], done, step)
		}
	}
	unfilterPlain(filter, row, residuals, above, step, done)
}
