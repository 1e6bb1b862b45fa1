package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func bestMatches() {
	TEXT("bestMatchesAVX2", NOSPLIT, "func(forward [][8]float32, query [][7][8]float32, entries [][7]float32) float32")
	Pragma("noescape")
	entries, left := Load(Param("entries").Base(), GP64()), Load(Param("entries").Len(), GP64())
	one, backward := constant(VPBROADCASTD, math.Float32bits(1)), XMM()
	VXORPS(backward, backward, backward)

	Label("entry")
	var entry [features]VecVirtual
	for f := range entry {
		entry[f] = YMM()
		VBROADCASTSS(Mem{Base: entries, Disp: 4 * f}, entry[f])
	}
	forward, best := Load(Param("forward").Base(), GP64()), YMM()
	query, groups := Load(Param("query").Base(), GP64()), Load(Param("query").Len(), GP64())
	VXORPS(best, best, best)

	Label("group")
	wanted := func(f int) Mem { return Mem{Base: query, Disp: 32 * f} }
	nearness := func(axes ...int) VecVirtual {
		sum, d := YMM(), YMM()
		VXORPS(sum, sum, sum)
		for _, f := range axes {
			VSUBPS(wanted(f), entry[f], d)
			VFMADD231PS(d, d, sum)
		}
		VSQRTPS(sum, sum)
		VSUBPS(sum, one, sum)
		return sum
	}
	match := nearness(placeX, placeY)
	for _, f := range []int{shareSize, spreadSize} {
		smaller, larger := YMM(), YMM()
		VMINPS(wanted(f), entry[f], smaller)
		VMAXPS(wanted(f), entry[f], larger)
		VDIVPS(larger, smaller, smaller)
		VADDPS(smaller, match, match)
	}
	VMULPS(nearness(colorX, colorY, colorZ), match, match)
	VMAXPS(match, best, best)
	VMAXPS(Mem{Base: forward}, match, match)
	VMOVUPS(match, Mem{Base: forward})
	ADDQ(U8(32), forward)
	ADDQ(U32(32*features), query)
	DECQ(groups)
	JNE(LabelRef("group"))

	other := XMM()
	VEXTRACTF128(U8(1), best, other)
	for _, swap := range []U8{0x4e, 0xb1} {
		VMAXPS(other, best.AsX(), best.AsX())
		VPERMILPS(swap, best.AsX(), other)
	}
	VMAXPS(other, best.AsX(), other)
	VADDSS(other, backward, backward)
	ADDQ(U8(4*features), entries)
	DECQ(left)
	JNE(LabelRef("entry"))
	VZEROUPPER()
	Store(backward, ReturnIndex(0))
	RET()
}
