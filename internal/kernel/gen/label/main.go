// Command label writes the kernels that label pixels and filter labels.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
)

func main() { asm.Generate(majorities, nearestCenters) }

func apply(instruction func(...Op), a, b Op) VecVirtual {
	result := YMM()
	instruction(a, b, result)
	return result
}

func low(a, b Op) VecVirtual  { return apply(VPMINUB, a, b) }
func high(a, b Op) VecVirtual { return apply(VPMAXUB, a, b) }

func median(a, b, c Op) VecVirtual { return high(low(a, b), low(c, high(a, b))) }

// majorities tests one candidate only: a majority is also the window's median.
func majorities() {
	TEXT("majoritiesAVX2", NOSPLIT, "func(dst, above, middle, below []uint8)")
	Pragma("noescape")
	dst, last := Load(Param("dst").Base(), GP64()), Load(Param("dst").Len(), GP64())
	var rows []Register
	for _, name := range []string{"above", "middle", "below"} {
		rows = append(rows, Load(Param(name).Base(), GP64()))
	}
	minusFive, scalar, i := YMM(), GP32(), GP64()
	MOVL(U32(0xfb), scalar)
	VMOVD(scalar, minusFive.AsX())
	VPBROADCASTB(minusFive.AsX(), minusFive)
	SUBQ(U8(32), last)
	XORQ(i, i)

	Label("loop")
	at := func(row Register, column int) Mem { return Mem{Base: row, Index: i, Scale: 1, Disp: column} }
	var lows, medians, highs [3]VecVirtual
	for r, row := range rows {
		left := YMM()
		VMOVDQU(at(row, 0), left)
		smaller, larger := low(at(row, 1), left), high(at(row, 1), left)
		lows[r], highs[r] = low(at(row, 2), smaller), high(at(row, 2), larger)
		medians[r] = high(smaller, low(at(row, 2), larger))
	}
	candidate := median(high(lows[0], high(lows[1], lows[2])), median(medians[0], medians[1], medians[2]), low(highs[0], low(highs[1], highs[2])))
	minusCount := YMM()
	VPXOR(minusCount, minusCount, minusCount)
	for place := range 9 {
		equal := YMM()
		VPCMPEQB(at(rows[place/3], place%3), candidate, equal)
		VPADDB(equal, minusCount, minusCount)
	}
	tooFew := YMM()
	VPCMPGTB(minusFive, minusCount, tooFew)
	VPOR(tooFew, candidate, candidate)
	VMOVDQU(candidate, at(dst, 0))
	CMPQ(i, last)
	JEQ(LabelRef("done"))
	Comment("The last step overlaps the one before it.")
	ADDQ(U8(32), i)
	CMPQ(i, last)
	CMOVQGT(last, i)
	JMP(LabelRef("loop"))
	Label("done")
	VZEROUPPER()
	RET()
}

// nearestCenters takes 16 points a step, and keeps each one's least distance<<6 | label.
func nearestCenters() {
	TEXT("nearestCentersAVX2", NOSPLIT, "func(labels []uint8, points, centers [][4]int16)")
	Pragma("noescape")
	labels := Load(Param("labels").Base(), GP64())
	points, left := Load(Param("points").Base(), GP64()), Load(Param("points").Len(), GP64())
	centers, count := Load(Param("centers").Base(), GP64()), Load(Param("centers").Len(), GP64())
	ones, labelBits := YMM(), YMM()
	VPCMPEQD(ones, ones, ones)
	VPSRLD(U8(26), ones, labelBits)

	Label("points")
	var xy, z, best [2]VecVirtual
	for half := range 2 {
		first := YMM()
		xy[half], z[half], best[half] = YMM(), YMM(), YMM()
		VMOVDQU(Mem{Base: points, Disp: 64 * half}, first)
		VSHUFPS(U8(0x88), Mem{Base: points, Disp: 64*half + 32}, first, xy[half])
		VSHUFPS(U8(0xdd), Mem{Base: points, Disp: 64*half + 32}, first, z[half])
		VMOVDQA(ones, best[half])
	}
	label, c := YMM(), GP64()
	VPXOR(label, label, label)
	XORQ(c, c)

	Label("centers")
	centerXY, centerZ := YMM(), YMM()
	VPBROADCASTD(Mem{Base: centers, Index: c, Scale: 8}, centerXY)
	VPBROADCASTD(Mem{Base: centers, Index: c, Scale: 8, Disp: 4}, centerZ)
	for half := range 2 {
		flat, deep := apply(VPSUBW, centerXY, xy[half]), apply(VPSUBW, centerZ, z[half])
		key := apply(VPADDD, apply(VPMADDWD, flat, flat), apply(VPMADDWD, deep, deep))
		VPSLLD(U8(6), key, key)
		VPOR(label, key, key)
		VPMINUD(key, best[half], best[half])
	}
	VPSUBD(ones, label, label)
	INCQ(c)
	CMPQ(c, count)
	JLT(LabelRef("centers"))

	Comment("The low lane has points 0, 1, 4, 5 and so on, and the high lane the others.")
	VPAND(labelBits, best[0], best[0])
	VPAND(labelBits, best[1], best[1])
	packed, upper := apply(VPACKUSDW, best[1], best[0]), XMM()
	VPACKUSWB(packed, packed, packed)
	VEXTRACTI128(U8(1), packed, upper)
	VPUNPCKLWD(upper, packed.AsX(), upper)
	VMOVDQU(upper, Mem{Base: labels})
	ADDQ(U8(16), labels)
	ADDQ(U32(128), points)
	SUBQ(U8(16), left)
	JGT(LabelRef("points"))
	VZEROUPPER()
	RET()
}
