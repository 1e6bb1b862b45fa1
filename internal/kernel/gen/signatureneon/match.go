package main

import "github.com/huedex/huedex/internal/kernel/gen/neon"

// bestMatches keeps an entry's features in the vectors from 16 on, and a group's in the pairs below 14.
func bestMatches() {
	const entry = 16
	neon.Text("bestMatchesNEON", "func(forward [][8]float32, query [][7][8]float32, entries [][7]float32) (backward float32)")
	neon.Zero(31)
	neon.Emit(`
		MOVD entries_base+48(FP), R3
		MOVD entries_len+56(FP), R4
		MOVD $0x3f800000, R0
		VDUP R0, V30.S4
	entry:
		MOVD forward_base+0(FP), R0
		MOVD query_base+24(FP), R1
		MOVD query_len+32(FP), R2`)
	for f := range spreadSize + 1 {
		neon.Emit("VLD1R.P 4(R3), [V%d.S4]", entry+f)
	}
	neon.Zero(29)
	neon.Emit("group:\nVLD1 (R0), [V14.S4, V15.S4]")
	for f := range pair(spreadSize + 1) {
		load("R1", 2*f)
	}
	for half := range 2 {
		nearness := func(result int, axes ...int) {
			neon.Zero(result)
			for _, f := range axes {
				neon.Emit("fsub v26.4s, v%d.4s, v%d.4s\nfmla v%d.4s, v26.4s, v26.4s", entry+f, 2*f+half, result)
			}
			neon.Emit("fsqrt v%[1]d.4s, v%[1]d.4s\nfsub v%[1]d.4s, v30.4s, v%[1]d.4s", result)
		}
		nearness(24, placeX, placeY)
		nearness(25, colorX, colorY, colorZ)
		for _, f := range []int{shareSize, spreadSize} {
			neon.Emit(`
				fmin v26.4s, v%[1]d.4s, v%[2]d.4s
				fmax v27.4s, v%[1]d.4s, v%[2]d.4s
				fdiv v26.4s, v26.4s, v27.4s
				fadd v24.4s, v24.4s, v26.4s`, entry+f, 2*f+half)
		}
		neon.Emit(`
			fmul v24.4s, v24.4s, v25.4s
			fmax v29.4s, v29.4s, v24.4s
			fmax v%[1]d.4s, v%[1]d.4s, v24.4s`, 14+half)
	}
	neon.Emit(`
		VST1.P [V14.S4, V15.S4], 32(R0)
		SUBS $1, R2
		BNE group
		// Floats that are not negative order as their bits do.
		umaxv s29, v29.4s
		fadd v31.4s, v31.4s, v29.4s
		SUBS $1, R4
		BNE entry
		FMOVS F31, backward+72(FP)
		RET`)
}
