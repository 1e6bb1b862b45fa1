// Command signature writes the kernels that compare color signatures and spatial histograms.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
)

// These repeat the constants of package kernel.
const (
	colorX = iota
	colorY
	colorZ
	shareSize
	placeX
	placeY
	spreadSize
	features

	lanes      = 32
	shareBend  = 17
	shareLimit = 73
	spreadBend = 34
)

func main() {
	asm.Generate(leastLosses, lossesWithin, bestMatches, addOverlaps, addPlacedOverlaps, firstAtLeast)
}

// repeated fills a vector with the low byte or word of a register.
func repeated(broadcast func(...Op), value Register) VecVirtual {
	vector := YMM()
	VMOVD(value, vector.AsX())
	broadcast(vector.AsX(), vector)
	return vector
}

func constant(broadcast func(...Op), value uint32) VecVirtual {
	scalar := GP32()
	MOVL(U32(value), scalar)
	return repeated(broadcast, scalar)
}

func length(a, b VecVirtual) VecVirtual {
	sum := YMM()
	VPADDUSB(a, b, sum)
	VPMAXUB(a, b, a)
	VPAVGB(sum, a, a)
	return a
}

func spreadLoss(gap, bend VecVirtual) VecVirtual {
	bent := YMM()
	VPMINUB(bend, gap, bent)
	VPADDB(bent, gap, gap)
	return gap
}

func leastLosses() {
	TEXT("leastLossesAVX2", NOSPLIT, "func(forward, backward [][32]uint8, query, block []byte, neutral uint8)")
	Pragma("noescape")
	forward, end := Load(Param("forward").Base(), GP64()), Load(Param("forward").Len(), GP64())
	backward, left := Load(Param("backward").Base(), GP64()), Load(Param("backward").Len(), GP64())
	query, block := Load(Param("query").Base(), GP64()), Load(Param("block").Base(), GP64())
	neutral := Load(Param("neutral"), GP32())
	SHLQ(U8(5), end)
	ADDQ(forward, end)
	bend, limit, otherBend := constant(VPBROADCASTB, shareBend), constant(VPBROADCASTB, shareLimit), constant(VPBROADCASTB, spreadBend)

	ones, out := YMM(), GP64()
	VPCMPEQB(bend, bend, ones)
	MOVQ(forward, out)
	Label("clear")
	VMOVDQU(ones, Mem{Base: out})
	ADDQ(U8(lanes), out)
	CMPQ(out, end)
	JNE(LabelRef("clear"))

	Label("block")
	var entry [features]VecVirtual
	for f := range entry {
		entry[f] = YMM()
		VMOVDQU(Mem{Base: block, Disp: f * lanes}, entry[f])
	}
	least, wanted := constant(VPBROADCASTB, 0x80), GP64()
	VPCMPGTB(least, entry[colorZ], least)
	VPOR(repeated(VPBROADCASTB, neutral), least, least)
	MOVQ(query, wanted)
	MOVQ(forward, out)

	Label("query")
	gap := func(f int) VecVirtual {
		d := YMM()
		VPSUBSB(Mem{Base: wanted, Disp: f * lanes}, entry[f], d)
		VPABSB(d, d)
		return d
	}
	color := length(length(gap(colorX), gap(colorY)), gap(colorZ))
	loss := length(gap(placeX), gap(placeY))
	VPAVGB(spreadLoss(gap(spreadSize), otherBend), loss, loss)
	share, bent := gap(shareSize), YMM()
	VPMINUB(bend, share, bent)
	VPMINUB(limit, share, share)
	VPADDB(bent, share, share)
	VPADDUSB(share, loss, loss)
	VPADDUSB(color, loss, loss)
	VPMINUB(loss, least, least)
	VPMINUB(Mem{Base: out}, loss, loss)
	VMOVDQU(loss, Mem{Base: out})
	ADDQ(U32(features*lanes), wanted)
	ADDQ(U8(lanes), out)
	CMPQ(out, end)
	JNE(LabelRef("query"))

	VMOVDQU(least, Mem{Base: backward})
	for line := range 4 {
		PREFETCHT0(Mem{Base: block, Disp: 8*features*lanes + 64*line})
	}
	ADDQ(U8(lanes), backward)
	ADDQ(U32(features*lanes), block)
	DECQ(left)
	JNE(LabelRef("block"))
	VZEROUPPER()
	RET()
}

func lossesWithin() {
	TEXT("lossesWithinAVX2", NOSPLIT, "func(losses [][32]uint8, weights []int16, limit int16) uint32")
	Pragma("noescape")
	losses, left := Load(Param("losses").Base(), GP64()), Load(Param("losses").Len(), GP64())
	weights := Load(Param("weights").Base(), GP64())
	one, slope := constant(VPBROADCASTW, 32767), constant(VPBROADCASTW, 24)
	sums := []VecVirtual{YMM(), YMM()}
	for _, sum := range sums {
		VPXOR(sum, sum, sum)
	}

	Label("loop")
	weight := YMM()
	VPBROADCASTW(Mem{Base: weights}, weight)
	for half, sum := range sums {
		t, factor := YMM(), YMM()
		VPMOVZXBW(Mem{Base: losses, Disp: 16 * half}, t)
		VPMULLW(slope, t, factor)
		VPSUBW(factor, one, factor)
		VPSLLW(U8(7), t, t)
		VPMULHRSW(factor, t, t)
		VPMULHRSW(weight, t, t)
		VPADDW(t, sum, sum)
	}
	ADDQ(U8(lanes), losses)
	ADDQ(U8(2), weights)
	DECQ(left)
	JNE(LabelRef("loop"))

	limit, mask := repeated(VPBROADCASTW, Load(Param("limit"), GP32())), GP32()
	for _, sum := range sums {
		VPCMPGTW(limit, sum, sum)
	}
	VPACKSSWB(sums[1], sums[0], sums[0])
	VPERMQ(U8(0xd8), sums[0], sums[0])
	VPMOVMSKB(sums[0], mask)
	NOTL(mask)
	Store(mask, ReturnIndex(0))
	VZEROUPPER()
	RET()
}
