package icc

type vector [3]float64

// matrix is stored by columns: the images of the three axes.
type matrix [3]vector

func (m matrix) apply(v vector) (out vector) {
	for i := range out {
		out[i] = m[0][i]*v[0] + m[1][i]*v[1] + m[2][i]*v[2]
	}
	return out
}

func (m matrix) times(n matrix) matrix { return matrix{m.apply(n[0]), m.apply(n[1]), m.apply(n[2])} }

func (m matrix) inverse() (inverse matrix) {
	for i := range 3 {
		a, b := m[(i+1)%3], m[(i+2)%3]
		for j := range 3 {
			inverse[j][i] = a[(j+1)%3]*b[(j+2)%3] - a[(j+2)%3]*b[(j+1)%3]
		}
	}
	scale := 1 / inverse.apply(m[0])[0]
	return inverse.times(diagonal(vector{scale, scale, scale}))
}

func diagonal(v vector) matrix { return matrix{{v[0], 0, 0}, {0, v[1], 0}, {0, 0, v[2]}} }
