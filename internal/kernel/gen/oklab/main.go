// Command oklab writes the conversion from sRGB to OKLab.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
	"github.com/huedex/huedex/internal/kernel/gen/lanes"
)

func main() { asm.Generate(cones, cubeRoots, opponents) }

// The conversion is three passes, because in one loop each pixel's long chain
// of dependent instructions leaves the processor waiting.

func cones() {
	build.TEXT("conesAVX2", build.NOSPLIT, "func(l, m, s []float32, red, green, blue []uint8)")
	build.Pragma("noescape")
	out := []reg.Register{lanes.Base("l"), lanes.Base("m"), lanes.Base("s")}
	red, green, blue := lanes.Base("red"), lanes.Base("green"), lanes.Base("blue")
	lanes.Loop("pixels", lanes.Len("l"), 8, func(i reg.Register) {
		g := linear(green, i)
		r, b := lanes.Sub(linear(red, i), g), lanes.Sub(linear(blue, i), g)
		for c, row := range [][2]float32{{0.4122214708, 0.0514459929}, {0.2119034982, 0.1073969566}, {0.0883024619, 0.6299787005}} {
			build.VMOVUPS(mix(r, b, row, g), lanes.At(out[c], i))
		}
	})
	lanes.Return()
}

// linear undoes the sRGB curve, whose power part is a minimax polynomial here.
func linear(plane, i reg.Register) lanes.V {
	level := lanes.Unary(build.VCVTDQ2PS, lanes.Unary(build.VPMOVZXBD, operand.Mem{Base: plane, Index: i, Scale: 1}))
	coefficients := []float32{0.000915463914, 0.0328496423, 0.518120199, 0.671961168, -0.314211834, 0.090497918}
	scale := float32(1)
	for power := range coefficients {
		coefficients[power] /= scale
		scale *= 255
	}
	curve, dark := lanes.Polynomial(level, coefficients...), build.YMM()
	const lessThan = 1
	build.VCMPPS(operand.U8(lessThan), lanes.Const(11), level, dark)
	build.VBLENDVPS(dark, lanes.Mul(level, lanes.Const(1/(255*12.92))), curve, curve)
	return curve
}

// cubeRoots guesses y = x^(-1/3) from the bits of x. With u = x·y³, which is
// near 1, the root is x·y²·u^(-2/3), and that power is a minimax polynomial.
func cubeRoots() {
	build.TEXT("cubeRootsAVX2", build.NOSPLIT, "func(values []float32)")
	build.Pragma("noescape")
	values := lanes.Base("values")
	lanes.Loop("values", lanes.Len("values"), 8, func(i reg.Register) {
		x := lanes.Load(lanes.At(values, i))
		y := lanes.Unary(build.VCVTPS2DQ, lanes.MulAdd(lanes.Unary(build.VCVTDQ2PS, x), lanes.Const(-1.0/3), lanes.Const(1419915856)))
		root := lanes.Mul(lanes.Mul(x, y), y)
		correction := lanes.Polynomial(lanes.Mul(root, y), 2.72117989, -3.26986877, 2.04285557, -0.494172996)
		build.VMOVUPS(lanes.Mul(root, correction), lanes.At(values, i))
	})
	lanes.Return()
}

func opponents() {
	build.TEXT("opponentsAVX2", build.NOSPLIT, "func(l, m, s []float32)")
	build.Pragma("noescape")
	planes := []reg.Register{lanes.Base("l"), lanes.Base("m"), lanes.Base("s")}
	zero := lanes.Const(0)
	lanes.Loop("pixels", lanes.Len("l"), 8, func(i reg.Register) {
		m := lanes.Load(lanes.At(planes[1], i))
		l, s := lanes.Sub(lanes.Load(lanes.At(planes[0], i)), m), lanes.Sub(lanes.Load(lanes.At(planes[2], i)), m)
		lightness := mix(l, s, [2]float32{0.2104542553, -0.0040720468}, m)
		build.VMOVUPS(lanes.Binary(build.VMINPS, lightness, lanes.Const(1)), lanes.At(planes[0], i))
		build.VMOVUPS(mix(l, s, [2]float32{1.9779984951, 0.4505937099}, zero), lanes.At(planes[1], i))
		build.VMOVUPS(mix(l, s, [2]float32{0.0259040371, -0.8086757660}, zero), lanes.At(planes[2], i))
	})
	lanes.Return()
}

// mix returns x·weights[0] + y·weights[1] + base.
func mix(x, y lanes.V, weights [2]float32, base lanes.V) lanes.V {
	return lanes.MulAdd(lanes.Const(weights[0]), x, lanes.MulAdd(lanes.Const(weights[1]), y, base))
}
