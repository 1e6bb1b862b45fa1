// Command matrix writes products of matrices and vectors.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
	"github.com/huedex/huedex/internal/kernel/gen/lanes"
)

func main() { asm.Generate(dots, addOuter, addRows) }

// dots multiplies three rows of a by four rows of b.
func dots() {
	build.TEXT("dotsAVX2", build.NOSPLIT, "func(dst, a, b []float32, stride, length int)")
	build.Pragma("noescape")
	length := build.Load(build.Param("length"), build.GP64())
	rows := func(name string, count int) []reg.Register {
		starts := []reg.Register{lanes.Base(name)}
		for len(starts) < count {
			next := build.GP64()
			build.LEAQ(lanes.At(starts[len(starts)-1], length), next)
			starts = append(starts, next)
		}
		return starts
	}
	a, b := rows("a", 3), rows("b", 4)
	var sums [3][4]lanes.V
	for i := range 12 {
		sums[i/4][i%4] = lanes.Const(0)
	}
	lanes.Loop("values", length, 8, func(k reg.Register) {
		var left [3]lanes.V
		for i := range left {
			left[i] = lanes.Load(lanes.At(a[i], k))
		}
		for j := range b {
			right := lanes.Load(lanes.At(b[j], k))
			for i := range left {
				build.VFMADD231PS(left[i], right, sums[i][j])
			}
		}
	})
	dst, stride := lanes.Base("dst"), build.Load(build.Param("stride"), build.GP64())
	for _, row := range sums {
		halves, total := row[0], build.XMM()
		build.VHADDPS(row[1], row[0], halves)
		build.VHADDPS(row[3], row[2], row[2])
		build.VHADDPS(row[2], halves, halves)
		build.VEXTRACTF128(operand.U8(1), halves, total)
		build.VADDPS(halves.AsX(), total, total)
		build.VMOVUPS(total, operand.Mem{Base: dst})
		build.LEAQ(lanes.At(dst, stride), dst)
	}
	lanes.Return()
}

func addOuter() {
	const order = 48
	build.TEXT("addOuterAVX2", build.NOSPLIT, "func(m, v []float32, scale float32)")
	build.Pragma("noescape")
	m, v := lanes.Base("m"), lanes.Base("v")
	scale := lanes.Param("scale")
	var scaled [order / 8]lanes.V
	for j := range scaled {
		scaled[j] = lanes.Mul(scale, operand.Mem{Base: v, Disp: 32 * j})
	}
	eight := build.GP64()
	build.MOVQ(operand.U32(8), eight)
	for band := range scaled {
		lanes.Loop(fmt.Sprint("band", band), eight, 1, func(i reg.Register) {
			factor := lanes.Unary(build.VBROADCASTSS, lanes.At(v, i).Offset(32*band))
			for j := range band + 1 {
				at := operand.Mem{Base: m, Disp: 32 * j}
				sum := lanes.Load(at)
				build.VFMADD231PS(factor, scaled[j], sum)
				build.VMOVUPS(sum, at)
			}
			build.ADDQ(operand.U32(4*order), m)
		})
	}
	lanes.Return()
}

func addRows() {
	const width = 64
	build.TEXT("addRowsAVX2", build.NOSPLIT, "func(sums []float32, rows []byte, weights []float32)")
	build.Pragma("noescape")
	dst, rows, weights := lanes.Base("sums"), lanes.Base("rows"), lanes.Base("weights")
	var sums [width / 8]lanes.V
	for j := range sums {
		sums[j] = lanes.Load(operand.Mem{Base: dst, Disp: 32 * j})
	}
	lanes.Loop("next", lanes.Len("weights"), 1, func(i reg.Register) {
		weight := lanes.Unary(build.VBROADCASTSS, lanes.At(weights, i))
		for j, sum := range sums {
			build.VFMADD231PS(lanes.Unary(build.VCVTDQ2PS, lanes.Unary(build.VPMOVSXBD, operand.Mem{Base: rows, Disp: 8 * j})), weight, sum)
		}
		build.ADDQ(operand.U32(width), rows)
	})
	for j, sum := range sums {
		build.VMOVUPS(sum, operand.Mem{Base: dst, Disp: 32 * j})
	}
	lanes.Return()
}
