// Command lookupneon writes the table lookups that bound distances, for arm64.
package main

import (
	layout "github.com/huedex/huedex/internal/kernel/gen/lookuplayout"
	"github.com/huedex/huedex/internal/kernel/gen/neon"
)

func main() {
	neon.Generate(func() { lookups("addLookupsNEON", true) }, func() { lookups("maxLookupsNEON", false) }, prefetch)
}

func lookups(name string, add bool) {
	// A block's lanes take four vectors of bytes, or eight of words.
	const quarters, tables, entries, coarse, fine, words, totals, nibble, limit = 0, 4, 6, 8, 12, 16, 20, 30, 31
	neon.Text(name, "func(blocks *[64]uint16, live []uint32, columns *[16]uint8, count int, limit uint16) (kept int)")
	neon.Emit(`
		MOVD blocks+0(FP), R7
		MOVD live_base+8(FP), R8
		MOVD live_len+16(FP), R9
		MOVHU limit+48(FP), R5
		VDUP R5, V%d.H8
		VMOVI $15, V%d.B16
		MOVD $%d, R10
		// R11 counts the live blocks, and R12 those that are kept.
		MOVD ZR, R11
		MOVD ZR, R12
	block:
		ADD $%d, R11, R4
		CMP R9, R4
		CSEL GE, R11, R4, R4`, limit, nibble, layout.BlockSize, layout.BlocksAhead)
	// locate leaves a live block's number in R13 and its address in R0.
	locate := func(i, offset string) {
		neon.Emit(`
			MOVWU (R8)(%[1]s<<2), R13
			MADD R10, R7, R13, R0
			MOVWU %[3]d(R0), %[2]s
			LSL $5, %[2]s`, i, offset, layout.BlockIndex)
	}
	locate("R4", "R4")
	locate("R11", "R3")
	for i := range 4 {
		neon.Zero(coarse+i, fine+i)
	}
	neon.Emit(`
		MOVD columns+32(FP), R1
		MOVD count+40(FP), R2
		CBZ R2, widen
	column:
		VLD1.P 32(R1), [V4.B16, V5.B16]
		MOVD.P %[1]d(R1), R5
		ADD R4, R5, R6
		PRFM (R6), PLDL1KEEP
		ADD R3, R5
		VLD1 (R5), [V0.B16, V1.B16]
		ushr v2.16b, v0.16b, #4
		ushr v3.16b, v1.16b, #4
		and v0.16b, v0.16b, v%[2]d.16b
		and v1.16b, v1.16b, v%[2]d.16b`, layout.ColumnSize-layout.ColumnCodes, nibble)
	for i := range 4 {
		lookUp := func(table int, combine string, sum int) {
			neon.Emit("tbl v%d.16b, {v%d.16b}, v%d.16b", entries, table, quarters+i)
			neon.Emit("%s v%[2]d.16b, v%[2]d.16b, v%d.16b", combine, sum, entries)
		}
		if add {
			lookUp(tables, "uqadd", coarse+i)
			lookUp(tables+1, "add", fine+i)
		} else {
			lookUp(tables, "umax", coarse+i)
		}
	}
	neon.Emit(`
		SUBS $1, R2
		BNE column
	widen:`)
	for half, mask := range []string{"R1", "R2"} {
		neon.Emit("VLD1 (R0), [V20.H8, V21.H8, V22.H8, V23.H8]")
		for i := range 4 {
			upper, bytes, combine := [...]string{"", "2"}[i%2], [...]string{"8b", "16b"}[i%2], "umax"
			neon.Emit("ushll%s v%d.8h, v%d.%s, #4", upper, words+i, coarse+2*half+i/2, bytes)
			if add {
				neon.Emit("uaddw%s v%[2]d.8h, v%[2]d.8h, v%d.%s", upper, words+i, fine+2*half+i/2, bytes)
				combine = "uqadd"
			}
			neon.Emit("%s v%[2]d.8h, v%[2]d.8h, v%d.8h", combine, totals+i, words+i)
			neon.Emit("cmhs v%d.8h, v%d.8h, v%d.8h", words+i, limit, totals+i)
		}
		neon.Emit(`
			VST1.P [V20.H8, V21.H8, V22.H8, V23.H8], 64(R0)
			uzp1 v0.16b, v16.16b, v17.16b
			uzp1 v1.16b, v18.16b, v19.16b`)
		neon.Mask(mask, 0, 1, 2)
	}
	neon.Emit(`
		ORR R2<<32, R1
		// The totals have led up to the bits.
		MOVD (R0), R2
		ANDS R2, R1
		MOVD R1, (R0)
		MOVW R13, (R8)(R12<<2)
		CINC NE, R12, R12
		ADD $1, R11
		CMP R9, R11
		BLT block
		MOVD R12, kept+56(FP)
		RET`)
}

func prefetch() {
	neon.Text("prefetch", "func(data []byte)")
	neon.Emit(`
		MOVD data_base+0(FP), R0
		MOVD data_len+8(FP), R1
		ADD R0, R1
		AND $-64, R0
	line:
		PRFM (R0), PLDL1KEEP
		ADD $64, R0
		CMP R1, R0
		BLO line
		RET`)
}
