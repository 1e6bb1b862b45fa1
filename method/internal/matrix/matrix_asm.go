//go:build ignore

package main

import (
	"slices"

	. "simdgen"
)

func main() { Generate(dotBlock, Multiply, Mix, Roots, sumSquares, dotEach) }

// dotBlock has the sums of three rows of a in its registers, or of all six where they are wide.
func dotBlock(dst, a, b P, stride, length V) {
	stride = Spill(stride)
	Widest(func(n int) {
		For(2/n, 1, func(V) {
			as, bs, sums := rowsOf(a, 3*n, length), rowsOf(b, 4, length), Zeros(F32, 3*4)
			For(length, 8, func(k V) {
				var lefts []V
				for rows := range slices.Chunk(as, n) {
					lefts = append(lefts, Gather([]P{rows[0].At(k), rows[n-1].At(k)}[:n]...))
				}
				for j, row := range bs {
					right := Broadcast(row.At(k))
					for i, left := range lefts {
						sums[4*i+j].AddProduct(left, right)
					}
				}
			})
			for i := range 3 * n {
				sum := func(j int) V { return Split(sums[i/n*4+j])[i%n] }
				halves := PairSums(PairSums(sum(0), sum(1)), PairSums(sum(2), sum(3)))
				Store(dst, Add(Low(halves), High(halves)))
				dst.Advance(stride)
			}
			if n == 1 {
				a.Advance(Mul(length, 3))
			}
		})
	})
}

func rowsOf(first P, count int, length V) []P {
	starts := []P{first}
	for i := range count - 1 {
		starts = append(starts, starts[i].At(length).Copy())
	}
	return starts
}

func Multiply(dst, a, b P) {
	EachWidest(dst, 8, func(i V) { Store(dst.At(i), Mul(Load(a.At(i)), b.At(i))) })
}

func Mix(dst, a, b P, p, q V) {
	EachWidest(dst, 8, func(i V) { Store(dst.At(i), MulAdd(p, a.At(i), Mul(q, b.At(i)))) })
}

func Roots(dst, src P) {
	EachWidest(dst, 8, func(i V) { Store(dst.At(i), Sqrt(Load(src.At(i)))) })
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
