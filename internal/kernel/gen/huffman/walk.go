package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func walkBlocks() {
	TEXT("walkBlocksBMI2", NOSPLIT, "func(walker, data *byte, steps int)")
	Pragma("noescape")
	walker, data, left := Load(Param("walker"), GP64()), Load(Param("data"), GP64()), AllocLocal(8)
	MOVQ(Load(Param("steps"), GP64()), left)
	// The controls of BEXTR are length<<8 | start.
	byteField, bitField, stateField := fetch(U32(29<<8|(lanePosShift+3))), fetch(U32(3<<8|lanePosShift)), fetch(U32(lanePosShift<<8))
	var lanes [walkLanes]reg.GPVirtual
	for i := range lanes {
		lanes[i] = fetch(field(walker, "BlockWalker_lanes").Offset(8 * i))
	}
	window, state, step := GP64(), GP64(), GP64()

	Label("round")
	for i, lane := range lanes {
		BEXTRQ(byteField, lane, step)
		MOVBEQQ(Mem{Base: data, Index: step, Scale: 1}, window)
		BEXTRQ(bitField, lane, step)
		SHLXQ(step, window, window)
		BEXTRQ(stateField, lane, state)
		MOVQ(lane, step)
		SHRQ(U8(laneMarkShift), step)
		MOVQ(lane, field(walker, "BlockWalker_marks").Idx(step, 8))
		ADDQ(field(walker, "BlockWalker_turns").Idx(state, 8), lane)
		MOVWLZX(field(walker, "BlockWalker_tables").Idx(state, 2), step.As32())
		ADDQ(leading(window, walkIndexBits), step)
		MOVWLZX(field(walker, "BlockWalker_steps").Idx(step, 2), step.As32())
		TESTL(step.As32(), step.As32())
		JZ(LabelRef(fmt.Sprint("long", i)))
		Label(fmt.Sprint("step", i))
		ADDQ(step, lane)
	}
	DECQ(left)
	JNZ(LabelRef("round"))
	for i, lane := range lanes {
		MOVQ(lane, field(walker, "BlockWalker_lanes").Offset(8*i))
	}
	RET()

	for i, lane := range lanes {
		Label(fmt.Sprint("long", i))
		// The carry is the class: whether k is above 0.
		class := func() {
			MOVL(lane.As32(), step.As32())
			ANDL(U8(127), step.As32())
			NEGL(step.As32())
		}
		BEXTRQ(stateField, lane, state)
		SHRL(U8(7), state.As32())
		class()
		ADCL(state.As32(), state.As32())
		MOVQ(field(walker, "BlockWalker_codes").Idx(state, 8), state)
		lookUp(state, window, step, fmt.Sprint("found", i))
		MOVBLZX(step.As8(), window.As32())
		SHLL(U8(lanePosShift), window.As32())
		RORXL(U8(8), step.As32(), state.As32())
		MOVBLZX(state.As8(), state.As32())
		class()
		SBBL(step.As32(), step.As32())
		ANDL(U32(256), step.As32())
		ADDL(state.As32(), step.As32())
		MOVWLZX(field(walker, "BlockWalker_symbolSteps").Idx(step, 2), step.As32())
		ADDL(window.As32(), step.As32())
		JMP(LabelRef(fmt.Sprint("step", i)))
	}
}
