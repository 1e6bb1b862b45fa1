// Package jointmoments describes a picture by moments that know how its channels
// vary together, which Stricker and Orengo announce as their next step. It works
// in OKLab, so it has no seam at red.
package jointmoments

import (
	"math"
	"slices"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/moment"
	"github.com/huedex/huedex/method/internal/vector"
	"github.com/huedex/huedex/picture"
)

// Definition is the method "joint-moments".
var Definition = method.Definition{
	Name:    name,
	Summary: "mean, covariance and skew of the colors in OKLab",
	Raw:     method.Distance,
	New: func(map[string]string) (method.Method, error) {
		return jointMoments{moment.Space{
			Name: name, Version: 1, Weights: slices.Repeat([]float64{1}, values), Scale: 0.57,
			Feedback: vector.Feedback{Repel: 0.7, Reweight: 1},
		}}, nil
	},
}

const (
	name   = "joint-moments"
	values = 12
	// colorStretch gives a and b about the range of lightness.
	colorStretch = 3
)

type jointMoments struct{ moment.Space }

func (jointMoments) Extract(p *picture.Picture, dst []byte) {
	lab := p.OKLab()
	m := moment.Of(p, [3][]float32{lab.L, lab.A, lab.B})
	stretch := [3]float64{1, colorStretch, colorStretch}
	for i := range stretch {
		m.Mean[i] *= stretch[i]
		m.Skew[i] *= stretch[i]
		for j := range stretch {
			m.Covariance[i][j] *= stretch[i] * stretch[j]
		}
	}
	root := squareRoot(m.Covariance)
	moment.Encode(dst,
		m.Mean[0], m.Mean[1], m.Mean[2],
		2*root[0][0], 2*root[0][1], 2*root[0][2], 2*root[1][1], 2*root[1][2], 2*root[2][2],
		m.Skew[0], m.Skew[1], m.Skew[2])
}

// description is in the order L, a, b, with a and b stretched.
type description struct {
	Mean []float64 `json:"mean"`
	// Spread is twice the upper triangle of the covariance's square root, row by row.
	Spread []float64 `json:"spread"`
	Skew   []float64 `json:"skew"`
}

func (jointMoments) Describe(descriptor []byte) any {
	v := moment.Decode(descriptor)
	return description{v[:3], v[3:9], v[9:]}
}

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
