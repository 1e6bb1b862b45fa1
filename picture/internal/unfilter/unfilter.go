// Package unfilter undoes the row filters of PNG, of which TIFF uses one.
package unfilter

// Filter is how a row of a PNG predicts each byte from its neighbors.
type Filter int

// The filters, numbered as in PNG.
const (
	None Filter = iota
	Sub
	Up
	Average
	Paeth
)

// Row restores a row from its residuals and the row above. A pixel is step
// bytes long. The row must not overlap the others.
func Row(filter Filter, row, residuals, above []uint8, step int) {
	if filter == None {
		copy(row, residuals)
		return
	}
	residuals, above = residuals[:len(row)], above[:len(row)]
	done := 0
	if step <= 8 && len(row) > overrun {
		done = (len(row) - overrun) / step * step
		restore(filter, row[:done], residuals, above, step)
	}
	restoreFrom(done, filter, row, residuals, above, step)
}

// overrun is how many bytes past the row's end the vector form of restore may read and write.
const overrun = 32

func restorePlain(filter Filter, row, residuals, above []uint8, step int) {
	restoreFrom(0, filter, row, residuals, above, step)
}

// restoreFrom restores the bytes from start on.
func restoreFrom(start int, filter Filter, row, residuals, above []uint8, step int) {
	residuals, above = residuals[:len(row)], above[:len(row)]
	for i := start; i < min(step, len(row)); i++ { // Left of the first pixel are zeros.
		row[i] = residuals[i] + [...]uint8{Up: above[i], Average: above[i] / 2, Paeth: above[i]}[filter]
	}
	start = max(start, step)
	switch filter {
	case Sub:
		for i := start; i < len(row); i++ {
			row[i] = residuals[i] + row[i-step]
		}
	case Up:
		for i := start; i < len(row); i++ {
			row[i] = residuals[i] + above[i]
		}
	case Average:
		for i := start; i < len(row); i++ {
			row[i] = residuals[i] + uint8((int(row[i-step])+int(above[i]))>>1)
		}
	case Paeth:
		for i := start; i < len(row); i++ {
			row[i] = residuals[i] + uint8(paeth(int(row[i-step]), int(above[i]), int(above[i-step])))
		}
	}
}

// paeth picks the neighbor nearest to left+above-corner, in a form without absolute values.
func paeth(left, above, corner int) int {
	threshold, low, high := 3*corner-above-left, min(left, above), max(left, above)
	nearest := corner
	if high <= threshold {
		nearest = low
	}
	if threshold <= low {
		nearest = high
	}
	return nearest
}
