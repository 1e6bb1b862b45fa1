// Command idct writes the inverse DCTs. A vector holds one frequency of eight
// blocks, so nothing is transposed until the samples are bytes.
package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
)

type vector = reg.VecVirtual

// The constants, in the order of their table.
const (
	sqrt2 = iota
	rotation
	rotation53
	rotation17
	levelShift
)

var constants Mem

func main() {
	asm.Generate(func() {
		constants = GLOBL("idctConstants", RODATA|NOPTR)
		for i, value := range []float32{math.Sqrt2, 1.847759065, 2.613125930, 1.082392200, 128} {
			DATA(4*i, U32(math.Float32bits(value)))
		}
		for size := 1; size <= 8; size *= 2 {
			inverseDCT(size)
		}
	})
}

func broadcast(from Mem) vector {
	v := YMM()
	VBROADCASTSS(from, v)
	return v
}

func apply(instruction func(...Op), a, b vector) vector {
	v := YMM()
	instruction(b, a, v)
	return v
}

func add(a, b vector) vector { return apply(VADDPS, a, b) }
func sub(a, b vector) vector { return apply(VSUBPS, a, b) }

func constant(number int) vector { return broadcast(constants.Offset(4 * number)) }

func times(a vector, number int) vector { return apply(VMULPS, a, constant(number)) }

func transform(c []vector) []vector {
	var even, odd []vector
	switch len(c) {
	case 1:
		return c
	case 2:
		even, odd = c[:1], c[1:]
	case 4:
		o0 := add(c[1], c[3])
		even, odd = transform([]vector{c[0], c[2]}), []vector{o0, sub(times(sub(c[1], c[3]), sqrt2), o0)}
	case 8:
		sum17, diff17, sum53, diff53 := add(c[1], c[7]), sub(c[1], c[7]), add(c[5], c[3]), sub(c[5], c[3])
		rotated := times(add(diff53, diff17), rotation)
		o0 := add(sum17, sum53)
		o1 := sub(sub(rotated, times(diff53, rotation53)), o0)
		o2 := sub(times(sub(sum17, sum53), sqrt2), o1)
		o3 := sub(sub(rotated, times(diff17, rotation17)), o2)
		even, odd = transform([]vector{c[0], c[2], c[4], c[6]}), []vector{o0, o1, o2, o3}
	}
	out := make([]vector, len(c))
	for i := range even {
		out[i], out[len(c)-1-i] = add(even[i], odd[i]), sub(even[i], odd[i])
	}
	return out
}

func inverseDCT(size int) {
	// The shuffle brings together the samples of each block, up to four at a time.
	shuffle, together := GLOBL(fmt.Sprint("idctShuffle", size), RODATA|NOPTR), min(size, 4)
	var order [16]byte
	for i := range order {
		order[i] = byte(i%together*4 + i/together)
	}
	DATA(0, String(order[:]))

	TEXT(fmt.Sprintf("inverseDCT%dAVX2", size), 0, "func(samples *uint8, coefficients *int16, scales *[64]float32, stride int)")
	Pragma("noescape")
	samples, coefficients := Load(Param("samples"), GP64()), Load(Param("coefficients"), GP64())
	scales, stride := Load(Param("scales"), GP64()), Load(Param("stride"), GP64())
	left, rowBytes, rows := GP64(), GP64(), GP64()
	MOVQ(stride, left)
	IMUL3Q(U8(size), stride, rowBytes)
	LEAQ(AllocLocal(32*size*size+32).Offset(31), rows)
	ANDQ(I8(-32), rows)
	repeat := func(label string, body func(i reg.Register)) {
		i := GP64()
		XORQ(i, i)
		Label(label)
		body(i)
		ADDQ(U8(4), i)
		CMPQ(i, U8(4*size))
		JB(LabelRef(label))
	}

	Label("octet")
	line := GP64()
	MOVQ(coefficients, line)
	repeat("column", func(u reg.Register) {
		column, at := make([]vector, size), GP64()
		MOVQ(line, at)
		for v := range column {
			terms := YMM()
			VPMOVSXWD(Mem{Base: at}, terms)
			VCVTDQ2PS(terms, terms)
			column[v] = apply(VMULPS, terms, broadcast(Mem{Base: scales, Index: u, Scale: 1, Disp: 4 * v * size}))
			LEAQ(Mem{Base: at, Index: rowBytes, Scale: 2}, at)
		}
		for y, sample := range transform(column) {
			VMOVAPS(sample, Mem{Base: rows, Index: u, Scale: 8, Disp: 32 * y * size})
		}
		LEAQ(Mem{Base: line, Index: stride, Scale: 2}, line)
	})
	out, in := GP64(), GP64()
	MOVQ(samples, out)
	MOVQ(rows, in)
	repeat("row", func(reg.Register) {
		row := make([]vector, size)
		for u := range row {
			row[u] = YMM()
			VMOVAPS(Mem{Base: in, Disp: 32 * u}, row[u])
		}
		row[0] = add(row[0], constant(levelShift))
		storeRow(transform(row), shuffle, Mem{Base: out})
		ADDQ(U32(32*size), in)
		ADDQ(rowBytes, out)
	})
	ADDQ(U8(16), coefficients)
	ADDQ(U8(8*size), samples)
	SUBQ(U8(8), left)
	JNZ(LabelRef("octet"))
	VZEROUPPER()
	RET()
}

// storeRow writes one row of samples for eight blocks.
func storeRow(row []vector, shuffle, out Mem) {
	for _, sample := range row {
		VCVTPS2DQ(sample, sample)
	}
	order := YMM()
	VBROADCASTI128(shuffle, order)
	pack := func(from int) vector {
		at := func(i int) vector { return row[(from+i)%len(row)] }
		return apply(VPSHUFB, apply(VPACKUSWB, apply(VPACKSSDW, at(0), at(1)), apply(VPACKSSDW, at(2), at(3))), order)
	}
	packed, high := pack(0), XMM()
	switch len(row) {
	case 1:
		VEXTRACTI128(U8(1), packed, high)
		VMOVD(packed.AsX(), out)
		VMOVD(high, out.Offset(4))
	case 2:
		VPERMQ(U8(0b1000), packed, packed)
		VMOVDQU(packed.AsX(), out)
	case 4:
		VMOVDQU(packed, out)
	case 8:
		right := pack(4)
		for i, pairs := range []vector{apply(VPUNPCKLDQ, packed, right), apply(VPUNPCKHDQ, packed, right)} {
			VMOVDQU(pairs.AsX(), out.Offset(16*i))
			VEXTRACTI128(U8(1), pairs, out.Offset(32+16*i))
		}
	}
}
