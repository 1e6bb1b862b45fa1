// Command label writes the kernels that label pixels and filter labels.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
)

func main() {
	asm.Generate(func() { vectorMedians(16) }, func() { vectorMedians(64) }, nearestCenters)
}

func apply(instruction func(...Op), a, b Op) VecVirtual {
	result := YMM()
	instruction(a, b, result)
	return result
}

func low(a, b Op) VecVirtual  { return apply(VPMINUB, a, b) }
func high(a, b Op) VecVirtual { return apply(VPMAXUB, a, b) }

func median(a, b, c Op) VecVirtual { return high(low(a, b), low(c, high(a, b))) }

// vectorMedians first settles, 32 at a time, the windows in which one label has a
// majority. Such a label is also the median of the nine as numbers.
func vectorMedians(labels int) {
	TEXT(fmt.Sprintf("vectorMediansOf%dAVX2", labels), NOSPLIT, "func(dst, above, middle, below []uint8, distances *uint16)")
	Pragma("noescape")
	distances := Load(Param("distances"), GP64())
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
	VMOVDQU(candidate, at(dst, 0))

	open, x := GP32(), GP64()
	VPMOVMSKB(tooFew, open)
	Label("open")
	TZCNTL(open, x.As32())
	JCS(LabelRef("next"))
	ADDQ(i, x)
	var window []Mem
	for place := range 9 {
		window = append(window, Mem{Base: rows[place/3], Index: x, Scale: 1, Disp: place % 3})
	}
	MOVB(windowMedian(window, distances, labels).As8(), Mem{Base: dst, Index: x, Scale: 1})
	BLSRL(open, open)
	JMP(LabelRef("open"))

	Label("next")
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

// windowMedian adds up the rows of the table for the window's labels, and picks among those labels' sums.
func windowMedian(window []Mem, distances Register, labels int) GPVirtual {
	const center, rowShift = 4, 7
	sums, label := make([]VecVirtual, labels/16), GP64()
	for place, at := range window {
		MOVBQZX(at, label)
		SHLQ(U8(rowShift), label)
		for v := range sums {
			if row := (Mem{Base: distances, Index: label, Scale: 1, Disp: 32 * v}); place == 0 {
				sums[v] = YMM()
				VMOVDQU(row, sums[v])
			} else {
				VPADDW(row, sums[v], sums[v])
			}
		}
	}
	stored, around := AllocLocal(2*labels), AllocLocal(8)
	for v, sum := range sums {
		VMOVDQU(sum, stored.Offset(32*v))
	}
	others, lane := XMM(), 0
	VPXOR(others, others, others)
	for place, at := range window {
		if place != center {
			MOVBQZX(at, label)
			MOVB(label.As8(), around.Offset(lane))
			VPINSRW(U8(lane), stored.Idx(label, 2), others, others)
			lane++
		}
	}
	least, best := GP64(), GP64()
	VPHMINPOSUW(others, others)
	VMOVD(others, least.As32())
	RORXL(U8(16), least.As32(), best.As32())
	ANDL(U8(7), best.As32())
	MOVBQZX(around.Idx(best, 1), best)
	MOVBQZX(window[center], label)
	CMPW(stored.Idx(label, 2), least.As16())
	CMOVQLS(label, best)
	return best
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
