// Package lanes writes arithmetic on eight float32 lanes as expressions. Each
// function emits its instructions and returns a new register.
package lanes

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// V is a vector register.
type V = reg.VecVirtual

var constants = map[uint32]operand.Mem{}

// Bits returns a bit pattern in every lane.
func Bits(bits uint32) V {
	if _, declared := constants[bits]; !declared {
		constants[bits] = build.ConstData(fmt.Sprintf("lanes%08x", bits), operand.U32(bits))
	}
	return Unary(build.VBROADCASTSS, constants[bits])
}

// Const returns a number in every lane.
func Const(x float32) V { return Bits(math.Float32bits(x)) }

// Unary applies an instruction with one source.
func Unary(instruction func(...operand.Op), a operand.Op) V {
	result := build.YMM()
	instruction(a, result)
	return result
}

// Binary applies an instruction with two sources, of which b may be in memory.
func Binary(instruction func(...operand.Op), a V, b operand.Op) V {
	result := build.YMM()
	instruction(b, a, result)
	return result
}

// Load reads eight numbers.
func Load(from operand.Op) V { return Unary(build.VMOVUPS, from) }

// Add returns a + b.
func Add(a V, b operand.Op) V { return Binary(build.VADDPS, a, b) }

// Sub returns a - b.
func Sub(a V, b operand.Op) V { return Binary(build.VSUBPS, a, b) }

// Mul returns a * b.
func Mul(a V, b operand.Op) V { return Binary(build.VMULPS, a, b) }

// MulAdd returns a*b + c, in the register of a.
func MulAdd(a, b V, c operand.Op) V {
	build.VFMADD213PS(c, b, a)
	return a
}

// Polynomial evaluates coefficients, lowest power first, by Horner's rule.
func Polynomial(x V, coefficients ...float32) V {
	last := len(coefficients) - 1
	sum := Const(coefficients[last])
	for i := last - 1; i >= 0; i-- {
		sum = MulAdd(sum, x, Const(coefficients[i]))
	}
	return sum
}

// Param returns a float32 parameter in every lane.
func Param(name string) V {
	parameter, err := build.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return Unary(build.VBROADCASTSS, parameter.Addr)
}

// Base loads the address of a slice parameter.
func Base(name string) reg.Register { return build.Load(build.Param(name).Base(), build.GP64()) }

// Len loads the length of a slice parameter.
func Len(name string) reg.Register { return build.Load(build.Param(name).Len(), build.GP64()) }

// At addresses element i of a slice of 4-byte values.
func At(base, i reg.Register) operand.Mem { return operand.Mem{Base: base, Index: i, Scale: 4} }

// Loop runs body for i = 0, step, ... while i < count, and at least once.
func Loop(label string, count reg.Register, step int, body func(i reg.Register)) {
	i := build.GP64()
	build.XORQ(i, i)
	build.Label(label)
	body(i)
	build.ADDQ(operand.U32(step), i)
	build.CMPQ(i, count)
	build.JL(operand.LabelRef(label))
}

// Return ends a function that used vector registers.
func Return() {
	build.VZEROUPPER()
	build.RET()
}
