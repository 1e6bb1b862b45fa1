//go:build ignore

package main

import . "simdgen"

func main() { Generate(sumEdges, sumLines, sumSpots, blockMeans, tent, addOuter) }

// window returns the pixels at an offset from eight that lie side by side.
type window func(dx, dy int) P

// filter sums each of a filter's outputs down the columns of a strip.
func filter(dst, src P, width, stride, rows, scale V, outputs int, respond func(at window) []V) {
	twoRows := Add(stride, stride)
	ForWidest(width, 8, func(x V) {
		sums, corner := Zeros(F32, outputs), src.At(x).Copy()
		starts := []any{0, stride, twoRows}
		For(rows, 1, func(V) {
			for i, response := range respond(func(dx, dy int) P { return corner.At(starts[dy+1]).At(dx + 1) }) {
				sums[i].Add(response)
			}
			corner.Advance(stride)
		})
		out := dst.At(x).Copy()
		for _, sum := range sums {
			Store(out, Mul(sum, scale))
			out.Advance(width)
		}
	})
}

func sumEdges(dst, src P, width, stride, rows, scale V) {
	const diagonal = 0.70710678
	filter(dst, src, width, stride, rows, scale, 4, func(at window) (responses []V) {
		gx, gy := Sub(Load(at(1, 0)), at(-1, 0)), Sub(Load(at(0, 1)), at(0, -1))
		threshold := Mul(Sqrt(Add(Mul(gx, gx), Mul(gy, gy))), diagonal)
		for _, slope := range []V{gx, gy, Mul(Add(gx, gy), diagonal), Mul(Sub(gx, gy), diagonal)} {
			responses = append(responses, Max(Sub(Abs(slope), threshold), 0))
		}
		return responses
	})
}

// opposites adds the two neighbors in each direction.
func opposites(at window) (sums []V) {
	for _, d := range [][2]int{{1, 0}, {0, 1}, {1, 1}, {1, -1}} {
		sums = append(sums, Add(Load(at(d[0], d[1])), at(-d[0], -d[1])))
	}
	return sums
}

func sumLines(dst, src P, width, stride, rows, scale V) {
	filter(dst, src, width, stride, rows, scale, 4, func(at window) (responses []V) {
		twice := Mul(Load(at(0, 0)), 2)
		for _, pair := range opposites(at) {
			responses = append(responses, Abs(Sub(twice, pair)))
		}
		return responses
	})
}

func sumSpots(dst, src P, width, stride, rows, scale V) {
	filter(dst, src, width, stride, rows, scale, 2, func(at window) []V {
		pairs := opposites(at)
		sum := Sub(Mul(Load(at(0, 0)), 8), Add(Add(pairs[0], pairs[1]), Add(pairs[2], pairs[3])))
		above := Max(sum, 0)
		return []V{above, Sub(above, sum)}
	})
}

func blockMeans(dst, top, bottom P) {
	For(Copy(dst.Len()), 8, func(i V) {
		pairs := func(row P) P { return row.As(U64).At(i).As(F32) }
		columns := func(x int) V { return Add(Load(pairs(top).At(x)), pairs(bottom).At(x)) }
		Store(dst.At(i), SwapMiddle(Mul(Add(Unzip(columns(0), columns(8))), 0.25)))
	})
}

func tent(dst, x, y, sides P) {
	var terms []V
	for i := range 6 {
		terms = append(terms, Splat(sides.At(0).At(i)))
	}
	EachWidest(dst, 8, func(i V) {
		side := func(t []V) V { return MulAdd(t[0], x.At(i), MulAdd(t[1], y.At(i), t[2])) }
		Store(dst.At(i), Max(Min(Min(side(terms), 1), side(terms[3:])), 0))
	})
}

// addOuter takes each row as far as the register that holds its diagonal.
func addOuter(m, v P, scale V) {
	order := Const("order")
	Widest(func(n int) {
		var scaled []V
		for first := 0; first < order; first += 8 * n {
			scaled = append(scaled, Mul(scale, v.At(first)))
			For(8*n, 1, func(i V) {
				factor := Splat(v.At(first).At(i))
				for j, values := range scaled {
					Store(m.At(8*n*j), MulAdd(factor, values, m.At(8*n*j)))
				}
				m.Advance(order)
			})
		}
	})
}
