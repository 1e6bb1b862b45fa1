// Command lookup writes the table lookups that bound distances.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
)

func main() {
	asm.Generate(func() { lookups("addLookupsAVX2", true) }, func() { lookups("maxLookupsAVX2", false) }, prefetch)
}

func lookups(name string, add bool) {
	TEXT(name, NOSPLIT, "func(totals *[32]uint16, codes, tables *byte, pairs int, limit uint16) uint32")
	Pragma("noescape")
	totals, codes, tables := Load(Param("totals"), GP64()), Load(Param("codes"), GP64()), Load(Param("tables"), GP64())
	pairs := Load(Param("pairs"), GP64())
	scalar := GP32()
	MOVL(U32(0x0f0f), scalar)
	nibble := broadcastWord(scalar)
	coarse, fine := YMM(), YMM()
	VPXOR(coarse, coarse, coarse)
	VPXOR(fine, fine, fine)

	Label("pair")
	halves := [2]reg.VecVirtual{YMM(), YMM()}
	VMOVDQU(Mem{Base: codes}, halves[0])
	VPSRLW(Imm(4), halves[0], halves[1])
	for i, half := range halves {
		VPAND(nibble, half, half)
		lookUp := func(offset int) reg.VecVirtual {
			entries := YMM()
			VBROADCASTI128(Mem{Base: tables, Disp: 32*i + offset}, entries)
			VPSHUFB(half, entries, entries)
			return entries
		}
		if add {
			VPADDUSB(lookUp(0), coarse, coarse)
			VPADDB(lookUp(16), fine, fine)
		} else {
			VPMAXUB(lookUp(0), coarse, coarse)
		}
	}
	ADDQ(Imm(32), codes)
	ADDQ(Imm(64), tables)
	DECQ(pairs)
	JNZ(LabelRef("pair"))

	Comment("Widen to 16 * coarse + fine. Unpacking works within halves, so the quarters are swapped first.")
	VPERMQ(Imm(0xd8), coarse, coarse)
	VPERMQ(Imm(0xd8), fine, fine)
	MOVL(U32(0x1001), scalar)
	factors := broadcastWord(scalar)
	Load(Param("limit"), scalar)
	limit := broadcastWord(scalar)
	words := [2]reg.VecVirtual{YMM(), YMM()}
	VPUNPCKLBW(coarse, fine, words[0])
	VPUNPCKHBW(coarse, fine, words[1])
	for i, word := range words {
		total := Mem{Base: totals, Disp: 32 * i}
		VPMADDUBSW(factors, word, word)
		if add {
			VPADDUSW(total, word, word)
		} else {
			VPMAXUW(total, word, word)
		}
		VMOVDQU(word, total)
		VPMAXUW(limit, word, word)
		VPCMPEQW(limit, word, word)
	}
	VPACKSSWB(words[1], words[0], words[0])
	VPERMQ(Imm(0xd8), words[0], words[0])
	VPMOVMSKB(words[0], scalar)
	Store(scalar, ReturnIndex(0))
	VZEROUPPER()
	RET()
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
