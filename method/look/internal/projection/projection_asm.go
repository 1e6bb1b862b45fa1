//go:build ignore

package main

import . "simdgen"

func main() { Generate(addRows) }

func addRows(sums, rows, weights P) {
	width := Const("rowWidth")
	Widest(func(n int) {
		var totals []V
		for j := 0; j < width; j += 8 * n {
			totals = append(totals, Load(sums.At(j)))
		}
		For(weights.Len(), 1, func(i V) {
			weight := Splat(weights.At(i))
			for j, total := range totals {
				total.AddProduct(Floats(rows.As(S8).At(8*n*j)), weight)
			}
			rows.Advance(width)
		})
		for j, total := range totals {
			Store(sums.At(8*n*j), total)
		}
	})
}
