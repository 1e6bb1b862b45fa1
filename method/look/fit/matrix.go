package main

import (
	"gonum.org/v1/gonum/mat"

	"github.com/huedex/huedex/internal/kernel"
)

// matrix serves the large products, on which the kernels are many times faster
// than gonum. It is padded with zeros to the sizes that they take.
type matrix struct {
	rows, columns int
	stride        int
	values        []float32
}

// padding is a multiple of both kernel.DotRows and kernel.FloatLanes.
const padding = 2 * kernel.DotRows

func padded(n int) int { return (n + padding - 1) / padding * padding }

func newMatrix(rows, columns int) matrix {
	return matrix{rows, columns, padded(columns), make([]float32, padded(rows)*padded(columns))}
}

func (m matrix) row(i int) []float32 { return m.values[i*m.stride:][:m.columns] }

// times returns m·otherᵀ.
func (m matrix) times(other matrix) matrix {
	product := newMatrix(m.rows, other.rows)
	kernel.Dots(product.values, m.values, other.values, m.stride)
	return product
}

// moments returns the mean of rowᵀ·row over the rows.
func (m matrix) moments() matrix {
	const batch = 1000
	sum, part, turned := newMatrix(m.columns, m.columns), make([]float32, m.stride*m.stride), make([]float32, m.stride*batch)
	for first := 0; first < m.rows; first += batch {
		clear(turned)
		for i := range min(batch, m.rows-first) {
			for j, value := range m.row(first + i) {
				turned[j*batch+i] = value
			}
		}
		kernel.Gram(part, turned, batch)
		kernel.Mix(sum.values, sum.values, part, 1, 1/float32(m.rows))
	}
	for i := range sum.rows {
		for j, value := range sum.row(i)[:i] {
			sum.row(j)[i] = value
		}
	}
	return sum
}

// means averages the rows within each of count groups.
func (m matrix) means(count int, group func(row int) int) matrix {
	means, sizes := newMatrix(count, m.columns), make([]float32, count)
	for i := range m.rows {
		g := group(i)
		sizes[g]++
		mean := means.row(g)[:m.stride]
		kernel.Mix(mean, mean, m.row(i)[:m.stride], 1-1/sizes[g], 1/sizes[g])
	}
	return means
}

func (m matrix) dense() *mat.Dense {
	d := mat.NewDense(m.rows, m.columns, nil)
	d.Apply(func(i, j int, _ float64) float64 { return float64(m.row(i)[j]) }, d)
	return d
}

func symmetric(d *mat.Dense) *mat.SymDense {
	n, _ := d.Dims()
	return mat.NewSymDense(n, d.RawMatrix().Data)
}
