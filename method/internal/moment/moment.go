// Package moment holds what the methods share that describe a picture by the
// moments of its colors: their extraction, storage and comparison.
package moment

import (
	"math"
	"slices"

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
		first = slices.IndexFunc(p.A, func(alpha uint8) bool { return alpha > 0 })
		if first < 0 {
			return m
		}
	}
	// About one of its own pixels, a flat channel sums to exactly zero.
	origin := [3]float64{float64(planes[0][first]), float64(planes[1][first]), float64(planes[2][first])}
	sums, weight := powerSums{origin: origin}, float64(p.Pixels())
	if p.A == nil {
		addPowers(&sums, planes[0], planes[1], planes[2])
	} else {
		weight = 0
		for i, alpha := range p.A {
			sums.add(planes[0][i], planes[1][i], planes[2][i], float64(alpha))
			weight += float64(alpha)
		}
	}
	for c := range 3 {
		next := (c + 1) % 3
		mean, second, third := sums.first[c]/weight, sums.second[c]/weight, sums.third[c]/weight
		m.Mean[c] = origin[c] + mean
		m.Covariance[c][c] = max(0, second-mean*mean)
		m.Covariance[c][next] = (sums.cross[c] - mean*sums.first[next]) / weight
		m.Covariance[next][c] = m.Covariance[c][next]
		m.Skew[c] = math.Cbrt(third - 3*mean*second + 2*mean*mean*mean)
	}
	return m
}

// powerSums are sums over points in three dimensions, about an origin. They are
// float64, since a cube root magnifies small errors in the third moment.
type powerSums struct {
	origin, first, second, third [3]float64
	// cross holds the products of each coordinate with the next: xy, yz, zx.
	cross [3]float64
}

func (s *powerSums) add(x, y, z float32, weight float64) {
	point := [3]float64{float64(x) - s.origin[0], float64(y) - s.origin[1], float64(z) - s.origin[2]}
	for c, next := range [3]float64{point[1], point[2], point[0]} {
		weighted := weight * point[c]
		s.first[c] += weighted
		s.second[c] += weighted * point[c]
		s.third[c] += weighted * point[c] * point[c]
		s.cross[c] += weighted * next
	}
}

func addPowersPlain(s *powerSums, x, y, z []float32) {
	for i := range x {
		s.add(x[i], y[i], z[i], 1)
	}
}
