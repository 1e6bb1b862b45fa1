//go:build !(amd64 || arm64) || purego

package kernel

func hsv(_, _, _ []float32, _, _, _ []uint8) (done int) { return 0 }

func hsvBins(_ []uint16, _, _, _ []float32, _ *[3]binning) (done int) { return 0 }
