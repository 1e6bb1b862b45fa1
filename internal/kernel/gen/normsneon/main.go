// Command normsneon writes the distances between two vectors, for arm64.
package main

import "github.com/huedex/huedex/internal/kernel/gen/neon"

func main() { neon.Generate(differenceNorms, squaredDistance) }

func differenceNorms() {
	neon.Text("differenceNormsNEON", "func(values *byte, center, weights *uint16, n int) (sum, squares, largest uint64)")
	neon.Zero(16, 17, 18, 19, 20, 21, 22)
	neon.Emit(`
		MOVD values+0(FP), R0
		MOVD center+8(FP), R1
		MOVD weights+16(FP), R2
		MOVD n+24(FP), R3
	eight:
		VLD1.P 16(R0), [V0.H8]
		VLD1.P 16(R1), [V1.H8]
		VLD1.P 16(R2), [V2.H8]
		uabd v0.8h, v0.8h, v1.8h
		umull v3.4s, v0.4h, v2.4h
		umull2 v4.4s, v0.8h, v2.8h
		add v16.4s, v16.4s, v3.4s
		add v17.4s, v17.4s, v4.4s
		umlal v18.2d, v3.2s, v3.2s
		umlal2 v19.2d, v3.4s, v3.4s
		umlal v20.2d, v4.2s, v4.2s
		umlal2 v21.2d, v4.4s, v4.4s
		umax v3.4s, v3.4s, v4.4s
		umax v22.4s, v22.4s, v3.4s
		SUBS $8, R3
		BNE eight

		uaddlp v16.2d, v16.4s
		uadalp v16.2d, v17.4s
		add v18.2d, v18.2d, v19.2d
		add v20.2d, v20.2d, v21.2d
		add v18.2d, v18.2d, v20.2d
		addp v16.2d, v16.2d, v18.2d
		umaxv s22, v22.4s
		VMOV V16.D[0], R0
		VMOV V16.D[1], R1
		VMOV V22.S[0], R2
		MOVD R0, sum+32(FP)
		MOVD R1, squares+40(FP)
		MOVD R2, largest+48(FP)
		RET`)
}

func squaredDistance() {
	neon.Text("squaredDistanceNEON", "func(a, b []byte) (sum uint64)")
	neon.Zero(16, 17)
	neon.Emit(`
		MOVD a_base+0(FP), R0
		MOVD a_len+8(FP), R2
		MOVD b_base+24(FP), R1
	sixteen:
		VLD1.P 16(R0), [V0.B16]
		VLD1.P 16(R1), [V1.B16]
		uabd v0.16b, v0.16b, v1.16b
		umull v1.8h, v0.8b, v0.8b
		umull2 v2.8h, v0.16b, v0.16b
		uadalp v16.4s, v1.8h
		uadalp v17.4s, v2.8h
		SUBS $16, R2
		BNE sixteen

		add v16.4s, v16.4s, v17.4s
		uaddlv d16, v16.4s
		FMOVD F16, sum+48(FP)
		RET`)
}
