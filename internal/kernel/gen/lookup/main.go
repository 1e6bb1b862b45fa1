// Command lookup writes the table lookups that bound distances.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
	"github.com/huedex/huedex/internal/kernel/gen/lanes"
	layout "github.com/huedex/huedex/internal/kernel/gen/lookuplayout"
)

func main() {
	asm.Generate(func() { lookups("addLookupsAVX2", true) }, func() { lookups("maxLookupsAVX2", false) }, prefetch)
}

func lookups(name string, add bool) {
	TEXT(name, NOSPLIT, "func(blocks *[64]uint16, live []uint32, columns *[16]uint8, count int, limit uint16) (kept int)")
	Pragma("noescape")
	blocks, live, kept := Load(Param("blocks"), GP64()), lanes.Base("live"), GP64()
	scalar := GP32()
	MOVL(U32(0x0f0f), scalar)
	nibble := broadcastWord(scalar)
	MOVL(U32(0x1001), scalar)
	factors := broadcastWord(scalar)
	Load(Param("limit"), scalar)
	limit := broadcastWord(scalar)
	XORQ(kept, kept)

	// locate returns a live block, and where its codes start.
	locate := func(i reg.Register) (block, offset reg.GPVirtual) {
		block, offset = GP64(), GP64()
		MOVL(lanes.At(live, i), block.As32())
		IMUL3Q(U32(layout.BlockSize), block, block)
		ADDQ(blocks, block)
		MOVL(Mem{Base: block, Disp: layout.BlockIndex}, offset.As32())
		SHLQ(Imm(5), offset)
		return block, offset
	}
	length := lanes.Len("live")
	lanes.Loop("block", length, 1, func(i reg.Register) {
		later := GP64()
		LEAQ(Mem{Base: i, Disp: layout.BlocksAhead}, later)
		CMPQ(later, length)
		CMOVQGE(i, later)
		_, ahead := locate(later)
		block, offset := locate(i)
		coarse, fine := lookUp(offset, ahead, nibble, add)
		within := total(block, coarse, fine, factors, limit, add)
		MOVL(lanes.At(live, i), scalar)
		MOVL(scalar, lanes.At(live, kept))
		ANDQ(Mem{Base: block, Disp: layout.BlockWithin}, within)
		MOVQ(within, Mem{Base: block, Disp: layout.BlockWithin})
		CMPQ(within, Imm(1))
		SBBQ(I8(-1), kept)
	})
	Store(kept, Return("kept"))
	lanes.Return()
}

// lookUp combines a block's entries in all the columns, for each half of its items.
func lookUp(offset, ahead reg.Register, nibble reg.VecVirtual, add bool) (coarse, fine [2]reg.VecVirtual) {
	column, count := Load(Param("columns"), GP64()), Load(Param("count"), GP64())
	coarse, fine = [2]reg.VecVirtual{YMM(), YMM()}, [2]reg.VecVirtual{YMM(), YMM()}
	for _, sum := range append(coarse[:], fine[:]...) {
		VPXOR(sum, sum, sum)
	}
	TESTQ(count, count)
	JZ(LabelRef("widen"))

	Label("column")
	codes, halves, coarseTable, fineTable, entries := GP64(), [2]reg.VecVirtual{YMM(), YMM()}, YMM(), YMM(), YMM()
	MOVQ(Mem{Base: column, Disp: layout.ColumnCodes}, codes)
	VMOVDQU(Mem{Base: codes, Index: offset, Scale: 1}, halves[0])
	PREFETCHT0(Mem{Base: codes, Index: ahead, Scale: 1})
	VBROADCASTI128(Mem{Base: column}, coarseTable)
	if add {
		VBROADCASTI128(Mem{Base: column, Disp: 16}, fineTable)
	}
	VPSRLW(Imm(4), halves[0], halves[1])
	for i, half := range halves {
		VPAND(nibble, half, half)
		VPSHUFB(half, coarseTable, entries)
		if add {
			VPADDUSB(entries, coarse[i], coarse[i])
			VPSHUFB(half, fineTable, entries)
			VPADDB(entries, fine[i], fine[i])
		} else {
			VPMAXUB(entries, coarse[i], coarse[i])
		}
	}
	ADDQ(Imm(layout.ColumnSize), column)
	DECQ(count)
	JNZ(LabelRef("column"))
	Label("widen")
	return coarse, fine
}

// total takes the entries into a block's totals, and returns a bit for each that is within the limit.
func total(block reg.Register, coarse, fine [2]reg.VecVirtual, factors, limit reg.VecVirtual, add bool) reg.Register {
	combine := VPMAXUW
	if add {
		combine = VPADDUSW
	}
	masks := [2]reg.GPVirtual{GP64(), GP64()}
	for half, mask := range masks {
		Comment("Make 16 * coarse + fine. Unpacking works within halves, so the quarters are swapped first.")
		VPERMQ(Imm(0xd8), coarse[half], coarse[half])
		VPERMQ(Imm(0xd8), fine[half], fine[half])
		words := [2]reg.VecVirtual{YMM(), YMM()}
		VPUNPCKLBW(coarse[half], fine[half], words[0])
		VPUNPCKHBW(coarse[half], fine[half], words[1])
		for i, word := range words {
			total := Mem{Base: block, Disp: 64*half + 32*i}
			VPMADDUBSW(factors, word, word)
			combine(total, word, word)
			VMOVDQU(word, total)
			VPMAXUW(limit, word, word)
			VPCMPEQW(limit, word, word)
		}
		VPACKSSWB(words[1], words[0], words[0])
		VPERMQ(Imm(0xd8), words[0], words[0])
		VPMOVMSKB(words[0], mask.As32())
	}
	SHLQ(Imm(32), masks[1])
	ORQ(masks[1], masks[0])
	return masks[0]
}

func broadcastWord(word reg.GPVirtual) reg.VecVirtual {
	vector := YMM()
	VMOVD(word, vector.AsX())
	VPBROADCASTW(vector.AsX(), vector)
	return vector
}

func prefetch() {
	TEXT("prefetch", NOSPLIT, "func(data []byte)")
	Pragma("noescape")
	line, end := Load(Param("data").Base(), GP64()), Load(Param("data").Len(), GP64())
	ADDQ(line, end)
	ANDQ(I8(-64), line)
	Label("line")
	PREFETCHT0(Mem{Base: line})
	ADDQ(Imm(64), line)
	CMPQ(line, end)
	JB(LabelRef("line"))
	RET()
}
