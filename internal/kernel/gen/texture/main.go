// Command texture writes the 3×3 filters that measure texture.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
	"github.com/huedex/huedex/internal/kernel/gen/lanes"
)

func main() { asm.Generate(edges, lines, spots) }

// window addresses the pixels around eight neighboring ones.
type window func(dx, dy int) operand.Mem

// filter declares a function that averages responses over the rows of a strip.
func filter(name string, outputs int, respond func(at window, add func(output int, response lanes.V))) {
	build.TEXT(name, build.NOSPLIT, "func(dst, src []float32, width, stride, rows int, scale float32)")
	build.Pragma("noescape")
	dst, src := lanes.Base("dst"), lanes.Base("src")
	width, stride := build.Load(build.Param("width"), build.GP64()), build.Load(build.Param("stride"), build.GP64())
	scale := lanes.Param("scale")
	lanes.Loop("columns", width, 8, func(x reg.Register) {
		sums := make([]lanes.V, outputs)
		for i := range sums {
			sums[i] = lanes.Const(0)
		}
		corner := build.GP64()
		build.LEAQ(lanes.At(src, x), corner)
		lanes.Loop("strip", build.Load(build.Param("rows"), build.GP64()), 1, func(reg.Register) {
			respond(func(dx, dy int) operand.Mem {
				if dy < 0 {
					return operand.Mem{Base: corner, Disp: 4 * (dx + 1)}
				}
				return operand.Mem{Base: corner, Index: stride, Scale: uint8(4 * (dy + 1)), Disp: 4 * (dx + 1)}
			}, func(output int, response lanes.V) { build.VADDPS(response, sums[output], sums[output]) })
			build.LEAQ(lanes.At(corner, stride), corner)
		})
		build.LEAQ(lanes.At(dst, x), corner)
		for _, sum := range sums {
			build.VMOVUPS(lanes.Mul(sum, scale), operand.Mem{Base: corner})
			build.LEAQ(lanes.At(corner, width), corner)
		}
	})
	lanes.Return()
}

func abs(x lanes.V) lanes.V      { return lanes.Binary(build.VANDPS, x, lanes.Bits(1<<31-1)) }
func positive(x lanes.V) lanes.V { return lanes.Binary(build.VMAXPS, x, lanes.Const(0)) }

func edges() {
	filter("edgesAVX2", 4, func(at window, add func(int, lanes.V)) {
		gx, gy := lanes.Sub(lanes.Load(at(1, 0)), at(-1, 0)), lanes.Sub(lanes.Load(at(0, 1)), at(0, -1))
		diagonal := lanes.Const(0.70710678)
		floor := lanes.Mul(lanes.Unary(build.VSQRTPS, lanes.Add(lanes.Mul(gx, gx), lanes.Mul(gy, gy))), diagonal)
		for i, along := range []lanes.V{gx, gy, lanes.Mul(lanes.Add(gx, gy), diagonal), lanes.Mul(lanes.Sub(gx, gy), diagonal)} {
			add(i, positive(lanes.Sub(abs(along), floor)))
		}
	})
}

var directions = [4][2]int{{1, 0}, {0, 1}, {1, 1}, {1, -1}}

// opposites adds the two neighbors in a direction.
func opposites(at window, d [2]int) lanes.V {
	return lanes.Add(lanes.Load(at(d[0], d[1])), at(-d[0], -d[1]))
}

func lines() {
	filter("linesAVX2", 4, func(at window, add func(int, lanes.V)) {
		twice := lanes.Add(lanes.Load(at(0, 0)), at(0, 0))
		for i, d := range directions {
			add(i, abs(lanes.Sub(twice, opposites(at, d))))
		}
	})
}

func spots() {
	filter("spotsAVX2", 2, func(at window, add func(int, lanes.V)) {
		pair := func(i int) lanes.V { return opposites(at, directions[i]) }
		around := lanes.Add(lanes.Add(pair(0), pair(1)), lanes.Add(pair(2), pair(3)))
		sum := lanes.Sub(lanes.Mul(lanes.Const(8), at(0, 0)), around)
		above := positive(sum)
		add(0, above)
		add(1, lanes.Sub(above, sum))
	})
}
