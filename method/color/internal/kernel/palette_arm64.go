//go:build !purego

package kernel

func hasPaletteVectors() bool { return true }
