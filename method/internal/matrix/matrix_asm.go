//go:build ignore

package main

import . "simdgen"

func main() { Generate(dotBlock, Multiply, Mix, Roots, sumSquares, dotEach) }

func dotBlock(dst, a, b P, stride, length V) {
	rows := func(first P, count int) []P {
		starts := []P{first}
		for i := range count - 1 {
			starts = append(starts, starts[i].At(length).Copy())
		}
		return starts
	}
	as, bs, sums := rows(a, 3), rows(b, 4), Zeros(F32, 3*4)
	For(length, 8, func(k V) {
		lefts := []V{Load(as[0].At(k)), Load(as[1].At(k)), Load(as[2].At(k))}
		for j, row := range bs {
			right := Load(row.At(k))
			for i, left := range lefts {
				sums[4*i+j].AddProduct(left, right)
			}
		}
	})
	for i := range as {
		halves := PairSums(PairSums(sums[4*i], sums[4*i+1]), PairSums(sums[4*i+2], sums[4*i+3]))
		Store(dst, Add(Low(halves), High(halves)))
		dst.Advance(stride)
	}
}

func Multiply(dst, a, b P) {
	Each(dst, 8, func(i V) { Store(dst.At(i), Mul(Load(a.At(i)), b.At(i))) })
}

func Mix(dst, a, b P, p, q V) {
	Each(dst, 8, func(i V) { Store(dst.At(i), MulAdd(p, a.At(i), Mul(q, b.At(i)))) })
}

func Roots(dst, src P) {
	Each(dst, 8, func(i V) { Store(dst.At(i), Sqrt(Load(src.At(i)))) })
}

func sumSquares(a, b P) {
	sums := Zero(S32)
	For(a.Len(), 16, func(i V) {
		difference := Sub(Widen(a.At(i), S16), Widen(b.At(i), S16))
		sums.Add(DotPairs(difference, difference))
	})
	Return(Extract(Fold(sums, Add), 0))
}

func dotEach(products, values, starts, vector P) {
	length := Copy(vector.Len())
	For(starts.Len(), 1, func(i V) {
		window, sums := values.At(starts.At(i)).Copy(), Zero(S32)
		For(length, 16, func(j V) { sums.Add(DotPairs(Load(vector.At(j)), window.At(j))) })
		StoreLane(products.At(i), Fold(sums, Add), 0)
	})
}
