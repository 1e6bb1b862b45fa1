package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These are the bytes from one position or context to the next in VP8TokenOdds.
const positionSize, contextSize = 64, 16

// bools follows vp8Window and VP8Bools.
type bools struct {
	value, span, read reg.GPVirtual
	// aside holds code that is written after the function's return, out of the way.
	aside []func()
}

func argument(name string) Mem {
	basic, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

func load(name string) reg.GPVirtual { return Load(Param(name), GP64()).(reg.GPVirtual) }

func (b *bools) fill() {
	extend, filled := fmt.Sprint("extend", len(b.aside)), fmt.Sprint("filled", len(b.aside))
	TESTL(b.value.As32(), b.value.As32())
	JZ(LabelRef(extend))
	Label(filled)
	b.aside = append(b.aside, func() {
		Label(extend)
		word, shift := load("last"), GP64()
		CMPQ(b.read, word)
		CMOVQLT(b.read, word)
		ADDQ(argument("data"), word)
		MOVL(Mem{Base: word}, word.As32())
		BSWAPL(word.As32())
		LEAQ(Mem{Base: word, Index: word, Scale: 1, Disp: 1}, word)
		TZCNTQ(b.value, shift)
		SUBQ(U8(32), shift)
		SHLXQ(shift, word, word)
		BLSRQ(b.value, b.value)
		ORQ(word, b.value)
		ADDQ(U8(4), b.read)
		JMP(LabelRef(filled))
	})
}

// split normalizes the window and splits it, at even odds if there are none. It returns the split, and that times 1<<56.
func (b *bools) split(odds Op) (split, high reg.GPVirtual) {
	shift, split, high := GP64(), GP64(), GP64()
	LZCNTQ(b.span, shift)
	ADDL(U8(8), shift.As32())
	if odds == nil {
		SHLXQ(shift, b.span, b.span)
		LEAL(Mem{Base: b.span, Disp: 1}, split.As32())
		SHRL(U8(1), split.As32())
	} else {
		MOVBLZX(odds, split.As32())
		MOVL(U32(256), high.As32())
		SUBL(split.As32(), high.As32())
		IMULL(b.span.As32(), split.As32())
		SHLXQ(shift, split, split)
		ADDL(high.As32(), split.As32())
		SHRL(U8(8), split.As32())
		SHLXQ(shift, b.span, b.span)
	}
	SHLXQ(shift, b.value, b.value)
	RORXQ(U8(8), split, high)
	return split, high
}

// decide goes on if the bool is set. If it is clear, it runs otherwise, which must jump.
func (b *bools) decide(odds Mem, otherwise func()) {
	split, high := b.split(odds)
	cleared := fmt.Sprint("clear", len(b.aside))
	CMPQ(b.value, high)
	JB(LabelRef(cleared))
	SUBQ(high, b.value)
	SUBL(split.As32(), b.span.As32())
	b.aside = append(b.aside, func() {
		Label(cleared)
		MOVL(split.As32(), b.span.As32())
		otherwise()
	})
}

// carry decides without a branch, and sets the carry flag if the bool is clear.
func (b *bools) carry(odds Op) {
	split, high := b.split(odds)
	less := GP64()
	SUBL(split.As32(), b.span.As32())
	MOVQ(b.value, less)
	SUBQ(high, less)
	CMOVQCS(split, b.span)
	CMOVQCC(less, b.value)
}

// push makes the next bool the lowest bit of n.
func (b *bools) push(odds Mem, n reg.GPVirtual) {
	b.carry(odds)
	CMC()
	ADCQ(n, n)
}

func jump(label string) func() { return func() { JMP(LabelRef(label)) } }

func readBlocks() {
	TEXT("vp8ReadBlocksBMI2", NOSPLIT, "func(value, span uint64, read int, data *uint8, last int, odds *uint8, steps *int16, first uint, "+
		"strips *int16, above *uint8, columns int, left *uint8, rows int, zigzag, extraOdds *uint8) (newValue, newSpan uint64, newRead int, coded bool)")
	Pragma("noescape")
	b := &bools{value: load("value"), span: load("span"), read: load("read")}
	// had is whether the block before had tokens.
	x, had, odds, coded := GP64(), GP64(), Mem{Base: GP64()}, AllocLocal(8)
	MOVQ(U32(0), coded)
	Label("row")
	XORL(x.As32(), x.As32())
	MOVBLZX(Mem{Base: load("left")}, had.As32())
	Label("block")
	ADDB(Mem{Base: load("above"), Index: x, Scale: 1}, had.As8())
	ANDL(U8(3), had.As32())
	i := load("first")
	LEAQ(Mem{Base: had, Index: i, Scale: positionSize / contextSize}, odds.Base)
	SHLQ(U8(4), odds.Base)
	ADDQ(argument("odds"), odds.Base)
	b.fill()
	b.decide(odds, func() {
		XORL(had.As32(), had.As32())
		JMP(LabelRef("next"))
	})
	b.coefficients(odds, i, x)
	MOVL(U32(1), had.As32())
	MOVQ(had, coded)
	Label("next")
	MOVB(had.As8(), Mem{Base: load("above"), Index: x, Scale: 1})
	INCQ(x)
	CMPQ(x, argument("columns"))
	JB(LabelRef("block"))
	MOVB(had.As8(), Mem{Base: load("left")})
	INCQ(argument("left"))
	ADDQ(U32(4*rowSize), argument("strips"))
	DECQ(argument("rows"))
	JNZ(LabelRef("row"))
	MOVQ(coded, had)
	for index, result := range []reg.Register{b.value, b.span, b.read, had.As8()} {
		Store(result, ReturnIndex(index))
	}
	RET()
	for n := 0; n < len(b.aside); n++ { //nolint:intrange // The list grows meanwhile.
		b.aside[n]()
	}
}

// coefficients reads block x of a row from position i on.
func (b *bools) coefficients(odds Mem, i, x reg.GPVirtual) {
	value, context := GP64(), GP64()
	advance := func() {
		INCQ(i)
		CMPQ(i, U8(16))
		JAE(LabelRef("done"))
		IMUL3Q(U32(positionSize), i, odds.Base)
		ADDQ(argument("odds"), odds.Base)
	}
	Label("token")
	b.fill()
	b.decide(odds.Offset(1), func() {
		advance()
		JMP(LabelRef("token"))
	})
	// finish stores the value with its sign, and goes on to the next token.
	finish := func() {
		sign, at := GP64(), GP64()
		b.carry(nil)
		SBBL(sign.As32(), sign.As32())
		XORL(sign.As32(), value.As32())
		SUBL(value.As32(), sign.As32())
		LEAQ(Mem{Base: i, Disp: 15}, at)
		SHRQ(U8(4), at)
		IMULW(Mem{Base: load("steps"), Index: at, Scale: 2}, sign.As16())
		MOVBLZX(Mem{Base: load("zigzag"), Index: i, Scale: 1}, at.As32())
		LEAQ(Mem{Base: at, Index: x, Scale: 4}, at)
		MOVW(sign.As16(), Mem{Base: load("strips"), Index: at, Scale: 2})
		advance()
		ADDQ(context, odds.Base)
		b.fill()
		b.decide(odds, jump("done"))
		JMP(LabelRef("token"))
	}
	b.decide(odds.Offset(2), func() {
		MOVL(U32(1), value.As32())
		MOVL(U32(contextSize), context.As32())
		finish()
	})
	b.large(odds, value)
	MOVL(U32(2*contextSize), context.As32())
	finish()
	Label("done")
}

// large reads a magnitude of 2 or more.
func (b *bools) large(odds Mem, value reg.GPVirtual) {
	category := GP64()
	b.decide(odds.Offset(3), func() {
		MOVL(U32(2), value.As32())
		b.fill()
		b.decide(odds.Offset(4), jump("sized"))
		b.carry(odds.Offset(5))
		SBBL(U8(0), value.As32())
		ADDL(U8(2), value.As32())
		JMP(LabelRef("sized"))
	})
	b.fill()
	XORL(category.As32(), category.As32())
	b.decide(odds.Offset(6), func() {
		b.push(odds.Offset(7), category)
		JMP(LabelRef("extra"))
	})
	b.push(odds.Offset(8), category)
	b.push(odds.Offset(9).Idx(category, 1), category)
	ADDL(U8(2), category.As32())
	Label("extra")
	XORL(value.As32(), value.As32())
	IMUL3Q(U32(16), category, odds.Base)
	ADDQ(argument("extraOdds"), odds.Base)
	Label("bit")
	b.fill()
	b.push(odds, value)
	INCQ(odds.Base)
	CMPB(odds, U8(0))
	JNE(LabelRef("bit"))
	least := GP64()
	MOVL(U32(2), least.As32())
	SHLXQ(category, least, least)
	LEAQ(Mem{Base: value, Index: least, Scale: 1, Disp: 3}, value)
	Label("sized")
}
