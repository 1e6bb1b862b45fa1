// Command windowsneon writes the dot products of one vector with many, for arm64.
package main

import "github.com/huedex/huedex/internal/kernel/gen/neon"

func main() { neon.Generate(dotWindows) }

func dotWindows() {
	neon.Text("dotWindows", "func(products []int32, values []int16, starts []uint32, vector []int16)")
	neon.Emit(`
		MOVD products_base+0(FP), R0
		MOVD values_base+24(FP), R1
		MOVD starts_base+48(FP), R2
		MOVD starts_len+56(FP), R3
	window:
		MOVWU.P 4(R2), R4
		ADD R4<<1, R1, R4
		MOVD vector_base+72(FP), R5
		MOVD vector_len+80(FP), R6`)
	neon.Zero(16, 17, 18, 19)
	neon.Emit(`
	step:
		VLD1.P 32(R4), [V0.H8, V1.H8]
		VLD1.P 32(R5), [V2.H8, V3.H8]
		smlal v16.4s, v0.4h, v2.4h
		smlal2 v17.4s, v0.8h, v2.8h
		smlal v18.4s, v1.4h, v3.4h
		smlal2 v19.4s, v1.8h, v3.8h
		SUBS $16, R6
		BNE step

		add v16.4s, v16.4s, v17.4s
		add v18.4s, v18.4s, v19.4s
		add v16.4s, v16.4s, v18.4s
		addv s16, v16.4s
		FMOVS.P F16, 4(R0)
		SUBS $1, R3
		BNE window
		RET`)
}
