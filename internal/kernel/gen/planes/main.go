// Command planes writes arithmetic on whole planes of numbers.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
	"github.com/huedex/huedex/internal/kernel/gen/lanes"
)

func main() { asm.Generate(multiply, mix, roots, halve, tent) }

// each declares a function that sets dst from its source slices, eight values at a time.
func each(name, parameters string, sources [2]string, prepare func() func(a, b operand.Mem) lanes.V) {
	build.TEXT(name, build.NOSPLIT, "func(dst, "+parameters+")")
	build.Pragma("noescape")
	dst, a, b, value := lanes.Base("dst"), lanes.Base(sources[0]), lanes.Base(sources[1]), prepare()
	lanes.Loop("values", lanes.Len("dst"), 8, func(i reg.Register) {
		build.VMOVUPS(value(lanes.At(a, i), lanes.At(b, i)), lanes.At(dst, i))
	})
	lanes.Return()
}

func multiply() {
	each("multiplyAVX2", "a, b []float32", [2]string{"a", "b"}, func() func(a, b operand.Mem) lanes.V {
		return func(a, b operand.Mem) lanes.V { return lanes.Mul(lanes.Load(a), b) }
	})
}

func mix() {
	each("mixPlanesAVX2", "a, b []float32, p, q float32", [2]string{"a", "b"}, func() func(a, b operand.Mem) lanes.V {
		p, q := lanes.Param("p"), lanes.Param("q")
		return func(a, b operand.Mem) lanes.V { return lanes.MulAdd(lanes.Load(a), p, lanes.Mul(q, b)) }
	})
}

func roots() {
	each("rootsAVX2", "src []float32", [2]string{"src", "src"}, func() func(a, b operand.Mem) lanes.V {
		return func(src, _ operand.Mem) lanes.V { return lanes.Unary(build.VSQRTPS, src) }
	})
}

func halve() {
	each("halveAVX2", "top, bottom []float32", [2]string{"top", "bottom"}, func() func(a, b operand.Mem) lanes.V {
		quarter := lanes.Const(0.25)
		return func(top, bottom operand.Mem) lanes.V {
			top.Scale, bottom.Scale = 8, 8
			left, right := lanes.Add(lanes.Load(top), bottom), lanes.Add(lanes.Load(top.Offset(32)), bottom.Offset(32))
			even, odd := build.YMM(), build.YMM()
			build.VSHUFPS(operand.U8(0b10_00_10_00), right, left, even)
			build.VSHUFPS(operand.U8(0b11_01_11_01), right, left, odd)
			means := lanes.Mul(lanes.Add(even, odd), quarter)
			build.VPERMPD(operand.U8(0b11_01_10_00), means, means)
			return means
		}
	})
}

func tent() {
	each("tentAVX2", "x, y []float32, sides *[2][3]float32", [2]string{"x", "y"}, func() func(a, b operand.Mem) lanes.V {
		sides := operand.Mem{Base: build.Load(build.Param("sides"), build.GP64())}
		var terms [6]lanes.V
		for i := range terms {
			terms[i] = lanes.Unary(build.VBROADCASTSS, sides.Offset(4*i))
		}
		zero, one := lanes.Const(0), lanes.Const(1)
		return func(x, y operand.Mem) lanes.V {
			height := one
			for side := 0; side < len(terms); side += 3 {
				slope := lanes.MulAdd(lanes.Load(x), terms[side], lanes.MulAdd(lanes.Load(y), terms[side+1], terms[side+2]))
				height = lanes.Binary(build.VMINPS, height, slope)
			}
			return lanes.Binary(build.VMAXPS, height, zero)
		}
	})
}
