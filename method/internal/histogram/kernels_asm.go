//go:build ignore

package main

import . "simdgen"

func main() { Generate(findBins, addNorms) }

func findBins(bins, h, s, v, grid P) {
	part := func(c int, plane P) func(i V) V {
		field := func(name string) V { return Splat(grid.At(c).Field(name)) }
		scale, nudge, last, stride := field("scale"), field("nudge"), field("last"), field("stride")
		return func(i V) V { return Mul(Min(Truncate(MulAdd(scale, plane.At(i), nudge)), last).As(U16), stride) }
	}
	hue, saturation, value := part(0, h), part(1, s), part(2, v)
	Each(bins, 8, func(i V) { Store(bins.At(i), Narrow(Add(Add(hue(i), saturation(i)), value(i)), U16)) })
}

func addNorms(n, values, center, weights P) {
	sum, squares, largest := Zero(U32), Zero(U64), Zero(U32)
	For(center.Len(), 16, func(i V) {
		a, b, weight := Load(values.As(U16).At(i)), Load(center.At(i)), Load(weights.At(i))
		gap := Sub(Max(a, b), Min(a, b))
		low, high := Mul(gap, weight), MulHigh(gap, weight)
		for _, terms := range []V{ZipLow(low, high).As(U32), ZipHigh(low, high).As(U32)} {
			sum.Add(terms)
			squares.Add(DotPairs(terms, terms))
			largest.Set(Max(largest, terms))
		}
	})
	StoreLane(n.Field("sum"), Fold(DotPairs(sum, 1), Add), 0)
	StoreLane(n.Field("squares"), Fold(squares, Add), 0)
	Store(n.Field("largest"), Extract(Fold(largest, Max), 0))
}
