// Command vp8 writes the kernels that read and reconstruct a VP8 macroblock.
package main

import (
	"encoding/binary"
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
)

func main() { asm.Generate(transform, block(16, YMM), block(8, XMM), subblocks, readBlocks) }

type vector = reg.VecVirtual

// rowSize is the bytes in a row of a strip.
const rowSize = 32

// apply runs an instruction into a new register.
func apply(fresh func() vector, instruction func(...Op), operands ...Op) vector {
	result := fresh()
	instruction(append(operands, result)...)
	return result
}

func words(fresh func() vector, value uint16) vector {
	scalar, lanes := GP32(), fresh()
	MOVL(U32(value), scalar)
	VMOVD(scalar, lanes.AsX())
	VPBROADCASTW(lanes.AsX(), lanes)
	return lanes
}

// repeat runs body count times.
func repeat(label string, count Op, body func()) {
	left := GP64()
	MOVQ(count, left)
	Label(label)
	body()
	DECQ(left)
	JNZ(LabelRef(label))
}

func transform() {
	TEXT("vp8TransformAVX2", NOSPLIT, "func(residuals, coefficients *int16, strips int)")
	Pragma("noescape")
	out, in := Mem{Base: Load(Param("residuals"), GP64())}, Mem{Base: Load(Param("coefficients"), GP64())}
	// The factors are less 1<<16, to fit a lane.
	cos, sin, rounding, zero := words(YMM, 85627-1<<16), words(YMM, 35468), words(YMM, 4), words(YMM, 0)
	add := func(a, b vector) vector { return apply(YMM, VPADDW, b, a) }
	sub := func(a, b vector) vector { return apply(YMM, VPSUBW, b, a) }
	times := func(a, factor vector) vector { return add(a, apply(YMM, VPMULHW, factor, a)) }
	butterfly := func(r [4]vector) [4]vector {
		a, c := add(r[0], r[2]), sub(r[0], r[2])
		b, d := add(times(r[1], cos), times(r[3], sin)), sub(times(r[1], sin), times(r[3], cos))
		return [4]vector{add(a, b), add(c, d), sub(c, d), sub(a, b)}
	}
	repeat("strip", Load(Param("strips"), GP64()), func() {
		var rows [4]vector
		for y := range rows {
			rows[y] = YMM()
			VMOVDQU(in.Offset(y*rowSize), rows[y])
			VMOVDQU(zero, in.Offset(y*rowSize))
		}
		rows = transpose(butterfly(rows))
		rows[0] = add(rows[0], rounding)
		for y, row := range transpose(butterfly(rows)) {
			VMOVDQU(apply(YMM, VPSRAW, U8(3), row), out.Offset(y*rowSize))
		}
		ADDQ(U32(4*rowSize), in.Base)
		ADDQ(U32(4*rowSize), out.Base)
	})
	VZEROUPPER()
	RET()
}

// transpose turns each of the four blocks in a strip.
func transpose(r [4]vector) [4]vector {
	zip := func(low, high func(...Op), a, b vector) (vector, vector) {
		return apply(YMM, low, b, a), apply(YMM, high, b, a)
	}
	leftTop, rightTop := zip(VPUNPCKLWD, VPUNPCKHWD, r[0], r[1])
	leftBottom, rightBottom := zip(VPUNPCKLWD, VPUNPCKHWD, r[2], r[3])
	left01, left23 := zip(VPUNPCKLDQ, VPUNPCKHDQ, leftTop, leftBottom)
	right01, right23 := zip(VPUNPCKLDQ, VPUNPCKHDQ, rightTop, rightBottom)
	r[0], r[1] = zip(VPUNPCKLQDQ, VPUNPCKHQDQ, left01, right01)
	r[2], r[3] = zip(VPUNPCKLQDQ, VPUNPCKHQDQ, left23, right23)
	return r
}

func block(size int, fresh func() vector) func() {
	return func() {
		TEXT(fmt.Sprintf("vp8Block%dAVX2", size), NOSPLIT, "func(block *uint8, stride int, offset, above, left int16, residuals *int16)")
		Pragma("noescape")
		row, stride := Mem{Base: Load(Param("block"), GP64())}, Load(Param("stride"), GP64())
		residuals := Mem{Base: Load(Param("residuals"), GP64())}
		param := func(name string) vector {
			lanes := fresh()
			VMOVD(Load(Param(name), GP32()), lanes.AsX())
			VPBROADCASTW(lanes.AsX(), lanes)
			return lanes
		}
		SUBQ(stride, row.Base)
		base, leftMask, zero, full := apply(fresh, VPMOVZXBW, row), param("left"), words(fresh, 0), words(fresh, 255)
		VPAND(param("above"), base, base)
		VPADDW(param("offset"), base, base)
		repeat("row", U32(size), func() {
			ADDQ(stride, row.Base)
			samples := apply(fresh, VPBROADCASTB, row.Offset(-1))
			VPAND(leftMask, samples, samples)
			VPADDW(base, samples, samples)
			VPMAXSW(zero, samples, samples)
			VPMINSW(full, samples, samples)
			VPADDW(residuals, samples, samples)
			if high := XMM(); size == 16 {
				VEXTRACTI128(U8(1), samples, high)
				VMOVDQU(apply(XMM, VPACKUSWB, high, samples.AsX()), row)
			} else {
				VMOVQ(apply(XMM, VPACKUSWB, samples, samples), row)
			}
			ADDQ(U8(rowSize), residuals.Base)
		})
		VZEROUPPER()
		RET()
	}
}

// fixed adapts an instruction that has no masked form.
func fixed(instruction func(a, b, result Op)) func(...Op) {
	return func(operands ...Op) { instruction(operands[0], operands[1], operands[2]) }
}

// shuffle declares the control of a VPSHUFB. Lanes past the given ones, and those of none, become zero.
func shuffle(name string, lanes ...uint8) Mem {
	for len(lanes) < 16 {
		lanes = append(lanes, none)
	}
	control := GLOBL("vp8"+name, RODATA|NOPTR)
	DATA(0, U64(binary.LittleEndian.Uint64(lanes)))
	DATA(8, U64(binary.LittleEndian.Uint64(lanes[8:])))
	return control
}

const none = 0x80

// subblocks computes every kind of prediction and then picks, since no processor could foresee the modes.
func subblocks() {
	fromPrevious := shuffle("FromPrevious", 15, 15, 11, 7, 3)
	fromAbove := shuffle("FromAbove", none, none, none, none, none, 0, 1, 2, 3, 4, 5, 6, 7, 8, 8)
	neighbors := shuffle("Neighbors", 1, 2, 3, 4, 6, 7, 8, 9)
	lefts := shuffle("Lefts", 4, 4, 4, 4, 3, 3, 3, 3, 2, 2, 2, 2, 1, 1, 1, 1)
	aboves := shuffle("Aboves", 6, 7, 8, 9, 6, 7, 8, 9, 6, 7, 8, 9, 6, 7, 8, 9)
	TEXT("vp8SubblocksAVX2", NOSPLIT, "func(block *uint8, stride int, modes, picks *uint8, residuals *int16)")
	Pragma("noescape")
	above, stride := Load(Param("block"), GP64()), Load(Param("stride"), GP64())
	modes, table := Load(Param("modes"), GP64()), Load(Param("picks"), GP64())
	residuals, thrice := Mem{Base: Load(Param("residuals"), GP64())}, GP64()
	SUBQ(stride, above)
	LEAQ(Mem{Base: stride, Index: stride, Scale: 2}, thrice)
	rows := [4]Mem{{Base: above, Index: stride, Scale: 1}, {Base: above, Index: stride, Scale: 2}, {Base: above, Index: thrice, Scale: 1}, {Base: above, Index: stride, Scale: 4}}
	zero, ones, corners, eighth := words(XMM, 0), words(XMM, 0x0101), words(XMM, 0x0505), words(XMM, 1<<12)
	x := func(instruction func(...Op), operands ...Op) vector { return apply(XMM, instruction, operands...) }
	repeat("strip", U32(4), func() {
		previous := words(XMM, 0)
		for y, row := range rows {
			VPINSRB(U8(4*y+3), row.Offset(-1), previous, previous)
		}
		repeat("block", U32(4), func() {
			mode, picks, top := GP64(), XMM(), XMM()
			MOVBQZX(Mem{Base: modes}, mode)
			SHLB(U8(4), mode.As8())
			VMOVDQU(Mem{Base: table, Index: mode, Scale: 1}, picks)
			VMOVDQU(Mem{Base: above, Disp: -1}, top)
			edge := x(fixed(VPOR), x(VPSHUFB, fromAbove, top), x(VPSHUFB, fromPrevious, previous))
			next, third := x(fixed(VPSRLDQ), U8(1), edge), x(fixed(VPSRLDQ), U8(2), edge)
			// VPAVGB rounds up, which the outer pair must not.
			outer := x(VPSUBB, x(fixed(VPAND), ones, x(fixed(VPXOR), edge, third)), x(VPAVGB, edge, third))
			predicted := x(VPSHUFB, picks, x(VPAVGB, outer, next))
			choose := func(bit int, kind vector) { VPBLENDVB(x(VPSLLW, U8(7-bit), picks), kind, predicted, predicted) }
			choose(4, x(VPSHUFB, picks, x(VPAVGB, edge, next)))
			up, corner := x(VPSHUFB, aboves, edge), x(VPSHUFB, corners, edge)
			choose(6, x(VPSUBUSB, x(VPSUBUSB, up, corner), x(VPADDUSB, x(VPSUBUSB, corner, up), x(VPSHUFB, lefts, edge))))
			choose(5, x(VPBROADCASTB, x(VPMULHRSW, eighth, x(fixed(VPSADBW), zero, x(VPSHUFB, neighbors, edge)))))
			half := func(widen func(...Op), y int) vector {
				pair := XMM()
				VMOVQ(residuals.Offset(y*rowSize), pair)
				VMOVHPS(residuals.Offset((y+1)*rowSize), pair, pair)
				return x(VPADDW, pair, x(widen, zero, predicted))
			}
			VPACKUSWB(half(VPUNPCKHBW, 2), half(VPUNPCKLBW, 0), previous)
			for y, row := range rows {
				VPEXTRD(U8(y), previous, row)
			}
			INCQ(modes)
			ADDQ(U8(4), above)
			ADDQ(U8(8), residuals.Base)
		})
		LEAQ(rows[3].Offset(-16), above)
		ADDQ(U8(3*rowSize), residuals.Base)
	})
	RET()
}
