//go:build !(amd64 || arm64) || purego

package kernel

func multiply(dst, a, b []float32) { multiplyPlain(dst, a, b) }

func roots(dst, src []float32) { rootsPlain(dst, src) }

func halve(dst, top, bottom []float32) { halvePlain(dst, top, bottom) }

func tent(dst, x, y []float32, sides *[2][3]float32) { tentPlain(dst, x, y, sides) }

func mixPlanes(dst, a, b []float32, p, q float32) { mixPlanesPlain(dst, a, b, p, q) }
