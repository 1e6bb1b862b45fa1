// Command idctneon writes the inverse DCTs, for arm64.
package main

import (
	"fmt"
	"math"

	. "github.com/huedex/huedex/internal/kernel/gen/neon"
)

// A vector holds one frequency of four blocks, so nothing is transposed until the samples are bytes.
func main() {
	Generate(func() {
		for size := 1; size <= 8; size *= 2 {
			inverseDCT(size)
		}
	})
}

func transform(c []V) []V {
	if len(c) == 1 {
		return c
	}
	var evenTerms []V
	for i := 0; i < len(c); i += 2 {
		evenTerms = append(evenTerms, c[i])
	}
	even, out := transform(evenTerms), make([]V, len(c))
	for i, odd := range oddPart(c) {
		out[i], out[len(c)-1-i] = Add(even[i], odd), Sub(even[i], odd)
	}
	return out
}

func oddPart(c []V) []V {
	switch len(c) {
	case 2:
		return c[1:]
	case 4:
		o0 := Add(c[1], c[3])
		return []V{o0, Sub(Mul(Sub(c[1], c[3]), Const(math.Sqrt2)), o0)}
	}
	sum17, diff17, sum53, diff53 := Add(c[1], c[7]), Sub(c[1], c[7]), Add(c[5], c[3]), Sub(c[5], c[3])
	rotated, o0 := Mul(Add(diff53, diff17), Const(1.847759065)), Add(sum17, sum53)
	o1 := Sub(Sub(rotated, Mul(diff53, Const(2.613125930))), o0)
	o2 := Sub(Mul(Sub(sum17, sum53), Const(math.Sqrt2)), o1)
	return []V{o0, o1, o2, Sub(Sub(rotated, Mul(diff17, Const(1.082392200))), o2)}
}

func inverseDCT(size int) {
	Text(fmt.Sprintf("inverseDCT%dNEON", size), "func(samples []uint8, coefficients []int16, scales *[64]float32, stride int)")
	samples, coefficients, stride := Base("samples"), Base("coefficients"), Param("stride")
	rowBytes, scratch := General("MUL %s, %s", General("MOVD $%d", size), stride), Local(16*size*size)
	scaleStep := General("MOVD $%d", 4*size)
	Loop("blocks", Param("stride"), 4, func() {
		line, scales, between := General("MOVD %s", coefficients), Param("scales"), General("MOVD %s", scratch)
		Repeat("column", size, func() {
			column, at := make([]V, size), General("MOVD %s", line)
			for v := range column {
				terms := Set("FMOVD (%[2]s), F%[1]d \n ADD %[3]s<<1, %[2]s \n sshll v%[1]d.4s, v%[1]d.4h, #0", at, rowBytes)
				scale := Set("VLD1R.P (%[2]s)(%[3]s), [V%[1]d.S4]", scales, scaleStep)
				column[v] = Mul(Op("scvtf.4s", terms), scale)
			}
			Put(between, transform(column)...)
			Emit("ADD %s<<1, %s \n SUB $%d, %s", stride, line, 4*size*size-4, scales)
		})
		in, out := General("MOVD %s", scratch), General("MOVD %s", samples)
		Repeat("row", size, func() {
			row := make([]V, size)
			for u := range row {
				row[u] = Load(in, 16*size*u)
			}
			row[0] = Add(row[0], Const(128))
			storeRow(transform(row), out)
			Emit("ADD $16, %s \n ADD %s, %s", in, rowBytes, out)
		})
		Emit("ADD $8, %s \n ADD $%d, %s", coefficients, 4*size, samples)
	})
	Emit("RET")
}

// storeRow writes one row of samples for four blocks.
func storeRow(row []V, out R) {
	// byBlock brings together four samples of each block.
	byBlock := func(s []V) V {
		bytes := Narrow("sqxtun", "8h", Nearest(s[0], s[1]), Nearest(s[2], s[3]))
		return Set("tbl v%d.16b, {v%d.16b}, v%d.16b", bytes, Bits(0x0d0905010c080400, 0x0f0b07030e0a0602))
	}
	switch len(row) {
	case 1:
		Emit("sqxtn v%[1]d.4h, v%[1]d.4s \n sqxtun v%[1]d.8b, v%[1]d.8h \n FMOVS F%[1]d, (%[2]s)", Op("fcvtns.4s", row[0]), out)
	case 2:
		pairs := Nearest(Op("zip1.4s", row...), Op("zip2.4s", row...))
		Emit("sqxtun v%[1]d.8b, v%[1]d.8h \n FMOVD F%[1]d, (%[2]s)", pairs, out)
	case 4:
		Emit("FMOVQ F%d, (%s)", byBlock(row), out)
	case 8:
		left, right := byBlock(row), byBlock(row[4:])
		Emit("FSTPQ (F%d, F%d), (%s)", Op("zip1.4s", left, right), Op("zip2.4s", left, right), out)
	}
}
