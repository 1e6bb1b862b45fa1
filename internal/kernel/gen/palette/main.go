// Command palette writes the kernels that measure a color in many palettes, for AVX2.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
	"github.com/huedex/huedex/internal/kernel/gen/palette/program"
)

func main() { asm.Generate(func() { program.Emit(&avx2{}) }) }

// registers is how many vectors stay in registers. Further constants go on the stack.
const registers = 16

// ahead is how many bytes before their use the planes are fetched.
const ahead = 2048

type avx2 struct {
	arrays   []program.Array
	pointers map[string]reg.Register
	// fetched marks the planes that the loop reads.
	fetched map[string]bool
	fields  reg.Register
	vectors []operand.Op
	loops   int
}

func (m *avx2) Function(name string, arrays ...program.Array) {
	build.TEXT(name+"Vector", build.NOSPLIT, program.Signature(arrays))
	build.Pragma("noescape")
	*m = avx2{arrays: arrays, fields: build.Load(build.Param("fields"), build.GP64())}
	for range program.Scratch {
		m.vectors = append(m.vectors, build.YMM())
	}
}

func (m *avx2) constant(from operand.Op) program.V {
	if len(m.vectors) < registers {
		m.vectors = append(m.vectors, build.YMM())
		build.VPBROADCASTW(from, m.vectors[len(m.vectors)-1])
	} else {
		m.vectors = append(m.vectors, build.AllocLocal(32))
		build.VPBROADCASTW(from, m.vectors[0])
		build.VMOVDQU(m.vectors[0], m.vectors[len(m.vectors)-1])
	}
	return program.V(len(m.vectors) - 1)
}

func (m *avx2) Field(index int) program.V {
	return m.constant(operand.Mem{Base: m.fields, Disp: 2 * index})
}

func (m *avx2) Literal(value int) program.V {
	word, vector := build.GP32(), build.XMM()
	build.MOVL(operand.U32(value), word)
	build.VMOVD(word, vector)
	return m.constant(vector)
}

func (m *avx2) Loop(body func(lane int)) {
	m.pointers, m.fetched = map[string]reg.Register{}, map[string]bool{}
	for _, array := range m.arrays {
		m.pointers[array.Name] = build.Load(build.Param(array.Name), build.GP64())
	}
	rounds := build.Load(build.Param("rounds"), build.GP64())
	m.loops++
	label := fmt.Sprint("loop", m.loops)
	build.Label(label)
	body(0)
	for _, array := range m.arrays {
		for line := 0; m.fetched[array.Name] && line < array.Step; line += 64 {
			build.PREFETCHT0(m.at(array, ahead+line))
		}
		if array.Size == 2 || m.fetched[array.Name] {
			build.ADDQ(operand.U32(array.Size*array.Step), m.pointers[array.Name])
		}
	}
	build.DECQ(rounds)
	build.JNZ(operand.LabelRef(label))
}

func (m *avx2) Return() {
	build.VZEROUPPER()
	build.RET()
}

func (m *avx2) at(array program.Array, index int) operand.Mem {
	return operand.Mem{Base: m.pointers[array.Name], Disp: array.Size * index}
}

func (m *avx2) Load(dst program.V, array program.Array, index int) {
	if array.Size == 1 {
		m.fetched[array.Name] = true
		build.VPMOVZXBW(m.at(array, index), m.vectors[dst])
	} else {
		build.VMOVDQU(m.at(array, index), m.vectors[dst])
	}
}

func (m *avx2) Store(src program.V, array program.Array, index int) {
	build.VMOVDQU(m.vectors[src], m.at(array, index))
}

func (m *avx2) Do(op program.Op, dst, a, b program.V) {
	map[program.Op]func(...operand.Op){
		program.Add: build.VPADDW, program.Less: build.VPSUBUSW, program.Min: build.VPMINUW, program.Max: build.VPMAXUW,
		program.Mul: build.VPMULLW, program.Times: build.VPMULHRSW, program.Turn: build.VPSUBB,
		program.And: func(ops ...operand.Op) { build.VPAND(ops[0], ops[1], ops[2]) },
		program.Xor: func(ops ...operand.Op) { build.VPXOR(ops[0], ops[1], ops[2]) },
	}[op](m.vectors[b], m.vectors[a], m.vectors[dst])
	if op == program.Turn {
		build.VPABSB(m.vectors[dst], m.vectors[dst])
	}
}
