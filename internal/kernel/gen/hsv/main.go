// Command hsv writes the conversion to HSV, and its binning.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
	"github.com/huedex/huedex/internal/kernel/gen/lanes"
)

func main() { asm.Generate(convert, bin) }

func convert() {
	TEXT("hsvAVX2", NOSPLIT, "func(h, s, v []float32, red, green, blue []uint8)")
	Pragma("noescape")
	h, s, v := lanes.Base("h"), lanes.Base("s"), lanes.Base("v")
	red, green, blue := lanes.Base("red"), lanes.Base("green"), lanes.Base("blue")
	one, two, three, four, six, full := lanes.Const(1), lanes.Const(2), lanes.Const(3), lanes.Const(4), lanes.Const(6), lanes.Const(255)
	lanes.Loop("pixels", lanes.Len("h"), 8, func(i reg.Register) {
		load := func(plane reg.Register) lanes.V {
			return lanes.Unary(VCVTDQ2PS, lanes.Unary(VPMOVZXBD, Mem{Base: plane, Index: i, Scale: 1}))
		}
		r, g, b := load(red), load(green), load(blue)
		high := lanes.Binary(VMAXPS, lanes.Binary(VMAXPS, r, g), b)
		chroma := lanes.Sub(high, lanes.Binary(VMINPS, lanes.Binary(VMINPS, r, g), b))
		from := func(plus, minus, start lanes.V) lanes.V {
			sixths := lanes.Sub(plus, minus)
			VFMADD231PS(start, chroma, sixths)
			return sixths
		}
		sixths := from(r, g, four)
		VBLENDVPS(lanes.Binary(VPCMPEQD, high, g), from(b, r, two), sixths, sixths)
		wrap := lanes.Binary(VANDPS, lanes.Binary(VPCMPGTD, b, g), six)
		VBLENDVPS(lanes.Binary(VPCMPEQD, high, r), from(g, b, wrap), sixths, sixths)
		VMOVUPS(lanes.Binary(VDIVPS, sixths, lanes.Binary(VMAXPS, lanes.Mul(chroma, three), one)), lanes.At(h, i))
		VMOVUPS(lanes.Binary(VDIVPS, chroma, lanes.Binary(VMAXPS, high, one)), lanes.At(s, i))
		VMOVUPS(lanes.Binary(VDIVPS, high, full), lanes.At(v, i))
	})
	lanes.Return()
}

func bin() {
	TEXT("hsvBinsAVX2", NOSPLIT, "func(bins []uint16, h, s, v []float32, grid *float32)")
	Pragma("noescape")
	bins, planes := lanes.Base("bins"), []reg.Register{lanes.Base("h"), lanes.Base("s"), lanes.Base("v")}
	grid := Load(Param("grid"), GP64())
	var fields [12]lanes.V
	for i := range fields {
		fields[i] = lanes.Unary(VBROADCASTSS, Mem{Base: grid, Disp: 4 * i})
	}
	lanes.Loop("pixels", lanes.Len("bins"), 8, func(i reg.Register) {
		part := func(c int) lanes.V {
			scale, nudge, last, stride := fields[4*c], fields[4*c+1], fields[4*c+2], fields[4*c+3]
			step := lanes.Unary(VCVTTPS2DQ, lanes.MulAdd(lanes.Load(lanes.At(planes[c], i)), scale, nudge))
			return lanes.Binary(VPMULLW, lanes.Binary(VPMINSD, step, last), stride)
		}
		number, upper := lanes.Binary(VPADDD, lanes.Binary(VPADDD, part(0), part(1)), part(2)), XMM()
		VEXTRACTI128(Imm(1), number, upper)
		VPACKUSDW(upper, number.AsX(), upper)
		VMOVDQU(upper, Mem{Base: bins, Index: i, Scale: 2})
	})
	lanes.Return()
}
