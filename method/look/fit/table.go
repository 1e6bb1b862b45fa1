package main

import (
	"github.com/huedex/huedex/method/internal/matrix"
	"gonum.org/v1/gonum/mat"
)

// table is a matrix for large products, on which our kernels are many times faster
// than gonum. It is padded with zeros to the sizes that they take.
type table struct {
	rows, columns int
	stride        int
	values        []float32
}

// padding is a multiple of both matrix.DotRows and matrix.FloatLanes.
const padding = 2 * matrix.DotRows

func padded(n int) int { return (n + padding - 1) / padding * padding }

func newTable(rows, columns int) table {
	return table{rows, columns, padded(columns), make([]float32, padded(rows)*padded(columns))}
}

func (m table) row(i int) []float32 { return m.values[i*m.stride:][:m.columns] }

// times returns m·otherᵀ.
func (m table) times(other table) table {
	product := newTable(m.rows, other.rows)
	matrix.Dots(product.values, m.values, other.values, m.stride)
	return product
}

// moments returns the mean of rowᵀ·row over the rows.
func (m table) moments() table {
	const batch = 1000
	sum := newTable(m.columns, m.columns)
	part := make([]float32, m.stride*m.stride)
	transposed := make([]float32, m.stride*batch)
	for first := 0; first < m.rows; first += batch {
		clear(transposed)
		for i := range min(batch, m.rows-first) {
			for j, value := range m.row(first + i) {
				transposed[j*batch+i] = value
			}
		}
		matrix.Gram(part, transposed, batch)
		matrix.Mix(sum.values, sum.values, part, 1, 1/float32(m.rows))
	}
	for i := range sum.rows {
		for j, value := range sum.row(i)[:i] {
			sum.row(j)[i] = value
		}
	}
	return sum
}

// oneGroup puts all the rows together.
func oneGroup(int) int { return 0 }

// means averages the rows within each group.
func (m table) means(group func(row int) int) table {
	count := 0
	for i := range m.rows {
		count = max(count, group(i)+1)
	}
	means := newTable(count, m.columns)
	sizes := make([]float32, count)
	for i := range m.rows {
		g := group(i)
		sizes[g]++
		mean := means.row(g)[:m.stride]
		matrix.Mix(mean, mean, m.row(i)[:m.stride], 1-1/sizes[g], 1/sizes[g])
	}
	return means
}

func (m table) dense() *mat.Dense {
	d := mat.NewDense(m.rows, m.columns, nil)
	d.Apply(func(i, j int, _ float64) float64 { return float64(m.row(i)[j]) }, d)
	return d
}

func symmetric(d *mat.Dense) *mat.SymDense {
	n, _ := d.Dims()
	return mat.NewSymDense(n, d.RawMatrix().Data)
}

func (m table) standardize(mean, scales []float64) {
	for i := range m.rows {
		row := m.row(i)
		for j, value := range row {
			row[j] = float32((float64(value) - mean[j]) * scales[j])
		}
	}
}

// minus returns each row minus the vector that goes with it.
func (m table) minus(vector func(row int) []float32) table {
	rest := newTable(m.rows, m.columns)
	for i := range m.rows {
		matrix.Mix(rest.row(i)[:m.stride], m.row(i)[:m.stride], vector(i), 1, -1)
	}
	return rest
}

// within returns the covariance of the rows about the means of their groups.
func (m table) within(group func(row int) int) table {
	means := m.means(group)
	return m.minus(func(row int) []float32 { return means.row(group(row)) }).moments()
}
