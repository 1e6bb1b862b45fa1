// Package simd says whether the vector kernels can run on this processor, and has
// plain forms of the instructions that several of them rely on. README.md says
// how a kernel is written.
package simd

import "math"

//go:generate go run -C gen ./all ../../..

// prefetchPlain starts to bring data into the cache, in builds that have assembly.
func prefetchPlain(data []byte) { _ = data }

// MulQ15 multiplies fractions of 2¹⁵, and rounds to nearest.
func MulQ15[T int16 | int32](a, b T) T { return T((int32(a)*int32(b) + 1<<14) >> 15) }

// RoundToByte clamps x to a byte, and rounds ties to even.
func RoundToByte(x float32) uint8 {
	// Near this number a float32 has no fraction, so the sum does the rounding.
	const whole, wholeBits = 3 << 22, 0x4b400000
	return uint8(min(max(int64(int32(math.Float32bits(x+whole)))-wholeBits, 0), 255))
}
