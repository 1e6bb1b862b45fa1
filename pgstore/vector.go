package pgstore

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/huedex/huedex/method"
)

// vectorBytes is the size of a halfvec in pgvector's binary form: its length, two unused bytes, and the values.
const vectorBytes = 4 + 2*len(method.Vector{})

func putVector(dst *[vectorBytes]byte, vector *method.Vector) {
	binary.BigEndian.PutUint32(dst[:], uint32(len(vector))<<16)
	for i, value := range vector {
		binary.BigEndian.PutUint16(dst[4+2*i:], half(value))
	}
}

// half rounds a number in [-1, 1] to IEEE 754's 16 bits, with 0 for what would be subnormal.
func half(value float32) uint16 {
	const rebias, dropped = (127 - 15) << 23, 23 - 10
	bits := math.Float32bits(value)
	magnitude := bits &^ (1 << 31)
	if magnitude < rebias+1<<23 {
		return 0
	}
	return uint16(bits>>31<<15 | (magnitude-rebias+1<<(dropped-1))>>dropped)
}

func vectorText(vector *method.Vector) string {
	text := []byte{'['}
	for _, value := range vector {
		text = append(strconv.AppendFloat(text, float64(value), 'g', 5, 32), ',')
	}
	text[len(text)-1] = ']'
	return string(text)
}
