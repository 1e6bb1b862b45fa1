//go:build !(amd64 || arm64) || purego

package kernel

func differenceNorms(*Norms, []byte, []uint16, []uint16) int { return 0 }

func squaredDistance(_, _ []byte) (sum, done int) { return 0, 0 }
