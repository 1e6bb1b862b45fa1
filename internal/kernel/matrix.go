package kernel

//go:generate go run -C gen ./matrix -out ../matrix_amd64.s -stubs ../matrix_stubs_amd64.go -pkg kernel

// DotRows is what the numbers of rows in [Dots] and [Gram] must be multiples of.
const DotRows = 12

// A block of products is what fits the vector registers.
const blockRows, blockColumns = 3, 4

// Dots sets dst, row by row, to A·Bᵀ: the dot product of each row of a with each
// row of b. The length of a row is a multiple of FloatLanes.
func Dots(dst, a, b []float32, length int) {
	rows, columns := dotRows(a, length), dotRows(b, length)
	dst = dst[:rows*columns]
	for i := 0; i < rows; i += blockRows {
		for j := 0; j < columns; j += blockColumns {
			dots(dst[i*columns+j:], a[i*length:], b[j*length:], columns, length)
		}
	}
}

// Gram is Dots of a with itself, in half the time.
func Gram(dst, a []float32, length int) {
	n := dotRows(a, length)
	dst = dst[:n*n]
	for i := 0; i < n; i += blockRows {
		for j := 0; j < i+blockRows; j += blockColumns {
			dots(dst[i*n+j:], a[i*length:], a[j*length:], n, length)
		}
	}
	for i := range n {
		for j, value := range dst[i*n : i*n+i] {
			dst[j*n+i] = value
		}
	}
}

func dotRows(rows []float32, length int) int {
	if len(rows)%(DotRows*checkedLength(length)) != 0 {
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

// Square is a matrix, row by row, whose rows fit the vector registers.
type Square [Order * Order]float32

// AddOuter adds scale × v·vᵀ.
func (m *Square) AddOuter(v *[Order]float32, scale float32) { addOuter(m[:], v[:], scale) }

func addOuterPlain(m, v []float32, scale float32) {
	for i, factor := range v {
		factor *= scale
		row := m[i*len(v):][:len(v)]
		for j, value := range v {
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
