package main

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/mat"

	"github.com/huedex/huedex/method/internal/matrix"
	"github.com/huedex/huedex/method/look/internal/features"
	"github.com/huedex/huedex/method/look/internal/projection"
)

// partWeights are the parts' spreads over the samples, once they are scaled.
var partWeights = map[string]float64{
	"color by contrast": 0.77, "color by height": 0.55, "texture": 1.1,
	"fine shape": 0.7, "coarse shape": 0.7, "layout": 0.33,
}

// principalAxes is the size of the space in which the discriminants are sought.
const principalAxes = 600

var errDegenerate = errors.New("the pictures are too few or too much alike")

func fit(t training) (projection.Projection, error) {
	mean, scales := meanAndScales(t.photos.features)
	all := []*table{&t.photos.features, &t.graphics.features, &t.recolored}
	for _, m := range all {
		m.standardize(mean, scales)
	}
	basis, err := principalSubspace(t.photos.features.moments())
	if err != nil {
		return nil, err
	}
	for _, m := range all {
		*m = m.times(basis)
	}
	axes, err := discriminants(signal(t), noise(t))
	if err != nil {
		return nil, err
	}
	var product mat.Dense
	product.Mul(basis.dense().T(), axes)
	rows := make([][projection.Axes]float64, len(scales))
	for feature, scale := range scales {
		for axis := range projection.Axes {
			rows[feature][axis] = scale * product.At(feature, axis)
		}
	}
	return projection.New(rows, mean), nil
}

// meanAndScales returns the features' mean, and the scales that give each part its weight.
func meanAndScales(x table) (mean, scales []float64) {
	mean = x.means(oneGroup).dense().RawRowView(0)
	for _, part := range features.Parts() {
		var squares float64
		first := len(scales)
		for i := range x.rows {
			for j, value := range x.row(i)[first:][:part.Len] {
				deviation := float64(value) - mean[first+j]
				squares += deviation * deviation
			}
		}
		scale := partWeights[part.Name] / math.Sqrt(squares/float64(x.rows))
		scales = append(scales, slices.Repeat([]float64{scale}, part.Len)...)
	}
	return mean, scales
}

// principalSubspace returns orthonormal rows that span about the directions of
// most variance, by subspace iteration.
func principalSubspace(covariance table) (table, error) {
	const iterations = 3
	basis := newTable(principalAxes, covariance.columns)
	random := rand.New(rand.NewPCG(1, 1))
	for i := range basis.rows {
		for j := range basis.columns {
			basis.row(i)[j] = float32(random.NormFloat64())
		}
	}
	for range iterations {
		basis = basis.times(covariance)
		// Gram and Schmidt's process, in its modified form.
		for i := range basis.rows {
			row := basis.row(i)[:basis.stride]
			for earlier := range i {
				other := basis.row(earlier)[:basis.stride]
				matrix.Mix(row, row, other, 1, -dot(row, other))
			}
			length := float32(math.Sqrt(float64(dot(row, row))))
			if !(length > 0) {
				return table{}, errDegenerate
			}
			matrix.Mix(row, row, row, 1/length, 0)
		}
	}
	return basis, nil
}

func dot(a, b []float32) float32 {
	return blas32.Dot(blas32.Vector{N: len(a), Inc: 1, Data: a}, blas32.Vector{N: len(b), Inc: 1, Data: b})
}
