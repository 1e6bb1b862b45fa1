//go:build !purego

package kernel

func dotWindows(products []int32, values []int16, starts []uint32, vector []int16) {
	if hasAVX2 {
		dotWindowsAVX2(products, values, starts, vector)
	} else {
		dotWindowsPlain(products, values, starts, vector)
	}
}
