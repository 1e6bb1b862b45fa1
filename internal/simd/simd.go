// Package simd says whether the vector kernels can run on this processor, and
// has plain Go forms of the vector instructions that several kernels rely on.
package simd

import "math"

// RoundToByte clamps x to a byte, and rounds ties to even as vector units do.
func RoundToByte(x float32) uint8 {
	// Near this number a float32 has no fraction, so the sum does the rounding.
	const whole, wholeBits = 3 << 22, 0x4b400000
	return uint8(min(max(int64(int32(math.Float32bits(x+whole)))-wholeBits, 0), 255))
}
