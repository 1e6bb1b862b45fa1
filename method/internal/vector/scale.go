// Package vector holds what the methods share whose descriptor is a point and
// whose measure is a distance: scores, relevance feedback and 16-bit storage.
package vector

import (
	"math"

	"github.com/huedex/huedex/method"
)

// Scale turns distances into scores. It is the distance that scores one half.
type Scale float64

// Score is 1 / (1 + (distance/scale)²), with the distance as its raw value.
func (s Scale) Score(distance float64) method.Score {
	ratio := distance / float64(s)
	// The conversion keeps a processor from fusing the operations, and so rounding its own way.
	return method.Score{Value: 1 / (1 + float64(ratio*ratio)), Raw: distance}
}

// Radius returns a distance beyond which no score reaches threshold.
func (s Scale) Radius(threshold float64) float64 {
	if threshold <= 0 {
		return math.Inf(1)
	}
	const rounding = 1e-12
	return float64(s) * math.Sqrt(max(0, (1+rounding)/threshold-1))
}
