// Command paletteneon writes the kernels that measure a color in many palettes, for arm64.
package main

import (
	"slices"

	"github.com/huedex/huedex/internal/kernel/gen/neon"
	"github.com/huedex/huedex/internal/kernel/gen/palette/program"
)

func main() { neon.Generate(func() { program.Emit(&machine{}) }) }

// zero is the vector that stays clear.
const zero = 31

// machine keeps the arrays in R0 and up, the fields in R8 and the rounds in R9.
type machine struct {
	arrays []program.Array
	next   program.V
	loops  int
}

func (m *machine) Function(name string, arrays ...program.Array) {
	*m = machine{arrays: arrays, next: program.Scratch}
	neon.Text(name+"Vector", program.Signature(arrays))
	neon.Emit("MOVD fields+%d(FP), R8", 8*len(arrays))
	neon.Zero(zero)
}

func (m *machine) constant(load string, value int) program.V {
	neon.Emit(load+"\nVDUP R10, V%d.H8", value, m.next)
	m.next++
	return m.next - 1
}

func (m *machine) Field(index int) program.V { return m.constant("MOVHU %d(R8), R10", 2*index) }

func (m *machine) Literal(value int) program.V { return m.constant("MOVD $%d, R10", value) }

func (m *machine) Loop(body func(lane int)) {
	for i, array := range m.arrays {
		neon.Emit("MOVD %s+%d(FP), R%d", array.Name, 8*i, i)
	}
	m.loops++
	neon.Emit("MOVD rounds+%d(FP), R9\nloop%d:", 8*len(m.arrays)+8, m.loops)
	body(0)
	body(8)
	for i, array := range m.arrays {
		neon.Emit("ADD $%d, R%d", array.Size*array.Step, i)
	}
	neon.Emit("SUBS $1, R9\nBNE loop%d", m.loops)
}

func (m *machine) Return() { neon.Emit("RET") }

func (m *machine) Load(dst program.V, array program.Array, index int) {
	load := "FMOVQ %d(R%d), F%d"
	if array.Size == 1 {
		load = "FMOVD %d(R%d), F%[3]d\nushll v%[3]d.8h, v%[3]d.8b, #0"
	}
	neon.Emit(load, array.Size*index, slices.Index(m.arrays, array), dst)
}

func (m *machine) Store(src program.V, array program.Array, index int) {
	neon.Emit("FMOVQ F%d, %d(R%d)", src, array.Size*index, slices.Index(m.arrays, array))
}

func (m *machine) Do(op program.Op, dst, a, b program.V) {
	shape := "8h"
	if op == program.And || op == program.Xor || op == program.Turn {
		shape = "16b"
	}
	mnemonic := map[program.Op]string{
		program.Add: "add", program.Less: "uqsub", program.Min: "umin", program.Max: "umax",
		program.Mul: "mul", program.Times: "sqrdmulh", program.And: "and", program.Xor: "eor", program.Turn: "sub",
	}[op]
	neon.Emit("%s v%[3]d.%[2]s, v%[4]d.%[2]s, v%[5]d.%[2]s", mnemonic, shape, dst, a, b)
	if op == program.Turn {
		neon.Emit("sabd v%[1]d.16b, v%[1]d.16b, v%d.16b", dst, zero)
	}
}
