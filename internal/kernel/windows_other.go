//go:build !(amd64 || arm64) || purego

package kernel

func dotWindows(products []int32, values []int16, starts []uint32, vector []int16) {
	dotWindowsPlain(products, values, starts, vector)
}
