// Command lookupneon writes the table lookups that bound distances, for arm64.
package main

import "github.com/huedex/huedex/internal/kernel/gen/neon"

func main() {
	neon.Generate(func() { lookups("addLookupsNEON", true) }, func() { lookups("maxLookupsNEON", false) }, prefetch)
}

func lookups(name string, add bool) {
	// The lanes take two vectors of bytes, or four of words.
	const codes, halves, tables, entries, coarse, fine, words, totals, nibble, limit = 0, 2, 4, 8, 10, 12, 16, 20, 30, 31
	neon.Text(name, "func(totals *[32]uint16, codes, tables *byte, pairs int, limit uint16) uint32")
	neon.Zero(coarse, coarse+1, fine, fine+1)
	neon.Emit(`
		MOVD totals+0(FP), R0
		MOVD codes+8(FP), R1
		MOVD tables+16(FP), R2
		MOVD pairs+24(FP), R3
		MOVHU limit+32(FP), R4
		VDUP R4, V%d.H8
		VMOVI $15, V%d.B16
	pair:
		VLD1.P 32(R1), [V0.B16, V1.B16]
		VLD1.P 64(R2), [V4.B16, V5.B16, V6.B16, V7.B16]`, limit, nibble)
	for i := range 2 {
		neon.Emit("and v%d.16b, v%d.16b, v%d.16b", halves, codes+i, nibble)
		neon.Emit("ushr v%d.16b, v%d.16b, #4", halves+1, codes+i)
		for half := range 2 {
			lookUp := func(table int, combine string, sum int) {
				neon.Emit("tbl v%d.16b, {v%d.16b}, v%d.16b", entries, table, halves+half)
				neon.Emit("%s v%[2]d.16b, v%[2]d.16b, v%d.16b", combine, sum, entries)
			}
			if add {
				lookUp(tables+2*half, "uqadd", coarse+i)
				lookUp(tables+2*half+1, "add", fine+i)
			} else {
				lookUp(tables+2*half, "umax", coarse+i)
			}
		}
	}
	neon.Emit(`
		SUBS $1, R3
		BNE pair
		VLD1 (R0), [V20.H8, V21.H8, V22.H8, V23.H8]`)
	for i := range 4 {
		upper, bytes, combine := [...]string{"", "2"}[i%2], [...]string{"8b", "16b"}[i%2], "umax"
		neon.Emit("ushll%s v%d.8h, v%d.%s, #4", upper, words+i, coarse+i/2, bytes)
		if add {
			neon.Emit("uaddw%s v%[2]d.8h, v%[2]d.8h, v%d.%s", upper, words+i, fine+i/2, bytes)
			combine = "uqadd"
		}
		neon.Emit("%s v%[2]d.8h, v%[2]d.8h, v%d.8h", combine, totals+i, words+i)
		neon.Emit("cmhs v%d.8h, v%d.8h, v%d.8h", words+i, limit, totals+i)
	}
	neon.Emit(`
		VST1 [V20.H8, V21.H8, V22.H8, V23.H8], (R0)
		uzp1 v0.16b, v16.16b, v17.16b
		uzp1 v1.16b, v18.16b, v19.16b`)
	neon.Mask("R0", 0, 1, 2)
	neon.Emit(`
		MOVW R0, ret+40(FP)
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
