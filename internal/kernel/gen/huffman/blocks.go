package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// blockReader holds the registers that live through BlockReader.read.
type blockReader struct {
	data, pos, slot reg.GPVirtual
	// The latest window, its code, and the bits and value of the symbol that it starts with.
	window, code, bits, value reg.GPVirtual
	// index is the next bits. It comes from the old window, so that it does not wait for the new one.
	index reg.GPVirtual
}

func readBlocks(marked bool) {
	if marked {
		TEXT("readMarkedBlocksBMI2", NOSPLIT, "func(reader *byte, count int, marks *uint64) int")
	} else {
		TEXT("readBlocksBMI2", NOSPLIT, "func(reader *byte, count int) int")
	}
	Pragma("noescape")
	reader := Load(Param("reader"), GP64())
	local := func(from Op) Mem {
		m := AllocLocal(8)
		MOVQ(fetch(from), m)
		return m
	}
	r := blockReader{
		data: fetch(field(reader, "BlockReader_Data")), pos: fetch(field(reader, "BlockReader_Pos")),
		slot: GP64(), window: GP64(), code: GP64(), bits: GP64(), value: GP64(), index: GP64(),
	}
	end, coefficients := local(field(reader, "BlockReader_End")), local(field(reader, "BlockReader_Coefficients"))
	firstSlot, left, scale := local(field(reader, "BlockReader_Slots")), local(Load(Param("count"), GP64())), AllocLocal(8)
	MOVL(field(reader, "BlockReader_DCScale"), r.value.As32())
	MOVL(r.value.As32(), scale)
	slotsEnd := GP64()
	XORQ(slotsEnd, slotsEnd)
	LEAQ(field(slotsEnd, "BlockSlot__size"), slotsEnd)
	IMULQ(field(reader, "BlockReader_Slots").Offset(8), slotsEnd)
	ADDQ(firstSlot, slotsEnd)
	afterSlots := local(slotsEnd)
	var marks reg.Register
	if marked {
		marks = Load(Param("marks"), GP64())
	} else {
		CMPQ(r.pos, end)
		JA(LabelRef("done"))
		r.loadWindow()
		MOVQ(leading(r.window, acStepBits), r.index)
	}

	Label("mcu")
	MOVQ(firstSlot, r.slot)
	Label("block")
	if marked {
		RORXQ(U8(laneMarkShift), Mem{Base: marks}, r.pos)
		SHRQ(U8(32), r.pos)
		ADDQ(U8(8), marks)
	}
	CMPQ(r.pos, end)
	JA(LabelRef("done"))
	r.loadWindow()
	MOVQ(field(r.slot, "BlockSlot_DC"), r.code)
	index := r.index
	if marked {
		index = leading(r.window, dcStepBits)
	} else {
		SHRL(U8(acStepBits-dcStepBits), index.As32())
	}
	MOVBLZX(r.step(index, 0), r.bits.As32())
	TESTL(r.bits.As32(), r.bits.As32())
	JZ(LabelRef("slowDC"))
	r.lastValue(index)
	Label("predict")
	if !marked {
		r.advance()
	}
	IMULL(scale, r.value.As32())
	predictor := fetch(field(r.slot, "BlockSlot_Predictor"))
	ADDL(Mem{Base: predictor}, r.value.As32())
	MOVL(r.value.As32(), Mem{Base: predictor})
	block := fetch(field(r.slot, "BlockSlot_At"))
	next := fetch(field(r.slot, "BlockSlot_Step"))
	ADDQ(block, next)
	MOVQ(next, field(r.slot, "BlockSlot_At"))
	ADDQ(block, block)
	ADDQ(coefficients, block)
	layout := fetch(field(r.slot, "BlockSlot_Layout"))
	var last Op = U8(63)
	if marked {
		last = field(layout, "BlockLayout_last")
		CMPQ(last, U8(0))
		JEQ(LabelRef("storeDC"))
		r.advance()
	}
	MOVQ(field(r.slot, "BlockSlot_AC"), r.code)
	TESTQ(r.code, r.code)
	JZ(LabelRef("storeDC"))
	slowAC := r.readAC(block, layout, last)
	MOVQ(field(r.slot, "BlockSlot_Predictor"), r.value)
	MOVL(Mem{Base: r.value}, r.value.As32())
	Label("storeDC")
	MOVW(r.value.As16(), Mem{Base: block})
	LEAQ(field(r.slot, "BlockSlot__size"), r.slot)
	CMPQ(r.slot, afterSlots)
	JB(LabelRef("block"))
	CMPQ(r.pos, end)
	JA(LabelRef("done"))
	DECQ(left)
	JNZ(LabelRef("mcu"))

	Label("done")
	MOVQ(r.pos, field(Load(Param("reader"), GP64()), "BlockReader_Pos"))
	count := Load(Param("count"), GP64())
	SUBQ(left, count)
	Store(count, ReturnIndex(0))
	RET()

	Label("slowDC")
	r.decodeSymbol("foundDC")
	JMP(LabelRef("predict"))
	slowAC()
}

func (r blockReader) loadWindow() {
	at := fetch(r.pos)
	SHRQ(U8(3), at)
	MOVBEQQ(Mem{Base: r.data, Index: at, Scale: 1}, r.window)
	MOVL(r.pos.As32(), at.As32())
	ANDL(U8(7), at.As32())
	SHLXQ(at, r.window, r.window)
}

func (r blockReader) advance() {
	SHLXQ(r.bits, r.window, r.index)
	SHRQ(U8(64-acStepBits), r.index)
	ADDQ(r.bits, r.pos)
}

// step addresses a byte of a coefficientStep.
func (r blockReader) step(index reg.Register, offset int) Mem {
	return field(r.code, "Huffman_steps").Idx(index, 8).Offset(offset)
}

func (r blockReader) lastValue(index reg.Register) {
	MOVBLZX(r.step(index, 1), r.value.As32())
	SHRXQ(r.value, r.window, r.value)
	ADDW(r.step(index, 6), r.value.As16())
}

// decodeSymbol sets bits and value without a step, and returns the symbol.
func (r blockReader) decodeSymbol(found string) reg.GPVirtual {
	symbol, size, sign := GP64(), GP64(), GP64()
	lookUp(r.code, r.window, symbol, found)
	MOVBLZX(symbol.As8(), r.bits.As32())
	SHRL(U8(8), symbol.As32())
	MOVL(symbol.As32(), size.As32())
	ANDL(U8(15), size.As32())
	// A negative value is coded as the complement of its magnitude.
	SHLXQ(r.bits, r.window, r.value)
	ADDL(size.As32(), r.bits.As32())
	MOVQ(r.value, sign)
	NOTQ(sign)
	SARQ(U8(63), sign)
	XORQ(sign, r.value)
	SHRQ(U8(1), r.value)
	NOTL(size.As32())
	SHRXQ(size, r.value, r.value)
	XORQ(sign, r.value)
	SUBQ(sign, r.value)
	return symbol
}

// readAC writes the loop of BlockSlot.readAC, and returns what writes its slow path.
func (r blockReader) readAC(block, layout reg.Register, last Op) func() {
	k, index := GP64(), r.index
	store := func(at reg.Register, disp int) {
		offset := GP64()
		MOVL(field(layout, "BlockLayout_offsets").Idx(at, 4).Offset(disp), offset.As32())
		MOVW(r.value.As16(), Mem{Base: block, Index: offset, Scale: 2})
	}
	MOVL(U32(1), k.As32())
	Label("coefficients")
	MOVBLZX(r.step(index, 0), r.bits.As32())
	r.loadWindow()
	first, advance := GP64(), GP64()
	MOVBLZX(r.step(index, 2), first.As32())
	ADDL(k.As32(), first.As32())
	CMPL(first.As32(), U8(63))
	JAE(LabelRef("slowAC"))
	MOVWLZX(r.step(index, 4), r.value.As32())
	store(first, 0)
	MOVBLZX(r.step(index, 3), advance.As32())
	r.lastValue(index)
	Label("advance")
	r.advance()
	ADDL(advance.As32(), k.As32())
	store(k, -4)
	CMPQ(k, last)
	JBE(LabelRef("coefficients"))

	return func() {
		Label("slowAC")
		symbol := r.decodeSymbol("foundAC")
		MOVL(symbol.As32(), advance.As32())
		SHRL(U8(4), advance.As32())
		INCL(advance.As32())
		TESTL(U32(15), symbol.As32())
		JNZ(LabelRef("advance"))
		CMPL(advance.As32(), U8(16))
		JEQ(LabelRef("advance"))
		MOVL(U32(endOfBlock), advance.As32())
		JMP(LabelRef("advance"))
	}
}
