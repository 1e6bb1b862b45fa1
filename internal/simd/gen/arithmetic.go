package simdgen

import (
	"fmt"
	"log"
	"math/bits"
	"regexp"
	"strings"
)

// The operations on two operands, lane by lane. An operand is a V, a P or a Go number.
// The first V decides the lanes, and whether the operation is on vectors or scalars.
//
// A spelling starts with what it is for: unsigned, signed or float lanes, or n for scalars.
// Then come the mnemonics for amd64, where # stands for the lane size, and for arm64.
var (
	Add = binaryOp("us VPADD# add", "f VADDP# fadd", "n ADDQ ADD")
	Sub = binaryOp("us VPSUB# sub", "f VSUBP# fsub", "n SUBQ SUB")
	Mul = binaryOp("us VPMULL# mul", "f VMULP# fmul", "n IMULQ MUL")
	Div = binaryOp("f VDIVP# fdiv")
	Min = binaryOp("u VPMINU# umin", "s VPMINS# smin", "f VMINP# fmin")
	Max = binaryOp("u VPMAXU# umax", "s VPMAXS# smax", "f VMAXP# fmax")
	And = binaryOp("usf VPAND and", "n ANDQ AND")
	Or  = binaryOp("usf VPOR orr", "n ORQ ORR")
	Xor = binaryOp("usf VPXOR eor", "n XORQ EOR")

	// AddSat and SubSat saturate at the ends of the lanes' range.
	AddSat = binaryOp("u VPADDUS# uqadd", "s VPADDS# sqadd")
	SubSat = binaryOp("u VPSUBUS# uqsub", "s VPSUBS# sqsub")
	// Average rounds up.
	Average = binaryOp("u VPAVG# urhadd")
	// MulQ15 is the rounded product of signed 16-bit fractions of 2¹⁵.
	MulQ15 = binaryOp("us VPMULHRSW sqrdmulh")

	// Equal and Greater return lanes of all ones or all zeros.
	Equal   = binaryOp("us VPCMPEQ# cmeq")
	Greater = binaryOp("s VPCMPGT# cmgt")

	// These work within each half. ZipLow and ZipHigh interleave the low or the high
	// lanes of a and b. PairSums has the sums of neighbors in a, and then those in b.
	ZipLow   = binaryOp("usf VPUNPCKL? zip1")
	ZipHigh  = binaryOp("usf VPUNPCKH? zip2")
	PairSums = binaryOp("f VHADDP# faddp")
)

func binaryOp(spellings ...string) func(a, b any) V {
	return func(a, b any) V {
		like := firstValue(a, b)
		kind := string(like.lane.kind)
		if like.halves == 0 {
			kind = "n"
		}
		for _, spelling := range spellings {
			words := strings.Fields(spelling)
			switch {
			case !strings.Contains(words[0], kind):
			case kind == "n":
				return scalarOp(either(words[1], words[2]), a, b)
			case words[0] == "usf" && !strings.HasPrefix(words[2], "zip"):
				return vectorOp(like.lane, words[1]+" {2}, {1}, {0}", words[2]+" {0b}, {1b}, {2b}", a, b)
			default:
				return vectorOp(like.lane, words[1]+" {2}, {1}, {0}", words[2]+" {0}, {1}, {2}", a, b)
			}
		}
		panic(fmt.Sprintf("none of %q is for %s", spellings, kind))
	}
}

func firstValue(operands ...any) V {
	for _, x := range operands {
		if v, ok := x.(V); ok {
			if v.isSplat && v.halves == 2 {
				v.halves = kernel.halves
			}
			return v
		}
	}
	log.Panicf("%s: an operation needs a V among its operands", kernel.name)
	return V{}
}

// vectorOp returns a new vector, which the instructions for AVX2 or NEON compute.
func vectorOp(result Lane, avx2, neon string, operands ...any) V {
	like := firstValue(operands...)
	var values []V
	for _, x := range operands {
		values = append(values, operand(x, like))
	}
	return into(newValue(result, like.halves), avx2, neon, values...)
}

var placeholder = regexp.MustCompile(`\{(\d)([hb]?)\}`)

// into emits the instructions for AVX2, or those for NEON once for each half. In them
// {0} is the result, and {1} and up are the operands. On AVX2, {2} may be in memory.
// On NEON, {1h} is the low 8 bytes, and {1b} is all 16 as bytes.
func into(result V, avx2, neon string, operands ...V) V {
	values := []V{result}
	for i, v := range operands {
		if i != 1 {
			v = v.inRegister()
		}
		values = append(values, v)
	}
	lane := values[min(1, len(operands))].lane
	size := lane.letter("BWDQ")
	if lane.kind == 'f' {
		size = lane.letter("  SD")
	}
	avx2 = strings.NewReplacer("#", size, "?", []string{"BW", "WD", "DQ", "QDQ"}[lane.log()]).Replace(avx2)
	for half := range either(1, result.halves) {
		emit("%s", placeholder.ReplaceAllStringFunc(either(avx2, neon), func(name string) string {
			v := values[name[1]-'0']
			shape := map[byte]int{'}': 2*v.lane.log() + 1, 'h': 2 * v.lane.log(), 'b': 1}[name[2]]
			return either(v.String(), fmt.Sprintf("v@%d.%s", v.registers[half], shapes[shape]))
		}))
	}
	return result
}

// scalarOperand is [scalar], but leaves alone what an instruction can take as its source.
func scalarOperand(x any) V {
	v := operand(x, V{})
	if _, isConstant := x.(int); isConstant || !arm && v.lane.size == 8 {
		return v
	}
	return v.inRegister()
}

func scalarOp(mnemonic string, a, b any) V {
	n, isConstant := b.(int)
	if isConstant && strings.Contains(mnemonic, "MUL") {
		if bits.OnesCount(uint(n)) == 1 {
			return Shl(scalar(a), bits.TrailingZeros(uint(n)))
		}
		b = scalar(n)
	}
	x, y := scalar(a), scalarOperand(b)
	result := newValue(U64, 0)
	if arm {
		emit("%s %s, %s, %s", mnemonic, y, x, result)
		return result
	}
	result.Set(x)
	emit("%s %s, %s", mnemonic, y, result)
	return result
}

// Shl shifts left. A scalar may be shifted by a variable, of which the low 6 bits count.
func Shl(v V, count any) V { return shift(v, count, "SHL LSL VPSLL# shl") }

// Shr shifts right, and keeps the sign of signed lanes. S32 may be shifted by a vector of counts.
func Shr(v V, count any) V {
	counts, _ := count.(V)
	switch {
	case counts.halves > 0 && arm:
		return vectorOp(S32, "", "sshl {0}, {1}, {2}", v, Sub(Zero(S32), counts))
	case counts.halves > 0:
		return vectorOp(S32, "VPSRAVD {2}, {1}, {0}", "", v, counts)
	case v.lane.kind == 's':
		return shift(v, count, "SAR ASR VPSRA# sshr")
	case v.halves > 0 && v.lane == U8 && !arm:
		return And(Shr(v.As(U16), count).As(U8), 255>>count.(int))
	}
	return shift(v, count, "SHR LSR VPSRL# ushr")
}

func shift(v V, count any, spellings string) V {
	words := strings.Fields(spellings)
	_, isConstant := count.(int)
	switch {
	case v.halves > 0:
		avx2 := fmt.Sprintf("%s $%d, {1}, {0}", words[2], count)
		return vectorOp(v.lane, avx2, fmt.Sprintf("%s {0}, {1}, #%d", words[3], count), v)
	case isConstant || arm:
		return scalarOp(either(words[0]+"Q", words[1]), v, count)
	}
	result := newValue(U64, 0)
	emit("%sXQ %s, %s, %s", words[0], scalar(count), scalar(v), result)
	return result
}

// BitField returns a function that extracts some bits of a scalar.
func BitField(start, length int) func(V) V {
	var control V
	if !arm {
		control = scalar(length<<8 | start)
	}
	return func(v V) V {
		field := newValue(U64, 0)
		format := either("BEXTRQ %[3]s, %[1]s, %[2]s", "UBFX $%[4]d, %[1]s, $%[5]d, %[2]s")
		emit(format, v, field, control, start, length)
		return field
	}
}

// LeadingZeros counts the zero bits at the top of a scalar.
func LeadingZeros(v V) V {
	count := newValue(U64, 0)
	emit(either("LZCNTQ %s, %s", "CLZ %s, %s"), v, count)
	return count
}

// TrailingZeros counts the zero bits at the bottom of a scalar.
func TrailingZeros(v V) V {
	count := newValue(U64, 0)
	emit(either("TZCNTQ %s, %s", "RBIT %s, %s; CLZ %[2]s, %[2]s"), v, count)
	return count
}
