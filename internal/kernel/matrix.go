package kernel

//go:generate go run -C gen ./matrix -out ../matrix_amd64.s -stubs ../matrix_stubs_amd64.go -pkg kernel
//go:generate go run -C gen ./matrixneon -out ../matrix_arm64.s -stubs ../matrix_stubs_arm64.go

// DotRows is a number of rows whose multiples suit both sides of a product.
const DotRows = blockRows * blockColumns

// A block of products is what fits the vector registers.
const blockRows, blockColumns = 3, 4

// Dots sets dst, row by row, to A·Bᵀ: the dot product of each row of a with each
// row of b. The number of rows is a multiple of 3 in a and of 4 in b, and their
// length a multiple of FloatLanes.
func Dots(dst, a, b []float32, length int) {
	rows, columns := dotRows(a, length, blockRows), dotRows(b, length, blockColumns)
	dst = dst[:rows*columns]
	for i := 0; i < rows; i += blockRows {
		for j := 0; j < columns; j += blockColumns {
			dots(dst[i*columns+j:], a[i*length:], b[j*length:], columns, length)
		}
	}
}

// Gram is Dots of a with itself, but only the lower triangle is sure to be set.
func Gram(dst, a []float32, length int) {
	n := dotRows(a, length, DotRows)
	dst = dst[:n*n]
	for i := 0; i < n; i += blockRows {
		for j := 0; j < i+blockRows; j += blockColumns {
			dots(dst[i*n+j:], a[i*length:], a[j*length:], n, length)
		}
	}
}

func dotRows(rows []float32, length, block int) int {
	if len(rows)%(block*checkedLength(length)) != 0 {
		panic("kernel: the rows do not fill whole blocks")
	}
	return len(rows) / length
}

func dotsPlain(dst, a, b []float32, stride, length int) {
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

// Order is the side of a [Square].
const Order = 48

// Square is a symmetric matrix whose rows fit the vector registers. Only its
// lower triangle counts.
type Square [Order * Order]float32

// AddOuter adds scale × v·vᵀ.
func (m *Square) AddOuter(v *[Order]float32, scale float32) { addOuter(m[:], v[:], scale) }

func addOuterPlain(m, v []float32, scale float32) {
	for i, factor := range v {
		factor *= scale
		row := m[i*len(v):][:i+1]
		for j, value := range v[:i+1] {
			row[j] += factor * value
		}
	}
}

// RowWidth is the length of a row in [AddRows].
const RowWidth = 64

// AddRows adds to sums each row of signed bytes, times its weight.
func AddRows(sums *[RowWidth]float32, rows []byte, weights []float32) {
	if len(weights) > 0 {
		addRows(sums[:], rows[:len(weights)*RowWidth], weights)
	}
}

func addRowsPlain(sums []float32, rows []byte, weights []float32) {
	for i, weight := range weights {
		for j, value := range rows[i*len(sums):][:len(sums)] {
			sums[j] += weight * float32(int8(value))
		}
	}
}
