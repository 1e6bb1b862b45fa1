package main

import "github.com/huedex/huedex/internal/kernel/gen/neon"

const (
	layoutRounding = 4
	layoutStep     = 69
)

// startSums has the sums at R0 and their number in R1.
func startSums() { neon.Emit("MOVD sums_base+0(FP), R0\nMOVD sums_len+8(FP), R1") }

// finishBlock adds the vectors 0 to 3 to the sums, and goes on to the next block.
func finishBlock() {
	neon.Emit("VLD1 (R0), [V10.H8, V11.H8, V12.H8, V13.H8]")
	eachQuarter(0, "sqadd v%[1]d.8h, v%[1]d.8h, v1%[1]d.8h")
	neon.Emit(`
		VST1.P [V0.H8, V1.H8, V2.H8, V3.H8], 64(R0)
		SUBS $32, R1
		BNE block
		RET`)
}

func addOverlaps() {
	neon.Text("addOverlapsNEON", "func(sums []int16, roots [][]uint8, share, weight int16)")
	startSums()
	neon.Emit(`
		MOVH share+48(FP), R2
		VDUP R2, V30.H8
		MOVH weight+50(FP), R2
		VDUP R2, V31.H8
		MOVD $0, R2
	block:
		MOVD roots_base+24(FP), R3
		MOVD roots_len+32(FP), R4`)
	neon.Zero(0, 1, 2, 3)
	neon.Emit("plane:\nMOVD.P 24(R3), R5\nADD R2, R5")
	load("R5", 4)
	eachQuarter(4, `
		umull%[3]s v6.8h, v%[2]d.%[4]s, v%[2]d.%[4]s
		ushr v6.8h, v6.8h, #1
		sqadd v%[1]d.8h, v%[1]d.8h, v6.8h`)
	neon.Emit("SUBS $1, R4\nBNE plane\nADD $32, R2")
	eachQuarter(0, "smin v%[1]d.8h, v%[1]d.8h, v30.8h\nsqrdmulh v%[1]d.8h, v%[1]d.8h, v31.8h")
	finishBlock()
}

func addPlacedOverlaps() {
	const roots, loss, next, scratch pair = 4, 6, 8, 10
	const x, y, spread, bend, rounding single = 20, 21, 22, 23, 24
	neon.Text("addPlacedOverlapsNEON", "func(sums []int16, roots, xs, ys, spreads []uint8, share, weight int16, x, y, spread uint8)")
	startSums()
	constantWords(29, 32767)
	neon.Emit(`
		MOVD roots_base+24(FP), R2
		MOVD xs_base+48(FP), R3
		MOVD ys_base+72(FP), R4
		MOVD spreads_base+96(FP), R5
		MOVH share+120(FP), R6
		VDUP R6, V30.H8
		MOVH weight+122(FP), R6
		VDUP R6, V31.H8
		MOVBU x+124(FP), R6
		VDUP R6, V%d.B16
		MOVBU y+125(FP), R6
		VDUP R6, V%d.B16
		MOVBU spread+126(FP), R6
		VDUP R6, V%d.B16
		VMOVI $%d, V%d.B16
		VMOVI $%d, V%d.B16
		VMOVI $%d, V28.B16
	block:`, x, y, spread, spreadBend, bend, layoutRounding, rounding, layoutStep)
	load("R3", loss)
	gap(loss, loss, x)
	load("R4", next)
	gap(next, next, y)
	length(loss, next, scratch)
	load("R5", next)
	gap(next, next, spread)
	spreadLoss(next, scratch, bend)
	onBytes("uqadd", loss, loss, next)
	onBytes("uqsub", loss, loss, rounding)
	load("R2", roots)
	eachQuarter(roots, `
		umull%[3]s v%[1]d.8h, v%[2]d.%[4]s, v%[2]d.%[4]s
		ushr v%[1]d.8h, v%[1]d.8h, #1
		smin v%[1]d.8h, v%[1]d.8h, v30.8h
		sqrdmulh v%[1]d.8h, v%[1]d.8h, v31.8h`)
	eachQuarter(loss, `
		umull%[3]s v14.8h, v%[2]d.%[4]s, v28.%[4]s
		sub v14.8h, v29.8h, v14.8h
		sqrdmulh v%[1]d.8h, v%[1]d.8h, v14.8h`)
	finishBlock()
}

func firstAtLeast() {
	neon.Text("firstAtLeastNEON", "func(sums []int16, least int16) (first int)")
	startSums()
	neon.Emit(`
		MOVH least+24(FP), R2
		VDUP R2, V4.H8
		MOVD $0, R2
	block:
		VLD1.P 64(R0), [V0.H8, V1.H8, V2.H8, V3.H8]
		smax v0.8h, v0.8h, v1.8h
		smax v2.8h, v2.8h, v3.8h
		smax v0.8h, v0.8h, v2.8h
		cmge v0.8h, v0.8h, v4.8h
		xtn v0.8b, v0.8h
		VMOV V0.D[0], R3
		CBNZ R3, done
		ADD $32, R2
		CMP R1, R2
		BNE block
	done:
		MOVD R2, first+32(FP)
		RET`)
}
