package ccv

import (
	"encoding/binary"

	"github.com/huedex/huedex/method/internal/quantize"
)

// A descriptor is each color's coherence pair (α, β), as shares of 14 bits that
// sum to 1. That resolves one pixel of a working picture. Four shares make a
// little-endian number of seven bytes, the first in its low bits.
const (
	axes      = 2 * quantize.MaxColors
	shareBits = 14
	whole     = 1<<shareBits - 1
	groupSize = 4 * shareBits / 8
	width     = axes / 4 * groupSize
)

// encode rounds the running total, so that the stored shares sum to 1 as well.
func encode(dst []byte, weights [axes]int64, total int64) {
	var sum, stored int64
	for group := range axes / 4 {
		var word uint64
		for i, weight := range weights[4*group:][:4] {
			sum += weight
			next := (sum*whole + total/2) / total
			word |= uint64(next-stored) << (i * shareBits)
			stored = next
		}
		var encoded [8]byte
		binary.LittleEndian.PutUint64(encoded[:], word)
		copy(dst[group*groupSize:], encoded[:groupSize])
	}
}

// twoPairs returns the stored shares of the colors 2·group and 2·group + 1.
func twoPairs(descriptor *[width]byte, group int) (alpha, beta, nextAlpha, nextBeta uint16) {
	bytes := descriptor[group*groupSize:][:groupSize]
	low, high := binary.LittleEndian.Uint32(bytes), binary.LittleEndian.Uint32(bytes[3:])>>4
	return uint16(low & whole), uint16(low >> shareBits & whole), uint16(high & whole), uint16(high >> shareBits)
}

func unpack(v []uint16, descriptor []byte) {
	for group := range axes / 4 {
		v[4*group], v[4*group+1], v[4*group+2], v[4*group+3] = twoPairs((*[width]byte)(descriptor), group)
	}
}

func decode(descriptor []byte) []float64 {
	var stored [axes]uint16
	unpack(stored[:], descriptor)
	shares := make([]float64, axes)
	for axis, share := range stored {
		shares[axis] = float64(share) / whole
	}
	return shares
}
