package simdgen

import (
	"fmt"
	"strings"
)

// MulAdd returns a×b + c in floats, and rounds once.
func MulAdd(a, b, c any) V {
	sum := Copy(operand(c, firstValue(a, b, c)))
	sum.AddProduct(a, b)
	return sum
}

// AddProduct is [MulAdd] into a variable.
func (v V) AddProduct(a, b any) {
	into(v, "VFMADD231P# {2}, {1}, {0}", "fmla {0}, {1}, {2}", operand(a, v), operand(b, v))
}

// MulHigh returns the high 16 bits of the products of 16-bit lanes.
func MulHigh(a V, b any) V {
	if !arm {
		return vectorOp(a.lane, map[Lane]string{U16: "VPMULHUW", S16: "VPMULHW"}[a.lane]+" {2}, {1}, {0}", "", a, b)
	}
	low, high := wideProducts(a, b)
	return vectorOp(a.lane, "", "uzp2 {0}, {1}, {2}", low.As(a.lane), high)
}

// wideProducts returns, on NEON, the whole products of the low lanes and of the high lanes of each half.
func wideProducts(a V, b any) (low, high V) {
	wide, multiply := Lane{a.lane.kind, 2 * a.lane.size}, string(a.lane.kind)+"mull"
	b = operand(b, a)
	return vectorOp(wide, "", multiply+" {0}, {1h}, {2h}", a, b), vectorOp(wide, "", multiply+"2 {0}, {1}, {2}", a, b)
}

// DotPairs multiplies lanes and adds each two neighbors, into lanes of twice the size.
// It takes S16, U32, or U8 with b below 128 and sums below 2¹⁵.
func DotPairs(a V, b any) V {
	switch {
	case arm:
		low, high := wideProducts(a, b)
		return vectorOp(low.lane, "", "addp {0}, {1}, {2}", low, high)
	case a.lane == U8:
		return vectorOp(U16, "VPMADDUBSW {2}, {1}, {0}", "", a, b)
	case a.lane == S16:
		return vectorOp(S32, "VPMADDWD {2}, {1}, {0}", "", a, b)
	}
	const even = "VPMULUDQ {2}, {1}, {0}"
	odd := Shr(a.As(U64), 32)
	otherOdd := odd
	if b != a {
		otherOdd = Shr(operand(b, a).As(U64), 32)
	}
	return Add(vectorOp(U64, even, "", a, b), vectorOp(U64, even, "", odd, otherOdd))
}

// SumBytes returns the sum of each 8 unsigned bytes.
func SumBytes(v V) V {
	if !arm {
		return vectorOp(U64, "VPSADBW {2}, {1}, {0}", "", v, 0)
	}
	for _, lane := range []Lane{U16, U32, U64} {
		v = vectorOp(lane, "", "uaddlp {0}, {1}", v)
	}
	return v
}

// Abs returns magnitudes, which are unsigned for integers.
func Abs(v V) V {
	if v.lane == F32 {
		return And(v.As(U32), 1<<31-1).As(F32)
	}
	return vectorOp(Lane{'u', v.lane.size}, "VPABS# {1}, {0}", "abs {0}, {1}", v)
}

// Sqrt returns square roots.
func Sqrt(v V) V { return vectorOp(v.lane, "VSQRTP# {1}, {0}", "fsqrt {0}, {1}", v) }

// Float converts S32 to F32.
func Float(v V) V { return vectorOp(F32, "VCVTDQ2PS {1}, {0}", "scvtf {0}, {1}", v) }

// Floats loads 8 integers of 8 or 16 bits, as F32.
func Floats(p P) V { return Float(Widen(p, S32)) }

// Round converts F32 to the nearest S32, with ties to even.
func Round(v V) V { return vectorOp(S32, "VCVTPS2DQ {1}, {0}", "fcvtns {0}, {1}", v) }

// Truncate converts F32 to S32, toward zero.
func Truncate(v V) V { return vectorOp(S32, "VCVTTPS2DQ {1}, {0}", "fcvtzs {0}, {1}", v) }

// Select returns yes where a comparison's mask has ones, and otherwise no.
func Select(mask, yes, no V) V {
	if arm {
		return into(Copy(mask), "", "bsl {0b}, {1b}, {2b}", yes, no).As(yes.lane)
	}
	return vectorOp(yes.lane, "VPBLENDVB {3}, {2}, {1}, {0}", "", no, yes, mask)
}

// Low returns the first half of a vector.
func Low(v V) V {
	v.halves = 1
	return v
}

// High returns the second half of a vector.
func High(v V) V {
	if arm {
		return V{lane: v.lane, halves: 1, registers: [2]int{v.registers[1]}}
	}
	return into(newValue(v.lane, 1), "VEXTRACTI128 $1, {1}, {0}", "", v)
}

// Join makes a vector of two halves. The second may be a P.
func Join(low V, high any) V {
	second := operand(high, low)
	whole := V{lane: low.lane, halves: 2, registers: [2]int{low.registers[0], second.registers[0]}}
	if arm {
		return whole
	}
	return into(newValue(low.lane, 2), "VINSERTI128 $1, {2}, {1}, {0}", "", whole, second)
}

// SwapMiddle swaps the second and third quarters of a vector. That puts in order
// the result of an operation that takes two vectors and works within each half.
func SwapMiddle(v V) V {
	if arm {
		return Join(ZipLow(Low(v).As(U64), High(v)), ZipHigh(Low(v).As(U64), High(v))).As(v.lane)
	}
	return vectorOp(v.lane, "VPERMQ $0xd8, {1}, {0}", "", v)
}

// Shuffle picks bytes within each half. An index is below 16, or else has its top bit set and picks 0.
func Shuffle(table V, indexes any) V {
	return vectorOp(table.lane, "VPSHUFB {2}, {1}, {0}", "tbl {0b}, {{1b}}, {2b}", table.As(U8), indexes)
}

// Pick is [Shuffle] with constant indexes. The bytes that follow them become 0.
func Pick(v V, indexes ...any) V {
	for len(indexes) < 16 {
		indexes = append(indexes, 0x80)
	}
	return Shuffle(v, Pattern(U8, indexes...))
}

// Down moves the bytes of each half toward its start, and fills up with zeros.
func Down(v V, bytes int) V {
	var indexes []any
	for i := bytes; i < 16; i++ {
		indexes = append(indexes, i)
	}
	return Pick(v, indexes...)
}

// Unzip returns the even and the odd 32-bit lanes. Each half has two of a, then two of b.
func Unzip(a, b V) (even, odd V) {
	return vectorOp(U32, "VSHUFPS $0x88, {2}, {1}, {0}", "uzp1 {0}, {1}, {2}", a.As(U32), b).As(a.lane),
		vectorOp(U32, "VSHUFPS $0xdd, {2}, {1}, {0}", "uzp2 {0}, {1}, {2}", a.As(U32), b).As(a.lane)
}

// Widen extends half a vector to lanes of twice the size, or as many numbers at a P as fill a vector.
func Widen(from any, lane Lane) V {
	v, _ := from.(V)
	halves := 2
	if p, inMemory := from.(P); inMemory && arm {
		v = LoadHalf(p, 32*p.lane().size/lane.size)
	} else if inMemory {
		v, halves = p.vector(1), kernel.halves
	}
	kind := v.lane.kind
	if !arm {
		mnemonic := map[byte]string{'u': "VPMOVZX", 's': "VPMOVSX"}[kind] + v.lane.letter("BWD") + lane.letter("BWDQ")
		if kind == 'f' {
			mnemonic = "VCVTPS2PD"
		}
		return into(newValue(lane, halves), fmt.Sprintf("%s %s, {0}", mnemonic, v), "")
	}
	extend := map[byte]string{'u': "ushll {0}, {1}, #0", 's': "sshll {0}, {1}, #0", 'f': "fcvtl {0}, {1}"}[kind]
	lower, upper := strings.Replace(extend, "{1}", "{1h}", 1), strings.Replace(extend, " ", "2 ", 1)
	if lane.size == 4*v.lane.size {
		v = vectorOp(Lane{kind, 2 * v.lane.size}, "", lower, v)
	}
	return Join(vectorOp(lane, "", lower, v), vectorOp(lane, "", upper, v))
}

// Pack narrows signed lanes to half their size, and saturates. Each half has that of a, then that of b.
func Pack(a, b V, lane Lane) V {
	avx2 := map[Lane]string{S8: "VPACKSSWB", U8: "VPACKUSWB", S16: "VPACKSSDW", U16: "VPACKUSDW"}[lane]
	neon := map[byte]string{'s': "sqxtn", 'u': "sqxtun"}[lane.kind]
	a = a.As(Lane{'s', 2 * lane.size})
	return vectorOp(lane, avx2+" {2}, {1}, {0}", neon+" {0h}, {1}; "+neon+"2 {0}, {2}", a, b)
}

// Narrow is [Pack] of a vector's two halves, into half a vector.
func Narrow(v V, lane Lane) V { return Pack(Low(v), High(v), lane) }

// Fold combines all the lanes of a vector by an operation. The result is in the first lane.
func Fold(v V, combine func(a, b any) V) V {
	v = combine(Low(v), High(v))
	for bytes := 8; bytes >= v.lane.size; bytes /= 2 {
		v = combine(v, Down(v, bytes))
	}
	return v
}

// Extract returns one lane of a vector's low half, as a scalar with its bits.
func Extract(v V, lane int) V {
	result := newValue(U64, 0)
	if arm {
		emit("VMOV V@%d.%s[%d], %s", v.registers[0], v.lane.letter("BHSD"), lane, result)
	} else {
		emit("VPEXTR%s $%d, %s, %s", v.lane.letter("BWDQ"), lane, Low(v), result)
	}
	return result
}

// Mask returns a scalar with a bit for each of the 32 bytes of a comparison's result.
func Mask(v V) V {
	if !arm {
		result := newValue(U64, 0)
		emit("VPMOVMSKB %s, %s", v, result)
		return result
	}
	const addPairs = "addp {0}, {1}, {2}"
	v = And(v.As(U8), Pattern(U8, 1, 2, 4, 8, 16, 32, 64, 128))
	v = vectorOp(U8, "", addPairs, Low(v), High(v))
	for range 2 {
		v = vectorOp(U8, "", addPairs, v, v)
	}
	return Extract(v.As(U32), 0)
}

// WordMask is [Mask] for the 32 lanes of two comparisons of 16 bits.
func WordMask(first, second V) V { return Mask(SwapMiddle(Pack(first, second, S8))) }
