// Command cells writes the placing of values in cells.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
	"github.com/huedex/huedex/internal/kernel/gen/lanes"
)

func main() { asm.Generate(packCells) }

func packCells() {
	TEXT("packCellsAVX2", NOSPLIT, "func(codes []byte, groups *[2][16]uint16)")
	Pragma("noescape")
	codes, group := lanes.Base("codes"), Load(Param("groups"), GP64())
	lanes.Loop("group", lanes.Len("codes"), 16, func(i reg.Register) {
		var values, cells [2]lanes.V
		for half := range values {
			values[half], cells[half] = lanes.Load(Mem{Base: group, Disp: 32 * half}), YMM()
			VPXOR(cells[half], cells[half], cells[half])
		}
		end := GP64()
		MOVQ(U32(15*64), end)
		lanes.Loop("start", end, 64, func(offset reg.Register) {
			for half, value := range values {
				larger := lanes.Binary(VPMAXUW, value, Mem{Base: group, Index: offset, Scale: 1, Disp: 64 + 32*half})
				VPSUBW(lanes.Binary(VPCMPEQW, larger, value), cells[half], cells[half])
			}
		})
		VPSLLW(Imm(4), cells[1], cells[1])
		both, upper := lanes.Binary(VPADDW, cells[0], cells[1]), XMM()
		VEXTRACTI128(Imm(1), both, upper)
		VPACKUSWB(upper, both.AsX(), upper)
		VMOVDQU(upper, Mem{Base: codes, Index: i, Scale: 1})
		ADDQ(U32(16*64), group)
	})
	lanes.Return()
}
