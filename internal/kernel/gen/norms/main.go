// Command norms writes the weighted distances between 16-bit vectors.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
)

func main() { asm.Generate(differenceNorms) }

func differenceNorms() {
	TEXT("differenceNormsAVX2", NOSPLIT, "func(values *byte, center, weights *uint16, n int) (sum, squares, largest uint64)")
	Pragma("noescape")
	values, center, weights := Load(Param("values"), GP64()), Load(Param("center"), GP64()), Load(Param("weights"), GP64())
	n := Load(Param("n"), GP64())
	at := func(base reg.Register) Mem { return Mem{Base: base, Index: n, Scale: 2, Disp: -32} }
	sum, squares, largest, zero := YMM(), YMM(), YMM(), YMM()
	for _, v := range []reg.VecVirtual{sum, squares, largest, zero} {
		VPXOR(v, v, v)
	}

	Label("sixteen")
	low, high, terms := YMM(), YMM(), [2]reg.VecVirtual{YMM(), YMM()}
	VMOVDQU(at(values), high)
	VPMINUW(at(center), high, low)
	VPMAXUW(at(center), high, high)
	VPSUBW(low, high, high)
	VPMULLW(at(weights), high, low)
	VPMULHUW(at(weights), high, high)
	VPUNPCKLWD(high, low, terms[0])
	VPUNPCKHWD(high, low, terms[1])
	for _, term := range terms {
		VPADDD(term, sum, sum)
		VPMAXUD(term, largest, largest)
		VPSRLQ(Imm(32), term, high)
		VPMULUDQ(term, term, term)
		VPMULUDQ(high, high, high)
		VPADDQ(high, term, term)
		VPADDQ(term, squares, squares)
	}
	SUBQ(Imm(16), n)
	JNZ(LabelRef("sixteen"))

	// The high half of a widened lane is zero, so a 32-bit maximum still serves.
	for _, narrow := range []struct {
		lanes   reg.VecVirtual
		combine func(...Op)
	}{{sum, VPADDQ}, {largest, VPMAXUD}} {
		VPUNPCKHDQ(zero, narrow.lanes, high)
		VPUNPCKLDQ(zero, narrow.lanes, narrow.lanes)
		narrow.combine(high, narrow.lanes, narrow.lanes)
	}
	fold(sum, VPADDQ, "sum")
	fold(squares, VPADDQ, "squares")
	fold(largest, VPMAXUD, "largest")
	VZEROUPPER()
	RET()
}

// fold combines four 64-bit lanes into a result.
func fold(lanes reg.VecVirtual, combine func(...Op), result string) {
	other, scalar := XMM(), GP64()
	VEXTRACTI128(Imm(1), lanes, other)
	combine(other, lanes.AsX(), lanes.AsX())
	VPSRLDQ(Imm(8), lanes.AsX(), other)
	combine(other, lanes.AsX(), lanes.AsX())
	VMOVQ(lanes.AsX(), scalar)
	Store(scalar, Return(result))
}
