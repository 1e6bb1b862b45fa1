// Command area writes the kernels of area averaging.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
)

func main() { asm.Generate(addSamples, addPremultiplied, filterRow, mixSamples) }

func begin(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

func load(name string) reg.Register { return Load(Param(name), GP64()) }

// eachOctet runs body for i = 0, 8, ... below the parameter n, then returns.
func eachOctet(body func(i reg.Register)) {
	n, i := load("n"), GP64()
	XORQ(i, i)
	Label("octet")
	body(i)
	ADDQ(Imm(8), i)
	CMPQ(i, n)
	JB(LabelRef("octet"))
	VZEROUPPER()
	RET()
}

// addRow adds 8 samples at a time to their sums, once weigh has scaled them.
func addRow(weigh func(samples, weight reg.VecVirtual)) {
	sums, row, weight := load("sums"), load("row"), YMM()
	VBROADCASTSS(Load(Param("weight"), XMM()), weight)
	eachOctet(func(i reg.Register) {
		samples, sum := YMM(), Mem{Base: sums, Index: i, Scale: 4}
		VPMOVZXBD(Mem{Base: row, Index: i, Scale: 1}, samples)
		VCVTDQ2PS(samples, samples)
		weigh(samples, weight)
		VADDPS(sum, samples, samples)
		VMOVUPS(samples, sum)
	})
}

func addSamples() {
	begin("addSamplesAVX2", "func(sums *float32, row *uint8, n int, weight float32)")
	addRow(func(samples, weight reg.VecVirtual) { VMULPS(weight, samples, samples) })
}

func addPremultiplied() {
	full := ConstData("fullAlpha", F32(255))
	begin("addPremultipliedAVX2", "func(sums *float32, row *uint8, n int, weight float32)")
	opaque := YMM()
	VBROADCASTSS(full, opaque)
	addRow(func(samples, weight reg.VecVirtual) {
		share := YMM()
		VPERMILPS(Imm(0xff), samples, share)
		VMULPS(weight, share, share)
		VBLENDPS(Imm(0x88), opaque, samples, samples)
		VMULPS(share, samples, samples)
	})
}

func filterRow() {
	begin("filterRowAVX2", "func(dst, src *float32, starts *int32, weights *float32, n, quads int)")
	dst, starts, weights := load("dst"), load("starts"), load("weights")
	eachOctet(func(i reg.Register) {
		src, quads := load("src"), load("quads")
		var sums [4]reg.VecVirtual
		for j := range sums {
			sums[j] = YMM()
			VXORPS(sums[j], sums[j], sums[j])
		}
		Label("quad")
		for j, sum := range sums {
			low, high, taps := GP64(), GP64(), YMM()
			MOVL(Mem{Base: starts, Index: i, Scale: 4, Disp: 4 * j}, low.As32())
			MOVL(Mem{Base: starts, Index: i, Scale: 4, Disp: 4*j + 16}, high.As32())
			VMOVUPS(Mem{Base: src, Index: low, Scale: 4}, taps.AsX())
			VINSERTF128(Imm(1), Mem{Base: src, Index: high, Scale: 4}, taps, taps)
			VMULPS(Mem{Base: weights, Disp: 32 * j}, taps, taps)
			VADDPS(taps, sum, sum)
		}
		ADDQ(Imm(16), src)
		ADDQ(U32(128), weights)
		DECQ(quads)
		JNZ(LabelRef("quad"))
		VHADDPS(sums[1], sums[0], sums[0])
		VHADDPS(sums[3], sums[2], sums[2])
		VHADDPS(sums[2], sums[0], sums[0])
		VMOVUPS(sums[0], Mem{Base: dst, Index: i, Scale: 4})
	})
}

func mixSamples() {
	begin("mixSamplesAVX2", "func(dst *uint8, a, b, c *float32, n int, mix *[4]float32)")
	dst, rows, factors := load("dst"), []reg.Register{load("a"), load("b"), load("c")}, load("mix")
	var mix [4]reg.VecVirtual
	for j := range mix {
		mix[j] = YMM()
		VBROADCASTSS(Mem{Base: factors, Disp: 4 * j}, mix[j])
	}
	eachOctet(func(i reg.Register) {
		sum, term, high := YMM(), YMM(), XMM()
		VMULPS(Mem{Base: rows[0], Index: i, Scale: 4}, mix[0], sum)
		for j := 1; j < 3; j++ {
			VMULPS(Mem{Base: rows[j], Index: i, Scale: 4}, mix[j], term)
			VADDPS(term, sum, sum)
		}
		VADDPS(mix[3], sum, sum)
		VCVTPS2DQ(sum, sum)
		VEXTRACTI128(Imm(1), sum, high)
		VPACKSSDW(high, sum.AsX(), high)
		VPACKUSWB(high, high, high)
		VMOVQ(high, Mem{Base: dst, Index: i, Scale: 1})
	})
}
