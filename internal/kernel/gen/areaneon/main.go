// Command areaneon writes the kernels of area averaging, for arm64.
package main

import (
	"math"

	. "github.com/huedex/huedex/internal/kernel/gen/neon"
)

// No product is fused with a sum, so that every processor gives the same pixels.
func main() { Generate(addSamples, addPremultiplied, filterRow, mixSamples) }

// addRow writes a function that adds to the sums what weigh makes of each four samples.
func addRow(name string, weigh func(samples, weight V) V) {
	Text(name, "func(sums []float32, row []uint8, weight float32)")
	sums, row, weight := Base("sums"), Base("row"), Float("weight")
	Each("sums", 8, func() {
		for _, samples := range NextSamples(row) {
			Put(sums, Add(Load(sums, 0), weigh(samples, weight)))
		}
	})
}

func addSamples() { addRow("addSamplesNEON", Mul) }

func addPremultiplied() {
	addRow("addPremultipliedNEON", func(pixel, weight V) V {
		alpha, opaque := Set("VDUP V%[2]d.S[3], V%[1]d.S4", pixel), Bits(0, uint64(math.Float32bits(255))<<32)
		return Mul(Mul(alpha, weight), Max(pixel, opaque))
	})
}

func filterRow() {
	Text("filterRowNEON", "func(dst, src []float32, starts []int32, weights []float32, quads int)")
	dst, src, starts, weights := Base("dst"), Base("src"), Base("starts"), Base("weights")
	Each("dst", 8, func() {
		var inputs [8]R
		for i := range inputs {
			inputs[i] = General("MOVW.P 4(%s)", starts)
			Emit("ADD %[1]s<<2, %[2]s, %[1]s", inputs[i], src)
		}
		sums := Zeros(8)
		Loop("quad", Param("quads"), 1, func() {
			for _, i := range []int{0, 4, 1, 5, 2, 6, 3, 7} {
				Into("fadd.4s", sums[i], sums[i], Mul(Next(weights), Next(inputs[i])))
			}
		})
		Put(dst, Totals(sums), Totals(sums[4:]))
	})
}

func mixSamples() {
	Text("mixSamplesNEON", "func(dst []uint8, a, b, c []float32, mix *[4]float32)")
	dst, a, b, c, mix := Base("dst"), Base("a"), Base("b"), Base("c"), NextWords(Param("mix"), 4)
	next := func() V {
		return Add(Add(Add(Mul(mix[0], Next(a)), Mul(mix[1], Next(b))), Mul(mix[2], Next(c))), mix[3])
	}
	Each("dst", 8, func() {
		Emit("sqxtun v%[1]d.8b, v%[1]d.8h \n FMOVD.P F%[1]d, 8(%[2]s)", Nearest(next(), next()), dst)
	})
}
