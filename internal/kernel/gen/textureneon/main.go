// Command textureneon writes the texture filters, for arm64.
package main

import (
	"math"

	. "github.com/huedex/huedex/internal/kernel/gen/neon"
)

func main() { Generate(edges, lines, spots) }

// neighbor loads the pixels at an offset from four in a row.
type neighbor func(dx, dy int) V

// filter writes a function that sums each of respond's outputs down the columns.
func filter(name string, outputs int, respond func(at neighbor) []V) {
	Text(name, "func(dst, src []float32, width, stride, rows int, scale float32)")
	dst, src, width, stride, scale := Base("dst"), Base("src"), Param("width"), Param("stride"), Float("scale")
	Loop("columns", General("MOVD %s", width), 4, func() {
		sums, rows := Zeros(outputs), [3]R{General("MOVD %s", src)}
		Loop("rows", Param("rows"), 1, func() {
			rows[1] = General("ADD %s<<2, %s", stride, rows[0])
			rows[2] = General("ADD %s<<2, %s", stride, rows[1])
			for i, response := range respond(func(dx, dy int) V { return Load(rows[1+dy], 4+4*dx) }) {
				Into("fadd.4s", sums[i], sums[i], response)
			}
			Emit("MOVD %s, %s", rows[1], rows[0])
		})
		out := General("MOVD %s", dst)
		for _, sum := range sums {
			Emit("FMOVQ F%[1]d, (%[2]s) \n ADD %[3]s<<2, %[2]s", Mul(sum, scale), out, width)
		}
		Emit("ADD $16, %s \n ADD $16, %s", src, dst)
	})
	Emit("RET")
}

func ramp(x V) V      { return Max(x, Const(0)) }
func magnitude(x V) V { return Op("fabs.4s", x) }

func edges() {
	filter("edges", 4, func(at neighbor) []V {
		gx, gy, diagonal := Sub(at(1, 0), at(-1, 0)), Sub(at(0, 1), at(0, -1)), Const(math.Sqrt2/2)
		floor := Mul(diagonal, Op("fsqrt.4s", Accumulate(Mul(gy, gy), gx, gx)))
		var responses []V
		for _, slope := range []V{gx, gy, Mul(diagonal, Add(gx, gy)), Mul(diagonal, Sub(gx, gy))} {
			responses = append(responses, ramp(Sub(magnitude(slope), floor)))
		}
		return responses
	})
}

// bends returns the negated second difference in each direction.
func bends(at neighbor) (differences []V) {
	center := at(0, 0)
	twice := Add(center, center)
	for _, step := range [][2]int{{1, 0}, {0, 1}, {1, 1}, {1, -1}} {
		differences = append(differences, Sub(twice, Add(at(step[0], step[1]), at(-step[0], -step[1]))))
	}
	return differences
}

func lines() {
	filter("lines", 4, func(at neighbor) []V {
		b := bends(at)
		return []V{magnitude(b[0]), magnitude(b[1]), magnitude(b[2]), magnitude(b[3])}
	})
}

func spots() {
	filter("spots", 2, func(at neighbor) []V {
		b := bends(at)
		sum := Add(Add(Add(b[0], b[1]), b[2]), b[3])
		above := ramp(sum)
		return []V{above, Sub(above, sum)}
	})
}
