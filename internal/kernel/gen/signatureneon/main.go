// Command signatureneon writes the kernels that compare color signatures and
// spatial histograms, for arm64. A block of 32 bytes is two vectors in a row.
package main

import "github.com/huedex/huedex/internal/kernel/gen/neon"

// These repeat the constants of package kernel.
const (
	colorX = iota
	colorY
	colorZ
	shareSize
	placeX
	placeY
	spreadSize

	shareBend  = 17
	shareLimit = 73
	spreadBend = 34
)

func main() {
	neon.Generate(leastLosses, lossesWithin, bestMatches, addOverlaps, addPlacedOverlaps, firstAtLeast)
}

// A pair is the number of the first of two vectors. A single is one vector that serves both.
type (
	pair   int
	single int
)

// onBytes emits an instruction for each half of a block.
func onBytes(mnemonic string, result, a pair, b any) {
	for half := range pair(2) {
		if other, isPair := b.(pair); isPair {
			neon.Emit("%s v%d.16b, v%d.16b, v%d.16b", mnemonic, result+half, a+half, other+half)
		} else {
			neon.Emit("%s v%d.16b, v%d.16b, v%d.16b", mnemonic, result+half, a+half, b)
		}
	}
}

// load reads the next block at a pointer.
func load(pointer string, into pair) {
	neon.Emit("VLD1.P 32(%s), [V%d.B16, V%d.B16]", pointer, into, into+1)
}

// gap finishes the size of a saturating difference.
func gap(result, a pair, b any) {
	onBytes("sqsub", result, a, b)
	neon.Emit("abs v%[1]d.16b, v%[1]d.16b\nabs v%[2]d.16b, v%[2]d.16b", result, result+1)
}

// length leaves its result in a.
func length(a, b, scratch pair) {
	onBytes("uqadd", scratch, a, b)
	onBytes("umax", a, a, b)
	onBytes("urhadd", a, a, scratch)
}

func spreadLoss(gap, scratch pair, bend single) {
	onBytes("umin", scratch, gap, bend)
	onBytes("add", gap, gap, scratch)
}

func constantWords(into single, value int) {
	neon.Emit("MOVD $%d, R9\nVDUP R9, V%d.H8", value, into)
}

func leastLosses() {
	// The vectors below 14 hold a block's entry.
	const least, color, loss, share, next, scratch pair = 14, 16, 18, 20, 22, 24
	const absent, bend, limit, otherBend, neutral single = 27, 28, 29, 30, 31
	neon.Text("leastLossesNEON", "func(forward, backward [][32]uint8, query, block []byte, neutral uint8)")
	neon.Emit(`
		MOVD forward_base+0(FP), R0
		MOVD forward_len+8(FP), R1
		MOVD backward_base+24(FP), R2
		MOVD backward_len+32(FP), R3
		MOVD query_base+48(FP), R4
		MOVD block_base+72(FP), R5
		MOVBU neutral+96(FP), R6
		VDUP R6, V%d.B16
		VMOVI $128, V%d.B16
		VMOVI $%d, V%d.B16
		VMOVI $%d, V%d.B16
		VMOVI $%d, V%d.B16
		ADD R1<<5, R0, R1
		VMOVI $255, V0.B16
		MOVD R0, R6
	clear:
		VST1.P [V0.B16], 16(R6)
		CMP R1, R6
		BNE clear
	block:`, neutral, absent, shareBend, bend, shareLimit, limit, spreadBend, otherBend)
	for feature := range pair(spreadSize + 1) {
		load("R5", 2*feature)
	}
	onBytes("cmgt", least, 2*colorZ, absent)
	onBytes("orr", least, least, neutral)
	neon.Emit("MOVD R0, R6\nMOVD R4, R7\nquery:")
	nextGap := func(into, feature pair) {
		load("R7", into)
		gap(into, 2*feature, into)
	}
	nextGap(color, colorX)
	nextGap(next, colorY)
	length(color, next, scratch)
	nextGap(next, colorZ)
	length(color, next, scratch)
	nextGap(share, shareSize)
	onBytes("umin", scratch, share, bend)
	onBytes("umin", share, share, limit)
	onBytes("add", share, share, scratch)
	nextGap(loss, placeX)
	nextGap(next, placeY)
	length(loss, next, scratch)
	nextGap(next, spreadSize)
	spreadLoss(next, scratch, otherBend)
	onBytes("urhadd", loss, loss, next)
	onBytes("uqadd", loss, loss, share)
	onBytes("uqadd", loss, loss, color)
	onBytes("umin", least, least, loss)
	neon.Emit("VLD1 (R6), [V%d.B16, V%d.B16]", next, next+1)
	onBytes("umin", next, next, loss)
	neon.Emit(`
		VST1.P [V%d.B16, V%d.B16], 32(R6)
		CMP R1, R6
		BNE query
		VST1.P [V%d.B16, V%d.B16], 32(R2)
		SUBS $1, R3
		BNE block
		RET`, next, next+1, least, least+1)
}

// eachQuarter emits lines for each 8 of a block's 32 lanes. In them, %[1]d is the
// quarter, %[2]d the vector of a pair that has its bytes, %[3]s the suffix of an
// instruction that widens them, and %[4]s their shape.
func eachQuarter(bytes pair, lines string) {
	for quarter := range 4 {
		neon.Emit(lines, quarter, int(bytes)+quarter/2, []string{"", "2"}[quarter%2], []string{"8b", "16b"}[quarter%2])
	}
}

func lossesWithin() {
	neon.Text("lossesWithinNEON", "func(losses [][32]uint8, weights []int16, limit int16) (mask uint32)")
	neon.Zero(0, 1, 2, 3)
	constantWords(30, 32767)
	neon.Emit(`
		VMOVI $24, V31.B16
		MOVD losses_base+0(FP), R0
		MOVD losses_len+8(FP), R1
		MOVD weights_base+24(FP), R2
	loop:
		VLD1R.P 2(R2), [V6.H8]`)
	load("R0", 4)
	eachQuarter(4, `
		ushll%[3]s v7.8h, v%[2]d.%[4]s, #7
		umull%[3]s v8.8h, v%[2]d.%[4]s, v31.%[4]s
		sub v8.8h, v30.8h, v8.8h
		sqrdmulh v7.8h, v7.8h, v8.8h
		sqrdmulh v7.8h, v7.8h, v6.8h
		add v%[1]d.8h, v%[1]d.8h, v7.8h`)
	neon.Emit(`
		SUBS $1, R1
		BNE loop
		MOVH limit+48(FP), R0
		VDUP R0, V6.H8`)
	eachQuarter(0, "cmge v%[1]d.8h, v6.8h, v%[1]d.8h")
	neon.Emit("uzp1 v0.16b, v0.16b, v1.16b\nuzp1 v1.16b, v2.16b, v3.16b")
	neon.Mask("R0", 0, 1, 2)
	neon.Emit("MOVW R0, mask+56(FP)\nRET")
}
