//go:build !amd64 || purego

package unfilter

func unfilter(filter Filter, row, residuals, above []uint8, step int) {
	unfilterPlain(filter, row, residuals, above, step, 0)
}
