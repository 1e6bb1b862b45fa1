//go:build !(amd64 || arm64) || purego

package kernel

func sumPowers(*PowerSums, [3][]float32, [3]float64) (done int) { return 0 }
