//go:build ignore

package main

import (
	"math"

	. "simdgen"
)

func main() { Generate(transformPass, addSquare, ToBytes) }

var maxBlock = Const("maxBlock")

// transformPass writes a whole vector even for a side of 4.
func transformPass(dst, src, basis P, rows, terms, side, shift V) {
	half, shifts := Splat(Shl(Copy(1), Sub(shift, 1)).As(S32)), Splat(shift.As(S32))
	end := Mul(terms, maxBlock)
	for vectors := 1; vectors <= maxBlock/8; vectors *= 2 {
		When(side, "<=", 8*vectors).Do(func() {
			For(rows, 1, func(V) {
				sums := Zeros(S32, vectors)
				For(end, maxBlock, func(k V) {
					weight := Splat(src.At(k))
					for i, sum := range sums {
						sum.Add(Mul(weight, basis.At(k).At(8*i)))
					}
				})
				for i, sum := range sums {
					Store(dst.At(8*i), Min(Max(Shr(Add(sum, half), shifts), math.MinInt16), math.MaxInt16))
				}
				dst.Advance(maxBlock)
				src.Advance(1)
			})
			Return()
		})
	}
}

func addSquare(samples, residual P, stride, side, highest V) {
	added := func(old V, values P) V { return Narrow(Min(Add(Widen(old, S32), values), highest), U16) }
	eachRow := func(body func()) {
		For(side, 1, func(V) {
			body()
			samples.Advance(stride)
			residual.Advance(maxBlock)
		})
		Return()
	}
	When(side, "==", 4).Do(func() {
		eachRow(func() { StoreLane(samples, added(LoadHalf(samples, 8), residual).As(U64), 0) })
	})
	eachRow(func() {
		For(side, 8, func(x V) { Store(samples.At(x), added(LoadHalf(samples.At(x), 16), residual.At(x))) })
	})
}

func ToBytes(dst, samples P, scale V) {
	Each(dst, 16, func(i V) {
		half := func(first int) V {
			scaled := Mul(Widen(samples.At(i).At(first), S32), scale)
			return Shr(Add(Add(scaled, 1<<15-1), And(Shr(scaled, 16), 1)), 16)
		}
		Store(dst.At(i), Narrow(SwapMiddle(Pack(half(0), half(8), S16)), U8))
	})
}
