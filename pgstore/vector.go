package pgstore

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"
)

// appendHalfvec writes a vector, padded to a length, in pgvector's binary form: the length, two unused bytes, and the values.
func appendHalfvec(dst []byte, vector []float32, length int) []byte {
	dst = binary.BigEndian.AppendUint32(dst, uint32(length)<<16)
	values := len(dst)
	dst = append(dst, make([]byte, 2*length)...)
	for i, value := range vector {
		binary.BigEndian.PutUint16(dst[values+2*i:], half(value))
	}
	return dst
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

func halfvecText(vector []float32, length int) string {
	values := make([]string, length)
	for i := range values {
		if values[i] = "0"; i < len(vector) {
			values[i] = strconv.FormatFloat(float64(vector[i]), 'g', 5, 32)
		}
	}
	return "[" + strings.Join(values, ",") + "]"
}
