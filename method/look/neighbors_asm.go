//go:build ignore

package main

import . "simdgen"

func main() { Generate(markCloser) }

func markCloser(masks, groups, doubled P, limit V) {
	For(masks.Len(), 1, func(g V) {
		sums := Zeros(S32, 4)
		for pair := range Const("boundAxes") / 2 {
			weights := Splat(doubled.As(S32).At(pair)).As(S16)
			for i, sum := range sums {
				sum.Add(DotPairs(weights, groups.Field("Values").At(pair).At(16*i)))
			}
		}
		var closer [4]V
		for i, sum := range sums {
			closer[i] = Greater(limit, Sub(Load(groups.Field("Squares").At(8*i)), sum))
		}
		Store(masks.At(g), Mask(Pack(Pack(closer[0], closer[1], S16), Pack(closer[2], closer[3], S16), S8)))
		groups.Advance(1)
	})
}
