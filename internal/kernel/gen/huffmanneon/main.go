// Command huffmanneon writes the block walker, for arm64. It uses no vectors, but
// keeps its lanes in registers and takes half the instructions of compiled Go.
package main

import . "github.com/huedex/huedex/internal/kernel/gen/neon"

const walkLanes = 6

func main() { Generate(walkBlocks) }

func walkBlocks() {
	Text("walkBlocks", "func(walker, data *byte, steps int)")
	walker, data := Param("walker"), Param("data")
	field := func(name string) R { return General("ADD $BlockWalker_%s, %s", name, walker) }
	marks, turns, tables, steps := field("marks"), field("turns"), field("tables"), field("steps")
	codes, symbolSteps := field("codes"), field("symbolSteps")
	var lanes [walkLanes]R
	for i := range lanes {
		lanes[i] = General("MOVD (BlockWalker_lanes+%d)(%s)", 8*i, walker)
	}
	window, state, step := General("MOVD ZR"), General("MOVD ZR"), General("MOVD ZR")
	Loop("round", Param("steps"), 1, func() {
		for i, lane := range lanes {
			Emit(`
				UBFX $(const_lanePosShift+3), %[1]s, $29, %[2]s
				MOVD (%[4]s)(%[2]s), %[2]s
				UBFX $const_lanePosShift, %[1]s, $3, %[3]s
				REV %[2]s, %[2]s
				LSL %[3]s, %[2]s
				LSR $const_laneMarkShift, %[1]s, %[3]s
				MOVD %[1]s, (%[5]s)(%[3]s<<3)`, lane, window, step, data, marks)
			Emit(`
				AND $(const_laneStates-1), %[1]s, %[4]s
				MOVHU (%[6]s)(%[4]s<<1), %[3]s
				MOVD (%[5]s)(%[4]s<<3), %[4]s
				ADD %[2]s>>(64-const_walkIndexBits), %[3]s
				MOVHU (%[7]s)(%[3]s<<1), %[3]s
				ADD %[4]s, %[1]s
				CBZ %[3]s, long%[8]d
			step%[8]d:
				ADD %[3]s, %[1]s`, lane, window, step, state, turns, tables, steps, i)
		}
	})
	for i, lane := range lanes {
		Emit("MOVD %s, (BlockWalker_lanes+%d)(%s)", lane, 8*i, walker)
	}
	class, code := General("MOVD ZR"), state
	Emit("RET")

	// These codes are longer than the index, and so are never in Huffman.short.
	for i, lane := range lanes {
		Emit(`
		long%[5]d:
			TST $127, %[1]s
			CSET NE, %[2]s
			UBFX $7, %[1]s, $(const_lanePosShift-7), %[3]s
			ADD %[3]s<<1, %[2]s, %[3]s
			MOVD (%[4]s)(%[3]s<<3), %[3]s`, lane, class, code, codes, i)
		Emit(`
			MOVWU Huffman_firstLong(%[1]s), %[3]s
			LSR $48, %[2]s
			SUBW %[3]s, %[2]s
			MOVWU Huffman_lastLong(%[1]s), %[3]s
			CMPW %[3]s, %[2]s
			CSEL LO, %[2]s, %[3]s, %[2]s
			ADD %[2]s<<1, %[1]s
			MOVBU Huffman_long(%[1]s), %[2]s
			MOVBU (Huffman_long+1)(%[1]s), %[3]s
			ADD %[4]s<<8, %[3]s
			MOVHU (%[5]s)(%[3]s<<1), %[3]s
			ADD %[2]s<<const_lanePosShift, %[3]s
			B step%[6]d`, code, window, step, class, symbolSteps, i)
	}
}
