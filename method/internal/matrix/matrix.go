// Package matrix is the arithmetic on rows of numbers that several methods share.
package matrix

import (
	"math"
	"slices"
)

// FloatLanes is the number of float32 values in a vector.
const FloatLanes = 8

// DotRows is a number of rows whose multiples suit both sides of a product.
const DotRows = 12

// A block of products is what fits the vector registers.
const blockRows, blockColumns = 6, 4

// Dots sets dst, row by row, to A·Bᵀ: the dot product of each row of a with each
// row of b. The number of rows is a multiple of 6 in a and of 4 in b, and their
// length a multiple of FloatLanes.
func Dots(dst, a, b []float32, length int) {
	rows, columns := countRows(a, length, blockRows), countRows(b, length, blockColumns)
	dst = dst[:rows*columns]
	for i := 0; i < rows; i += blockRows {
		for j := 0; j < columns; j += blockColumns {
			dotBlock(dst[i*columns+j:], a[i*length:], b[j*length:], columns, length)
		}
	}
}

// Gram is Dots of a with itself, but only the lower triangle is sure to be set.
func Gram(dst, a []float32, length int) {
	n := countRows(a, length, DotRows)
	dst = dst[:n*n]
	for i := 0; i < n; i += blockRows {
		for j := 0; j < i+blockRows; j += blockColumns {
			dotBlock(dst[i*n+j:], a[i*length:], a[j*length:], n, length)
		}
	}
}

func countRows(rows []float32, length, block int) int {
	if length%FloatLanes != 0 || len(rows)%(block*length) != 0 {
		panic("matrix: the rows do not fill whole blocks")
	}
	return len(rows) / length
}

func dotBlockPlain(dst, a, b []float32, stride, length int) {
	b0, b1, b2, b3 := b[:length], b[length:][:length], b[2*length:][:length], b[3*length:][:length]
	for i := range blockRows {
		var s0, s1, s2, s3 float32
		for k, value := range a[i*length:][:length] {
			s0 += value * b0[k]
			s1 += value * b1[k]
			s2 += value * b2[k]
			s3 += value * b3[k]
		}
		*(*[blockColumns]float32)(dst[i*stride:]) = [...]float32{s0, s1, s2, s3}
	}
}

// multiplyPlain sets dst[i] to a[i] × b[i].
func multiplyPlain(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

// mixPlain sets dst[i] to p×a[i] + q×b[i].
func mixPlain(dst, a, b []float32, p, q float32) {
	for i := range dst {
		dst[i] = p*a[i] + q*b[i]
	}
}

// rootsPlain sets dst[i] to the square root of src[i].
func rootsPlain(dst, src []float32) {
	for i := range dst {
		dst[i] = float32(math.Sqrt(float64(src[i])))
	}
}

// WindowStep is what the length of a vector of integers must be a multiple of.
const WindowStep = 16

func checkSteps(length int) {
	if length%WindowStep != 0 {
		panic("matrix: a vector is not a whole number of steps")
	}
}

// SquaredDistance returns the squared Euclidean distance between two vectors of up to 32,768 bytes.
func SquaredDistance(a, b []byte) int {
	checkSteps(len(a))
	return sumSquares(a, b[:len(a)])
}

func sumSquaresPlain(a, b []byte) (sum int) {
	for i := range a {
		difference := int(a[i]) - int(b[i])
		sum += difference * difference
	}
	return sum
}

// DotWindows sets each product to that of the vector with the values from one of
// the starts on. Sums wrap around.
func DotWindows(products []int32, values []int16, starts []uint32, vector []int16) {
	checkSteps(len(vector))
	if len(starts) > 0 {
		dotEach(products[:len(starts)], values[:int(slices.Max(starts))+len(vector)], starts, vector)
	}
}

func dotEachPlain(products []int32, values []int16, starts []uint32, vector []int16) {
	for i, start := range starts {
		var sum int32
		for j, value := range values[start:][:len(vector)] {
			sum += int32(value) * int32(vector[j])
		}
		products[i] = sum
	}
}
