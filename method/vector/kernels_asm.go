//go:build ignore

package main

import . "simdgen"

func main() { Generate(dotBytes, dotCodes) }

func dotBytes(codes, weights P) {
	sums := Zero(S32)
	For(weights.Len(), 16, func(i V) { sums.Add(DotPairs(Widen(codes.At(i), S16), weights.At(i))) })
	Return(Extract(Fold(sums, Add), 0))
}

func dotCodes(products, rows, weights P, stride V) {
	lowHalf, ones := Pattern(U8, 15), Pattern(S16, 1)
	length := Copy(weights.Len())
	For(products.Len(), 1, func(row V) {
		codes, sums := rows.Copy(), Zero(S32)
		For(length, 64, func(i V) {
			PrefetchLine(codes.At(4096))
			pairs := Load(codes)
			low := DotPairs(Load(weights.At(i)), And(pairs, lowHalf))
			high := DotPairs(Load(weights.At(i).At(32)), And(Shr(pairs.As(U16), 4).As(U8), lowHalf))
			sums.Add(DotPairs(Add(low, high).As(S16), ones))
			codes.Advance(32)
		})
		StoreLane(products.At(row), Fold(sums, Add), 0)
		rows.Advance(stride)
	})
}
