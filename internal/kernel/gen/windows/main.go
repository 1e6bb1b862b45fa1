// Command windows writes the dot products of one vector with many.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
	"github.com/huedex/huedex/internal/kernel/gen/lanes"
)

func main() { asm.Generate(dotWindows) }

func dotWindows() {
	TEXT("dotWindowsAVX2", NOSPLIT, "func(products []int32, values []int16, starts []uint32, vector []int16)")
	Pragma("noescape")
	products, values, starts, vector := lanes.Base("products"), lanes.Base("values"), lanes.Base("starts"), lanes.Base("vector")
	length := lanes.Len("vector")
	word := func(base, i reg.Register) Mem { return Mem{Base: base, Index: i, Scale: 2} }
	lanes.Loop("window", lanes.Len("starts"), 1, func(i reg.Register) {
		window, sum, other := GP64(), YMM(), XMM()
		MOVL(lanes.At(starts, i), window.As32())
		LEAQ(word(values, window), window)
		VPXOR(sum, sum, sum)
		lanes.Loop("step", length, 16, func(j reg.Register) {
			VPADDD(lanes.Binary(VPMADDWD, lanes.Load(word(vector, j)), word(window, j)), sum, sum)
		})
		VEXTRACTI128(Imm(1), sum, other)
		for _, shuffle := range []uint64{0x4e, 0xb1} {
			VPADDD(other, sum.AsX(), sum.AsX())
			VPSHUFD(Imm(shuffle), sum.AsX(), other)
		}
		VPADDD(other, sum.AsX(), sum.AsX())
		VMOVD(sum.AsX(), lanes.At(products, i))
	})
	lanes.Return()
}
