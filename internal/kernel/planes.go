package kernel

import "math"

//go:generate go run -C gen ./planes -out ../planes_amd64.s -stubs ../planes_stubs_amd64.go -pkg kernel
//go:generate go run -C gen ./planesneon -out ../planes_arm64.s -stubs ../planes_stubs_arm64.go

// FloatLanes is the number of float32 values in a vector. In this file, the
// length of each dst must be a positive multiple of it.
const FloatLanes = 8

func checkedLength(length int) int {
	if length <= 0 || length%FloatLanes != 0 {
		panic("kernel: the length is not a whole number of vectors")
	}
	return length
}

// Multiply sets dst[i] to a[i] × b[i].
func Multiply(dst, a, b []float32) {
	n := checkedLength(len(dst))
	multiply(dst, a[:n], b[:n])
}

func multiplyPlain(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

// Mix sets dst[i] to p×a[i] + q×b[i].
func Mix(dst, a, b []float32, p, q float32) {
	n := checkedLength(len(dst))
	mixPlanes(dst, a[:n], b[:n], p, q)
}

func mixPlanesPlain(dst, a, b []float32, p, q float32) {
	for i := range dst {
		dst[i] = p*a[i] + q*b[i]
	}
}

// Roots sets dst[i] to the square root of src[i].
func Roots(dst, src []float32) { roots(dst, src[:checkedLength(len(dst))]) }

func rootsPlain(dst, src []float32) {
	for i, value := range src {
		dst[i] = float32(math.Sqrt(float64(value)))
	}
}

// Halve sets dst to the means of the 2×2 blocks in two rows. It may start where they do.
func Halve(dst, top, bottom []float32) {
	n := 2 * checkedLength(len(dst))
	halve(dst, top[:n], bottom[:n])
}

func halvePlain(dst, top, bottom []float32) {
	for i := range dst {
		dst[i] = ((top[2*i] + bottom[2*i]) + (top[2*i+1] + bottom[2*i+1])) / 4
	}
}

// Tent sets dst[i] to the lower of two planes at (x[i], y[i]), kept within
// [0, 1]. Each side holds the factors of x and y, then a constant.
func Tent(dst, x, y []float32, sides *[2][3]float32) {
	n := checkedLength(len(dst))
	tent(dst, x[:n], y[:n], sides)
}

func tentPlain(dst, x, y []float32, sides *[2][3]float32) {
	p, q := sides[0], sides[1]
	for i := range dst {
		dst[i] = max(0, min(1, p[0]*x[i]+p[1]*y[i]+p[2], q[0]*x[i]+q[1]*y[i]+q[2]))
	}
}
