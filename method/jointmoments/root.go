package jointmoments

import "math"

type matrix = [3][3]float64

// squareRoot returns the symmetric root of a covariance. Jacobi's rotations also
// cope with the singular matrices of gray and two-color pictures.
func squareRoot(m matrix) (root matrix) {
	// Convergence is quadratic, so a 3×3 matrix is done well before this.
	const sweeps = 6
	axes := matrix{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
	for turn := range 3 * sweeps {
		p, q := turn%3, (turn+1)%3
		if math.Abs(m[p][q]) < 1e-18 {
			continue
		}
		sin, cos := math.Sincos(math.Atan(2*m[p][q]/(m[p][p]-m[q][q])) / 2)
		rotate := func(a, b *float64) { *a, *b = cos**a+sin**b, cos**b-sin**a }
		for i := range 3 {
			rotate(&m[i][p], &m[i][q])
			rotate(&axes[i][p], &axes[i][q])
		}
		for i := range 3 {
			rotate(&m[p][i], &m[q][i])
		}
	}
	for k := range 3 {
		deviation := math.Sqrt(max(0, m[k][k]))
		for i := range 9 {
			root[i/3][i%3] += deviation * axes[i/3][k] * axes[i%3][k]
		}
	}
	return root
}
