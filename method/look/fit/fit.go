package main

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/mat"

	"github.com/huedex/huedex/internal/kernel"
	"github.com/huedex/huedex/method/look/internal/features"
	"github.com/huedex/huedex/method/look/internal/projection"
)

// partWeights are the parts' spreads over the samples, once they are scaled.
var partWeights = map[string]float64{
	"color by contrast": 0.77, "color by height": 0.55, "texture": 1.1, "fine shape": 0.7, "coarse shape": 0.7, "layout": 0.33,
}

const (
	// principalAxes is the size of the space in which the discriminants are sought.
	principalAxes = 600
	// What counts as noise: the variation among the views of a picture, the
	// variation within a class, and a share of the total variance in every direction.
	viewNoise, classNoise, evenNoise = 30, 35, 0.01
	// emphasis is the power of its ratio of signal to noise that multiplies an axis.
	emphasis = 0.45
)

var errDegenerate = errors.New("the pictures are too few or too much alike")

func fit(s samples) (projection.Projection, error) {
	mean, scales := standardize(s.features)
	basis, err := principalSubspace(s.features.moments())
	if err != nil {
		return nil, err
	}
	axes, err := discriminants(s.features.times(basis), s.classes)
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

// standardize centers the features, and scales each part to its weight.
func standardize(x matrix) (mean, scales []float64) {
	mean = x.means(1, func(int) int { return 0 }).dense().RawRowView(0)
	for _, part := range features.Parts() {
		var squares float64
		first := len(scales)
		for i := range x.rows {
			for j, value := range x.row(i)[first:][:part.Len] {
				deviation := float64(value) - mean[first+j]
				squares += deviation * deviation
			}
		}
		scales = append(scales, slices.Repeat([]float64{partWeights[part.Name] / math.Sqrt(squares/float64(x.rows))}, part.Len)...)
	}
	for i := range x.rows {
		row := x.row(i)
		for j, value := range row {
			row[j] = float32((float64(value) - mean[j]) * scales[j])
		}
	}
	return mean, scales
}

// principalSubspace returns orthonormal rows that span about the directions of
// most variance, by subspace iteration.
func principalSubspace(covariance matrix) (matrix, error) {
	const iterations = 3
	basis, random := newMatrix(principalAxes, covariance.columns), rand.New(rand.NewPCG(1, 1))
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
				kernel.Mix(row, row, other, 1, -dot(row, other))
			}
			length := float32(math.Sqrt(float64(dot(row, row))))
			if !(length > 0) {
				return matrix{}, errDegenerate
			}
			kernel.Mix(row, row, row, 1/length, 0)
		}
	}
	return basis, nil
}

func dot(a, b []float32) float32 {
	return blas32.Dot(blas32.Vector{N: len(a), Inc: 1, Data: a}, blas32.Vector{N: len(b), Inc: 1, Data: b})
}

// discriminants returns, as columns, the directions in which the samples vary
// most for their noise: the leading solutions of total·v = λ·noise·v.
func discriminants(x matrix, classes []int) (*mat.Dense, error) {
	total := x.moments().dense()
	within := func(weight float64, means matrix) *mat.Dense {
		var scatter mat.Dense
		scatter.Sub(total, means.moments().dense())
		scatter.Scale(weight, &scatter)
		return &scatter
	}
	pictures := x.means(len(classes), func(row int) int { return row / views })
	groups := pictures.means(slices.Max(classes)+1, func(picture int) int { return classes[picture] })
	groupOfEach := newMatrix(len(classes), x.columns)
	for picture, class := range classes {
		copy(groupOfEach.row(picture), groups.row(class))
	}
	noise := within(viewNoise, pictures)
	noise.Add(noise, within(classNoise, groupOfEach))
	for i := range x.columns {
		noise.Set(i, i, noise.At(i, i)+evenNoise*mat.Trace(total))
	}

	var cholesky mat.Cholesky
	if !cholesky.Factorize(symmetric(noise)) {
		return nil, errDegenerate
	}
	var whitener mat.TriDense
	if err := whitener.InverseTri(cholesky.RawU()); err != nil {
		return nil, err
	}
	var whitened, vectors, axes mat.Dense
	whitened.Product(whitener.T(), total, &whitener)
	var eigen mat.EigenSym
	if !eigen.Factorize(symmetric(&whitened), true) {
		return nil, errDegenerate
	}
	eigen.VectorsTo(&vectors)
	ratios := eigen.Values(nil)
	leading := mat.NewDense(x.columns, projection.Axes, nil)
	leading.Apply(func(i, axis int, _ float64) float64 {
		from := x.columns - 1 - axis
		return vectors.At(i, from) * math.Pow(ratios[from], emphasis)
	}, leading)
	axes.Mul(&whitener, leading)
	return &axes, nil
}
