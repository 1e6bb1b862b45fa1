package neon

import (
	"fmt"
	"math"
	"strings"
)

// V is the number of a vector register. Those that this file returns are virtual,
// and get a real register once the function is complete.
type V = int

// New returns an unused vector.
func New() V {
	current.vectors++
	return firstVirtual + current.vectors
}

// Set returns a new vector, after the lines that set it, in which it is the first argument.
func Set(lines string, args ...any) V {
	v := New()
	Emit(lines, append([]any{v}, args...)...)
	return v
}

// Zeros returns vectors to sum into.
func Zeros(count int) []V {
	vectors := make([]V, count)
	for i := range vectors {
		vectors[i] = New()
	}
	Zero(vectors...)
	return vectors
}

// Bits returns a constant, which is loaded when the function starts.
func Bits(low, high uint64) V {
	key := [2]uint64{low, high}
	if _, known := current.constants[key]; !known {
		current.constants[key] = New()
		current.setup = append(current.setup, fmt.Sprintf("VMOVQ $0x%016x, $0x%016x, V%d", low, high, current.constants[key]))
	}
	return current.constants[key]
}

// Words returns a constant with the same 32 bits in every lane.
func Words(bits uint32) V { return Bits(uint64(bits)*(1<<32+1), uint64(bits)*(1<<32+1)) }

// Const returns a constant with x in every lane.
func Const(x float32) V { return Words(math.Float32bits(x)) }

// Float returns a float32 parameter in every lane.
func Float(name string) V {
	return Set("FMOVS %[2]s, F%[1]d \n VDUP V%[1]d.S[0], V%[1]d.S4", address(parameter(name)))
}

// Next loads 16 bytes, and moves the pointer past them.
func Next(from R) V { return Set("FMOVQ.P 16(%[2]s), F%[1]d", from) }

// NextWord loads 4 bytes into every lane, and moves the pointer past them.
func NextWord(from R) V { return Set("VLD1R.P 4(%[2]s), [V%[1]d.S4]", from) }

// NextWords is count calls of [NextWord].
func NextWords(from R, count int) []V {
	words := make([]V, count)
	for i := range words {
		words[i] = NextWord(from)
	}
	return words
}

// NextSamples loads 8 bytes as floats, and moves the pointer past them.
func NextSamples(from R) (samples [2]V) {
	bytes := Set("FMOVD.P 8(%[2]s), F%[1]d \n ushll v%[1]d.8h, v%[1]d.8b, #0", from)
	for i, half := range Widen("ushll", "8h", bytes) {
		samples[i] = Op("ucvtf.4s", half)
	}
	return samples
}

// Load loads 16 bytes.
func Load(from R, offset int) V { return Set("FMOVQ %[2]d(%[3]s), F%[1]d", offset, from) }

// Put stores vectors, and moves the pointer past them.
func Put(to R, vectors ...V) {
	for _, v := range vectors {
		Emit("FMOVQ.P F%d, 16(%s)", v, to)
	}
}

// Into emits an instruction whose operands have one shape, such as "add.8h".
func Into(instruction string, result V, operands ...V) V {
	mnemonic, shape, _ := strings.Cut(instruction, ".")
	line := fmt.Sprintf("%s v%d.%s", mnemonic, result, shape)
	for _, v := range operands {
		line += fmt.Sprintf(", v%d.%s", v, shape)
	}
	Emit("%s", line)
	return result
}

// Op is [Into] a new vector.
func Op(instruction string, operands ...V) V { return Into(instruction, New(), operands...) }

// Widen extends the lanes of the low and high half, of shape 16b or 8h, by ushll or sshll.
func Widen(mnemonic, shape string, v V) [2]V {
	half, wide := "4h", "4s"
	if shape == "16b" {
		half, wide = "8b", "8h"
	}
	const line = "%[2]s v%[1]d.%[3]s, v%[4]d.%[5]s, #0"
	return [2]V{Set(line, mnemonic, wide, v, half), Set(line, mnemonic+"2", wide, v, shape)}
}

// Narrow joins two vectors of shape 8h or 4s by xtn or one of its saturating kin.
func Narrow(mnemonic, shape string, low, high V) V {
	half, whole := "4h", "8h"
	if shape == "8h" {
		half, whole = "8b", "16b"
	}
	v := Set("%[2]s v%[1]d.%[3]s, v%[4]d.%[5]s", mnemonic, half, low, shape)
	Emit("%s2 v%d.%s, v%d.%s", mnemonic, v, whole, high, shape)
	return v
}

// Select takes the bits of yes where mask has ones, and otherwise those of no. It overwrites mask.
func Select(mask, yes, no V) V { return Into("bsl.16b", mask, yes, no) }

// Add returns a + b, in floats as all that follow.
func Add(a, b V) V { return Op("fadd.4s", a, b) }

// Sub returns a − b.
func Sub(a, b V) V { return Op("fsub.4s", a, b) }

// Mul returns a × b.
func Mul(a, b V) V { return Op("fmul.4s", a, b) }

// Min returns the lesser of a and b.
func Min(a, b V) V { return Op("fmin.4s", a, b) }

// Max returns the greater of a and b.
func Max(a, b V) V { return Op("fmax.4s", a, b) }

// Accumulate adds a × b to sum in place, rounding once.
func Accumulate(sum, a, b V) V { return Into("fmla.4s", sum, a, b) }

// MulAdd returns a × b + c, rounding once.
func MulAdd(a, b, c V) V { return Accumulate(Op("orr.16b", c, c), a, b) }

// Totals returns the sum of the lanes of each of four vectors.
func Totals(v []V) V { return Op("faddp.4s", Op("faddp.4s", v[0], v[1]), Op("faddp.4s", v[2], v[3])) }

// Nearest rounds two vectors to one of 16-bit integers, with ties to even.
func Nearest(low, high V) V {
	return Narrow("sqxtn", "4s", Op("fcvtns.4s", low), Op("fcvtns.4s", high))
}
