// Command norms writes the distances between two vectors.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
	"github.com/huedex/huedex/internal/kernel/gen/lanes"
)

func main() { asm.Generate(differenceNorms, squaredDistance) }

func differenceNorms() {
	TEXT("differenceNormsAVX2", NOSPLIT, "func(values *byte, center, weights *uint16, n int) (sum, squares, largest uint64)")
	Pragma("noescape")
	values, center, weights := Load(Param("values"), GP64()), Load(Param("center"), GP64()), Load(Param("weights"), GP64())
	n := Load(Param("n"), GP64())
	at := func(base reg.Register) Mem { return Mem{Base: base, Index: n, Scale: 2, Disp: -32} }
	sum, squares, largest := YMM(), YMM(), YMM()
	for _, v := range []reg.VecVirtual{sum, squares, largest} {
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

	fold(widened(sum, VPADDQ), VPADDQ, "sum")
	fold(squares, VPADDQ, "squares")
	fold(widened(largest, VPMAXUD), VPMAXUD, "largest")
	VZEROUPPER()
	RET()
}

func squaredDistance() {
	TEXT("squaredDistanceAVX2", NOSPLIT, "func(a, b []byte) (sum uint64)")
	Pragma("noescape")
	a, b, sum := lanes.Base("a"), lanes.Base("b"), YMM()
	VPXOR(sum, sum, sum)
	lanes.Loop("sixteen", lanes.Len("a"), 16, func(i reg.Register) {
		widen := func(base reg.Register) lanes.V { return lanes.Unary(VPMOVZXBW, Mem{Base: base, Index: i, Scale: 1}) }
		difference := lanes.Binary(VPSUBW, widen(a), widen(b))
		VPADDD(lanes.Binary(VPMADDWD, difference, difference), sum, sum)
	})
	fold(widened(sum, VPADDQ), VPADDQ, "sum")
	lanes.Return()
}

// widened combines eight 32-bit lanes into four of 64 bits. Their high halves
// start at zero, so a 32-bit maximum also serves.
func widened(narrow reg.VecVirtual, combine func(...Op)) reg.VecVirtual {
	zero := YMM()
	VPXOR(zero, zero, zero)
	return lanes.Binary(combine, lanes.Binary(VPUNPCKLDQ, narrow, zero), lanes.Binary(VPUNPCKHDQ, narrow, zero))
}

// fold combines four 64-bit lanes into a result.
func fold(wide reg.VecVirtual, combine func(...Op), result string) {
	other, scalar := XMM(), GP64()
	VEXTRACTI128(Imm(1), wide, other)
	combine(other, wide.AsX(), wide.AsX())
	VPSRLDQ(Imm(8), wide.AsX(), other)
	combine(other, wide.AsX(), wide.AsX())
	VMOVQ(wide.AsX(), scalar)
	Store(scalar, Return(result))
}
