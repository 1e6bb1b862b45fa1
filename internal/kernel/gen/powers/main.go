// Command powers writes the sums that color moments are made of.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
	"github.com/huedex/huedex/internal/kernel/gen/lanes"
)

func main() { asm.Generate(sumPowers) }

// sumPowers works in float64, since a cube root magnifies small errors in the third moment.
func sumPowers() {
	TEXT("sumPowersAVX2", NOSPLIT, "func(sums *[4][3][4]float64, x, y, z []float32, origins *[3][4]float64)")
	Pragma("noescape")
	planes, origins := []reg.Register{lanes.Base("x"), lanes.Base("y"), lanes.Base("z")}, Load(Param("origins"), GP64())
	var sums [12]lanes.V
	for i := range sums {
		sums[i] = YMM()
		VXORPD(sums[i], sums[i], sums[i])
	}
	first, second, third, cross := sums[0:], sums[3:], sums[6:], sums[9:]
	lanes.Loop("points", lanes.Len("x"), 4, func(i reg.Register) {
		var values [3]lanes.V
		for c, plane := range planes {
			values[c] = lanes.Binary(VSUBPD, lanes.Unary(VCVTPS2PD, lanes.At(plane, i)), Mem{Base: origins, Disp: 32 * c})
		}
		for c, value := range values {
			square := lanes.Binary(VMULPD, value, value)
			VADDPD(value, first[c], first[c])
			VADDPD(square, second[c], second[c])
			VFMADD231PD(value, square, third[c])
			VFMADD231PD(value, values[(c+1)%3], cross[c])
		}
	})
	out := Load(Param("sums"), GP64())
	for i, sum := range sums {
		VMOVUPD(sum, Mem{Base: out, Disp: 32 * i})
	}
	lanes.Return()
}
