package vp8

import "github.com/huedex/huedex/picture/internal/vp8/kernel"

// partition reads the fields of a header from a stream of bools.
type partition struct{ kernel.VP8Bools }

func (p *partition) flag() bool { return p.Bool(128) }

func (p *partition) literal(size int) (n int) {
	for range size {
		if n *= 2; p.flag() {
			n++
		}
	}
	return n
}

// optional reads a flag and, if it is set, a magnitude and a sign.
func (p *partition) optional(size int) (n int) {
	if p.flag() {
		if n = p.literal(size); p.flag() {
			return -n
		}
	}
	return n
}

// The kinds of block (13.3). A Y2 block holds the DC terms of the 16 luma blocks.
const (
	lumaAfterY2 = iota
	y2
	chroma
	luma
)

// spreadDC takes the inverse Walsh-Hadamard transform of a Y2 block (14.3) as the
// DC terms of the luma blocks. It clears the block, and reports whether any term is set.
func spreadDC(strips *[4]kernel.VP8Strip, block *kernel.VP8Strip) bool {
	hadamard := func(a, b, c, d int32) (_, _, _, _ int32) {
		return a + d + b + c, a - d + b - c, a + d - b - c, a - d - b + c
	}
	var rows [4][4]int32
	for x := range 4 {
		rows[0][x], rows[1][x], rows[2][x], rows[3][x] = hadamard(int32(block[0][x]), int32(block[1][x]), int32(block[2][x]), int32(block[3][x]))
	}
	*block = kernel.VP8Strip{}
	var terms int32
	for y := range rows {
		row, dc := &rows[y], &strips[y][0]
		a, b, c, d := hadamard(row[0]+3, row[1], row[2], row[3])
		dc[0], dc[4], dc[8], dc[12] = int16(a>>3), int16(b>>3), int16(c>>3), int16(d>>3)
		terms |= a | b | c | d
	}
	return terms>>3 != 0
}
