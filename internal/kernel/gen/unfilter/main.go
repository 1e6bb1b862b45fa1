// Command unfilter writes the kernels that undo PNG's filters.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
)

func main() { asm.Generate(up, sub, average, paeth) }

// loop writes a function that runs body at every step below n. The registers
// left and corner start as zeros, and are the body's to carry over.
func loop(name string, body func(row, residuals, above Mem, left, corner reg.VecVirtual)) {
	TEXT(name, NOSPLIT, "func(row, residuals, above *uint8, n, step int)")
	Pragma("noescape")
	i, left, corner := GP64(), XMM(), XMM()
	at := func(param string) Mem { return Mem{Base: Load(Param(param), GP64()), Index: i, Scale: 1} }
	row, residuals, above := at("row"), at("residuals"), at("above")
	n, step := Load(Param("n"), GP64()), Load(Param("step"), GP64())
	XORQ(i, i)
	VPXOR(left, left, left)
	VPXOR(corner, corner, corner)
	Label("next")
	body(row, residuals, above, left, corner)
	ADDQ(step, i)
	CMPQ(i, n)
	JB(LabelRef("next"))
	VZEROUPPER()
	RET()
}

// widen loads a pixel, and what follows it, as 16-bit lanes.
func widen(from Mem) reg.VecVirtual {
	lanes := XMM()
	VPMOVZXBW(from, lanes)
	return lanes
}

// restore adds the residuals to the prediction in left. The next pixel overwrites the spare lanes.
func restore(row, residuals Mem, left reg.VecVirtual) {
	packed := XMM()
	VPADDB(widen(residuals), left, left)
	VPACKUSWB(left, left, packed)
	VMOVQ(packed, row)
}

func up() {
	loop("unfilterUpAVX2", func(row, residuals, above Mem, _, _ reg.VecVirtual) {
		sum := YMM()
		VMOVDQU(residuals, sum)
		VPADDB(above, sum, sum)
		VMOVDQU(sum, row)
	})
}

func sub() {
	loop("unfilterSubAVX2", func(row, residuals, _ Mem, left, _ reg.VecVirtual) { restore(row, residuals, left) })
}

func average() {
	loop("unfilterAverageAVX2", func(row, residuals, above Mem, left, _ reg.VecVirtual) {
		VPADDW(widen(above), left, left)
		VPSRLW(Imm(1), left, left)
		restore(row, residuals, left)
	})
}

func paeth() {
	loop("unfilterPaethAVX2", func(row, residuals, aboveAt Mem, left, corner reg.VecVirtual) {
		above, threshold, low, high, over := widen(aboveAt), XMM(), XMM(), XMM(), XMM()
		VPADDW(corner, corner, threshold)
		VPADDW(corner, threshold, threshold)
		VPSUBW(above, threshold, threshold)
		VPSUBW(left, threshold, threshold)
		VPMINSW(left, above, low)
		VPMAXSW(left, above, high)
		VPCMPGTW(threshold, high, over)
		VPBLENDVB(over, corner, low, left)
		VPCMPGTW(low, threshold, over)
		VPBLENDVB(over, left, high, left)
		VMOVDQA(above, corner)
		restore(row, residuals, left)
	})
}
