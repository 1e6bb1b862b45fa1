//go:build ignore

package main

import (
	"math"

	. "simdgen"
)

func main() { Generate(inverseDCT) }

// A vector holds one frequency of eight blocks, so nothing is transposed until the samples are bytes.
func inverseDCT(samples, coefficients, scales P, size, stride V) {
	between := Local(F32, 64)
	for _, n := range []int{1, 2, 4, 8} {
		When(size, "==", n).Do(func() {
			rowLength := Mul(stride, n)
			For(stride, 8, func(block V) {
				transformColumns(between, coefficients.At(block).Copy(), scales, n, stride, rowLength)
				transformRows(samples.At(Mul(block, n)).Copy(), between, n, rowLength)
			})
			Return()
		})
	}
}

func transformColumns(out, line, scales P, size int, stride, rowLength V) {
	For(size, 1, func(u V) {
		var column []V
		terms, results := line.Copy(), out.At(Mul(u, 8))
		for v := range size {
			column = append(column, Mul(Floats(terms), Splat(scales.At(u).At(v*size))))
			terms.Advance(rowLength)
		}
		for y, sample := range transform(column) {
			Store(results.At(8*y*size), sample)
		}
		line.Advance(stride)
	})
}

func transformRows(out, in P, size int, rowLength V) {
	For(8*size*size, 8*size, func(at V) {
		row := []V{Add(Load(in.At(at)), 128)}
		for u := 1; u < size; u++ {
			row = append(row, Load(in.At(at).At(8*u)))
		}
		storeRow(out, transform(row))
		out.Advance(rowLength)
	})
}

// transform follows inverseDCT1D.
func transform(c []V) []V {
	var even, odd []V
	switch len(c) {
	case 1:
		return c
	case 2:
		even, odd = c[:1], c[1:]
	case 4:
		o0 := Add(c[1], c[3])
		even, odd = transform([]V{c[0], c[2]}), []V{o0, Sub(Mul(Sub(c[1], c[3]), math.Sqrt2), o0)}
	case 8:
		sum17, diff17, sum53, diff53 := Add(c[1], c[7]), Sub(c[1], c[7]), Add(c[5], c[3]), Sub(c[5], c[3])
		rotated := Mul(Add(diff53, diff17), 1.847759065)
		o0 := Add(sum17, sum53)
		o1 := Sub(Sub(rotated, Mul(diff53, 2.613125930)), o0)
		o2 := Sub(Mul(Sub(sum17, sum53), math.Sqrt2), o1)
		o3 := Sub(Sub(rotated, Mul(diff17, 1.082392200)), o2)
		even, odd = transform([]V{c[0], c[2], c[4], c[6]}), []V{o0, o1, o2, o3}
	}
	out := make([]V, len(c))
	for i := range even {
		out[i], out[len(c)-1-i] = Add(even[i], odd[i]), Sub(even[i], odd[i])
	}
	return out
}

// storeRow writes one row of samples for eight blocks, of which each half of a vector has four.
func storeRow(out P, row []V) {
	size, together := len(row), min(len(row), 4)
	var order []any
	for i := range 16 {
		order = append(order, i%together*4+i/together)
	}
	for i := range row {
		row[i] = Round(row[i])
	}
	// byBlock brings together up to four samples of each block.
	byBlock := func(first int) V {
		pair := func(i int) V { return Pack(row[i%size], row[(i+1)%size], S16) }
		return Pick(Pack(pair(first), pair(first+2), U8), order...)
	}
	switch packed := byBlock(0); size {
	case 1, 2:
		half := map[int]Lane{1: U32, 2: U64}[size]
		StoreLane(out, packed.As(half), 0)
		StoreLane(out.At(4*size), High(packed).As(half), 0)
	case 4:
		Store(out, packed)
	case 8:
		right := byBlock(4)
		for i, pairs := range []V{ZipLow(packed.As(U32), right), ZipHigh(packed.As(U32), right)} {
			Store(out.At(16*i), Low(pairs))
			Store(out.At(32+16*i), High(pairs))
		}
	}
}
