package vector

import (
	"encoding/binary"
	"math"
)

// WordSize is the bytes of one value in a descriptor of 16-bit words.
const WordSize = 2

// Word returns the i-th word of a descriptor.
func Word(descriptor []byte, i int) uint16 {
	return binary.LittleEndian.Uint16(descriptor[WordSize*i:])
}

// PutWord sets the i-th word of a descriptor.
func PutWord(descriptor []byte, i int, word uint16) {
	binary.LittleEndian.PutUint16(descriptor[WordSize*i:], word)
}

// NearestWord rounds a value, and brings it into the range of a word.
func NearestWord(value float64) uint16 { return uint16(min(max(value+0.5, 0), math.MaxUint16)) }

// Words returns all the words of a descriptor.
func Words(descriptor []byte) []float64 {
	words := make([]float64, len(descriptor)/WordSize)
	for i := range words {
		words[i] = float64(Word(descriptor, i))
	}
	return words
}

// ReadRows returns a function that reads the words of one row, as a box tree does.
func ReadRows(rows []byte) func(row int, words []uint16) {
	return func(row int, words []uint16) { ReadWords(words, rows[row*len(words)*WordSize:]) }
}

// ReadWords fills words from the start of a descriptor.
func ReadWords[T int16 | uint16](words []T, descriptor []byte) {
	// The compiler makes one load and one store of each four.
	for len(words) >= 4 && len(descriptor) >= 4*WordSize {
		four := binary.LittleEndian.Uint64(descriptor)
		words[0], words[1], words[2], words[3] = T(four), T(four>>16), T(four>>32), T(four>>48)
		words, descriptor = words[4:], descriptor[4*WordSize:]
	}
	for i := range words {
		words[i] = T(Word(descriptor, i))
	}
}

// Readable rounds a decoded word to the five decimals that it has.
func Readable(value float64) float64 { return math.Round(value*1e5) / 1e5 }
