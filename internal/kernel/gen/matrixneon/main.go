// Command matrixneon writes the products of matrices, for arm64.
package main

import (
	"fmt"

	. "github.com/huedex/huedex/internal/kernel/gen/neon"
)

func main() { Generate(dots, addOuter, addRows) }

func dots() {
	Text("dots", "func(dst, a, b []float32, stride, length int)")
	length := Param("length")
	rows := func(name string, count int) []R {
		starts := []R{Base(name)}
		for i := range count - 1 {
			starts = append(starts, General("ADD %s<<2, %s", length, starts[i]))
		}
		return starts
	}
	a, b, sums := rows("a", 3), rows("b", 4), Zeros(3*4)
	Loop("terms", length, 4, func() {
		left := []V{Next(a[0]), Next(a[1]), Next(a[2])}
		for j, row := range b {
			right := Next(row)
			for i := range left {
				Accumulate(sums[4*i+j], left[i], right)
			}
		}
	})
	dst, stride := Base("dst"), Param("stride")
	for i := range a {
		Emit("FMOVQ F%[1]d, (%[2]s) \n ADD %[3]s<<2, %[2]s", Totals(sums[4*i:]), dst, stride)
	}
	Emit("RET")
}

// addOuter takes each row as far as the vector that holds its diagonal.
func addOuter() {
	const order = 48
	Text("addOuter", "func(m, v []float32, scale float32)")
	row, factors, scale := Base("m"), Base("v"), Float("scale")
	var v []V
	for len(v) < order/4 {
		v = append(v, Load(factors, 0))
		Repeat(fmt.Sprint("rowsOf", len(v)), 4, func() {
			factor := Mul(NextWord(factors), scale)
			for j := range v {
				Emit("FMOVQ F%d, %d(%s)", Accumulate(Load(row, 16*j), factor, v[j]), 16*j, row)
			}
			Emit("ADD $%d, %s", 4*order, row)
		})
	}
	Emit("RET")
}

func addRows() {
	const width = 64
	Text("addRows", "func(sums []float32, rows []byte, weights []float32)")
	out, rows, weights := Base("sums"), Base("rows"), Base("weights")
	var sums [width / 4]V
	for i := range sums {
		sums[i] = Load(out, 16*i)
	}
	Loop("row", Len("weights"), 1, func() {
		weight := NextWord(weights)
		for i := 0; i < len(sums); i += 4 {
			for j, half := range Widen("sshll", "16b", Next(rows)) {
				for k, quarter := range Widen("sshll", "8h", half) {
					Accumulate(sums[i+2*j+k], weight, Op("scvtf.4s", quarter))
				}
			}
		}
	})
	Put(out, sums[:]...)
	Emit("RET")
}
