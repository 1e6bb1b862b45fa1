//go:build !purego

package kernel

func unfilter(filter Filter, row, residuals, above []uint8, step int) {
	// The vector code moves 8 bytes for each pixel, or 32 at a time for FilterUp.
	done := 0
	switch {
	case !hasAVX2 || step > 8 || len(row) < 32:
	case filter == FilterUp:
		done = len(row) &^ 31
		unfilterUpAVX2(&row[0], &residuals[0], &above[0], done, 32)
	default:
		done = (len(row) - 8) / step * step
		switch filter {
		case FilterSub:
			unfilterSubAVX2(&row[0], &residuals[0], &above[0], done, step)
		case FilterAverage:
			unfilterAverageAVX2(&row[0], &residuals[0], &above[0], done, step)
		case FilterPaeth:
			unfilterPaethAVX2(&row[0], &residuals[0], &above[0], done, step)
		}
	}
	unfilterPlain(filter, row, residuals, above, step, done)
}
