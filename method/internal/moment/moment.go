// Package moment holds what the methods share that describe a picture by the
// moments of its colors: their extraction, storage and comparison.
package moment

import (
	"math"
	"slices"

	"github.com/huedex/huedex/internal/kernel"
	"github.com/huedex/huedex/picture"
)

// Moments are those of three channels, with each pixel weighted by its alpha.
type Moments struct {
	Mean [3]float64
	// Covariance divides by the number of pixels.
	Covariance [3][3]float64
	// Skew is the signed cube root of the third central moment.
	Skew [3]float64
}

// Of returns the moments of a picture's planes, which are all zero if no pixel is visible.
func Of(p *picture.Picture, planes [3][]float32) (m Moments) {
	first := 0
	if p.A != nil {
		if first = slices.IndexFunc(p.A, func(alpha uint8) bool { return alpha > 0 }); first < 0 {
			return m
		}
	}
	// About one of its own pixels, a flat channel sums to exactly zero.
	origin := [3]float64{float64(planes[0][first]), float64(planes[1][first]), float64(planes[2][first])}
	sums := kernel.SumPowers(planes, p.A, origin)
	for c := range 3 {
		next := (c + 1) % 3
		mean, second, third := sums.First[c]/sums.Weight, sums.Second[c]/sums.Weight, sums.Third[c]/sums.Weight
		m.Mean[c] = origin[c] + mean
		m.Covariance[c][c] = max(0, second-mean*mean)
		m.Covariance[c][next] = (sums.Cross[c] - mean*sums.First[next]) / sums.Weight
		m.Covariance[next][c] = m.Covariance[c][next]
		m.Skew[c] = math.Cbrt(third - 3*mean*second + 2*mean*mean*mean)
	}
	return m
}
