//go:build ignore

package main

import . "simdgen"

func main() { Generate(addPremultiplied, filterRow, MixSamples) }

func addPremultiplied(sums, row P, weight V) {
	Each(sums, 8, func(i V) {
		pixels := Floats(row.At(i))
		alphas := Shuffle(pixels, Pattern(U8, 12, 13, 14, 15))
		opaque := Max(pixels, Pattern(F32, 0, 0, 0, 255))
		Store(sums.At(i), Add(Mul(Mul(alphas, weight), opaque), sums.At(i)))
	})
}

// filterRow keeps four taps of output j in the low half of a vector, and those of j+4 in the high half.
func filterRow(dst, src, starts, weights P, quads V) {
	taps := Mul(quads, 4)
	For(dst.Len(), 8, func(i V) {
		sums, own := Zeros(F32, 4), starts.At(i)
		For(taps, 4, func(tap V) {
			inputs := src.At(tap).Copy()
			for j, sum := range sums {
				both := Join(LoadHalf(inputs.At(own.At(j)), 16), inputs.At(own.At(j+4)))
				sum.Add(Mul(both, weights.At(8*j)))
			}
			weights.Advance(32)
		})
		Store(dst.At(i), PairSums(PairSums(sums[0], sums[1]), PairSums(sums[2], sums[3])))
	})
}

func MixSamples(dst, a, b, c, mix P) {
	p, q, r, offset := Splat(mix.At(0)), Splat(mix.At(1)), Splat(mix.At(2)), Splat(mix.At(3))
	Each(dst, 8, func(i V) {
		sum := Add(Add(Add(Mul(p, a.At(i)), Mul(q, b.At(i))), Mul(r, c.At(i))), offset)
		words := Narrow(Round(sum), S16)
		StoreLane(dst.At(i), Pack(words, words, U8).As(U64), 0)
	})
}
