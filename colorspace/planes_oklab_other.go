//go:build !(amd64 || arm64) || purego

package colorspace

func okLab(l, a, b []float32, red, green, blue []uint8) { okLabPlain(l, a, b, red, green, blue) }
