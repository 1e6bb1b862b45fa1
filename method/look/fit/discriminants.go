package main

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/huedex/huedex/method/look/internal/projection"
)

// The weights here and in partWeights were chosen by fitting on half of the
// classes and searching the other half.

// signal is the variation that the axes should show: that of the photos, and
// that between a photo and its recoloring, so that color leads.
func signal(t training) *mat.Dense {
	recolorings := t.recolored.minus(func(photo int) []float32 { return t.photos.features.row(photo * views) })
	return weightedSum(term{1, t.photos.features.moments()}, term{0.035, recolorings.moments()})
}

// noise is the variation that the axes should hide.
func noise(t training) *mat.Dense {
	photos, graphics := t.photos.features, t.graphics.features
	sum := weightedSum(
		term{30, photos.within(func(row int) int { return row / views })},
		term{35, photos.within(t.photos.class)},
		// Graphics are so unlike photos that their shapes, and their being graphics
		// at all, would drown their colors.
		term{2.5, graphics.within(t.graphics.class)},
		term{2.5, graphics.means(oneGroup).moments()},
	)
	// Some noise in every direction keeps the fit from resting on faint ones.
	even := 0.01 * mat.Trace(photos.moments().dense())
	for i := range photos.columns {
		sum.Set(i, i, sum.At(i, i)+even)
	}
	return sum
}

func (s samples) class(row int) int { return s.classes[row/views] }

type term struct {
	weight float64
	table
}

func weightedSum(terms ...term) *mat.Dense {
	sum := mat.NewDense(terms[0].rows, terms[0].columns, nil)
	for _, t := range terms {
		scaled := t.dense()
		scaled.Scale(t.weight, scaled)
		sum.Add(sum, scaled)
	}
	return sum
}

// discriminants returns, as columns, the leading solutions of signal·v = λ·noise·v.
// Each has a noise of 1, and is then multiplied by a power of its λ.
func discriminants(signal, noise *mat.Dense) (*mat.Dense, error) {
	const emphasis = 0.45
	var cholesky mat.Cholesky
	if !cholesky.Factorize(symmetric(noise)) {
		return nil, errDegenerate
	}
	var whitener mat.TriDense
	if err := whitener.InverseTri(cholesky.RawU()); err != nil {
		return nil, err
	}
	var whitened, vectors, axes mat.Dense
	whitened.Product(whitener.T(), signal, &whitener)
	var eigen mat.EigenSym
	if !eigen.Factorize(symmetric(&whitened), true) {
		return nil, errDegenerate
	}
	eigen.VectorsTo(&vectors)
	ratios := eigen.Values(nil)
	leading := mat.NewDense(len(ratios), projection.Axes, nil)
	leading.Apply(func(i, axis int, _ float64) float64 {
		from := len(ratios) - 1 - axis
		return vectors.At(i, from) * math.Pow(ratios[from], emphasis)
	}, leading)
	axes.Mul(&whitener, leading)
	return &axes, nil
}
