package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	layoutRounding = 4
	layoutStep     = 69
	sliceHeader    = 24
	// ahead is how many bytes before its turn a plane is fetched.
	ahead = 1024
)

func parameter(broadcast func(...Op), name string) VecVirtual {
	return repeated(broadcast, Load(Param(name), GP32()))
}

func shareOf(roots Mem) VecVirtual {
	share := YMM()
	VPMOVZXBW(roots, share)
	VPMULLW(share, share, share)
	VPSRLW(U8(1), share, share)
	return share
}

func addTo(sum Mem, value VecVirtual) {
	VPADDSW(sum, value, value)
	VMOVDQU(value, sum)
}

// eachBlock runs body for every 32 sums. It gets their index, and the address of the first.
func eachBlock(body func(i Register, sums Mem)) Register {
	sums, count, i := Load(Param("sums").Base(), GP64()), Load(Param("sums").Len(), GP64()), GP64()
	XORQ(i, i)
	Label("block")
	body(i, Mem{Base: sums, Index: i, Scale: 2})
	ADDQ(U8(lanes), i)
	CMPQ(i, count)
	JLT(LabelRef("block"))
	Label("done")
	VZEROUPPER()
	return i
}

func addOverlaps() {
	TEXT("addOverlapsAVX2", NOSPLIT, "func(sums []int16, roots [][]uint8, share, weight int16)")
	Pragma("noescape")
	planes, count := Load(Param("roots").Base(), GP64()), Load(Param("roots").Len(), GP64())
	share, weight := parameter(VPBROADCASTW, "share"), parameter(VPBROADCASTW, "weight")
	eachBlock(func(i Register, sums Mem) {
		totals, header, left, plane := []VecVirtual{YMM(), YMM()}, GP64(), GP64(), GP64()
		for _, total := range totals {
			VPXOR(total, total, total)
		}
		MOVQ(planes, header)
		MOVQ(count, left)
		Label("plane")
		MOVQ(Mem{Base: header}, plane)
		roots := Mem{Base: plane, Index: i, Scale: 1}
		PREFETCHT0(roots.Offset(ahead))
		for half, total := range totals {
			VPADDSW(shareOf(roots.Offset(16*half)), total, total)
		}
		ADDQ(U8(sliceHeader), header)
		DECQ(left)
		JNE(LabelRef("plane"))
		for half, total := range totals {
			VPMINSW(share, total, total)
			VPMULHRSW(weight, total, total)
			addTo(sums.Offset(32*half), total)
		}
	})
	RET()
}

func addPlacedOverlaps() {
	TEXT("addPlacedOverlapsAVX2", NOSPLIT, "func(sums []int16, roots, xs, ys, spreads []uint8, share, weight int16, x, y, spread uint8)")
	Pragma("noescape")
	planes := map[string]Register{}
	for _, name := range []string{"roots", "xs", "ys", "spreads"} {
		planes[name] = Load(Param(name).Base(), GP64())
	}
	share, weight := parameter(VPBROADCASTW, "share"), parameter(VPBROADCASTW, "weight")
	x, y, spread := parameter(VPBROADCASTB, "x"), parameter(VPBROADCASTB, "y"), parameter(VPBROADCASTB, "spread")
	bend, rounding := constant(VPBROADCASTB, spreadBend), constant(VPBROADCASTB, layoutRounding)
	one, step := constant(VPBROADCASTW, 32767), constant(VPBROADCASTW, layoutStep)
	eachBlock(func(i Register, sums Mem) {
		next := func(name string) Mem {
			at := Mem{Base: planes[name], Index: i, Scale: 1}
			PREFETCHT0(at.Offset(ahead))
			return at
		}
		gap := func(name string, wanted VecVirtual) VecVirtual {
			d := YMM()
			VMOVDQU(next(name), d)
			VPSUBSB(wanted, d, d)
			VPABSB(d, d)
			return d
		}
		loss := length(gap("xs", x), gap("ys", y))
		VPADDUSB(spreadLoss(gap("spreads", spread), bend), loss, loss)
		VPSUBUSB(rounding, loss, loss)
		roots := next("roots")
		for half := range 2 {
			if half == 1 {
				VEXTRACTI128(U8(1), loss, loss.AsX())
			}
			factor, overlap := YMM(), shareOf(roots.Offset(16*half))
			VPMOVZXBW(loss.AsX(), factor)
			VPMULLW(step, factor, factor)
			VPSUBW(factor, one, factor)
			VPMINSW(share, overlap, overlap)
			VPMULHRSW(weight, overlap, overlap)
			VPMULHRSW(factor, overlap, overlap)
			addTo(sums.Offset(32*half), overlap)
		}
	})
	RET()
}

func firstAtLeast() {
	TEXT("firstAtLeastAVX2", NOSPLIT, "func(sums []int16, least int16) int")
	Pragma("noescape")
	least := parameter(VPBROADCASTW, "least")
	found := eachBlock(func(_ Register, sums Mem) {
		most, below := YMM(), GP32()
		VMOVDQU(sums, most)
		VPMAXSW(sums.Offset(32), most, most)
		VPCMPGTW(most, least, most)
		VPMOVMSKB(most, below)
		INCL(below)
		JNE(LabelRef("done"))
	})
	Store(found, ReturnIndex(0))
	RET()
}
