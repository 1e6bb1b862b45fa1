package kernel

import "testing"

func TestDotsAndGramMatchTheDefinition(t *testing.T) {
	for _, length := range []int{8, 104} {
		a, b := unitFloats(1, 24*length), unitFloats(2, 36*length)
		products := func(a, b []float32) func([]float32) {
			return func(dst []float32) {
				clear(dst)
				columns := len(b) / length
				for i := range dst {
					for k := range length {
						dst[i] += a[i/columns*length+k] * b[i%columns*length+k]
					}
				}
			}
		}
		sameFloats(t, "Dots", unitFloats(3, 24*36), func(dst []float32) { Dots(dst, a, b, length) }, products(a, b))
		sameFloats(t, "A block", unitFloats(3, 3*5),
			func(dst []float32) { dots(dst, a, b, 5, length) }, func(dst []float32) { dotsPlain(dst, a, b, 5, length) })
		sameFloats(t, "Gram", unitFloats(3, 24*24), lowerOnly(24, func(dst []float32) { Gram(dst, a, length) }), lowerOnly(24, products(a, a)))
	}
}

// lowerOnly clears what fill leaves above the diagonal.
func lowerOnly(side int, fill func([]float32)) func([]float32) {
	return func(m []float32) {
		fill(m)
		for i := range side {
			clear(m[i*side+i+1 : (i+1)*side])
		}
	}
}

func TestMatrixUpdatesMatchPlain(t *testing.T) {
	v := unitFloats(1, Order)
	sameFloats(t, "AddOuter", unitFloats(2, Order*Order),
		lowerOnly(Order, func(m []float32) { (*Square)(m).AddOuter((*[Order]float32)(v), -0.7) }),
		lowerOnly(Order, func(m []float32) { addOuterPlain(m, v, -0.7) }))

	weights, rows := []float32{0.5, -0.25, 2}, make([]byte, 3*RowWidth)
	for i := range rows {
		rows[i] = byte(37 * i)
	}
	sameFloats(t, "AddRows", unitFloats(3, RowWidth),
		func(sums []float32) { AddRows((*[RowWidth]float32)(sums), rows, weights) },
		func(sums []float32) { addRowsPlain(sums, rows, weights) })
}
