package vp8

import "github.com/huedex/huedex/internal/kernel"

// The kinds of block (13.3). A Y2 block holds the DC terms of the 16 luma blocks.
const (
	lumaAfterY2 = iota
	y2
	chroma
	luma
)

// tokenOdds is by a coefficient's position, its context, and the node of the token tree. The sizes are rounded up.
type tokenOdds [16][4][16]uint8

// zigzag gives the row and column of each coefficient.
var zigzag = [16][2]uint8{
	{0, 0}, {0, 1}, {1, 0}, {2, 0}, {1, 1}, {0, 2}, {0, 3}, {1, 2},
	{2, 1}, {3, 0}, {3, 1}, {2, 2}, {1, 3}, {2, 3}, {3, 2}, {3, 3},
}

// blocks is a rectangle of blocks of one kind, to be read into strips from a column on.
type blocks struct {
	odds   *tokenOdds
	steps  [2]int16
	first  uint
	strips []kernel.VP8Strip
	column int
	// above and left are 1 for each neighbor that had tokens, and are updated.
	above, left []uint8
}

// readBlocks reports whether any block has tokens. Most have none, and take one decision.
func (p *partition) readBlocks(b *blocks) (coded bool) {
	w, starts := p.window, &b.odds[b.first%16]
	for y, left := range b.left {
		for x, above := range b.above {
			odds := &starts[(left+above)%4]
			var more bool
			w, more = p.fill(w).decide(odds[0])
			if left = 0; more {
				w, left, coded = p.readCoefficients(w, b, odds, &b.strips[y], uint8(b.column+4*x)), 1, true
			}
			b.above[x] = left
		}
		b.left[y] = left
	}
	p.window = w
	return coded
}

// readCoefficients reads and dequantizes a block that is known not to be empty (13.2).
func (p *partition) readCoefficients(w window, b *blocks, odds *[16]uint8, strip *kernel.VP8Strip, column uint8) window {
	for i := b.first; ; {
		var set bool
		if w, set = p.fill(w).decide(odds[1]); !set {
			if i++; i >= 16 {
				return w
			}
			odds = &b.odds[i][0]
			continue
		}
		value, context := int16(1), 1
		if w, set = w.decide(odds[2]); set {
			w, value = p.readLarge(w, odds)
			context = 2
		}
		var negative int64
		w, negative = w.mask(128)
		at := zigzag[i%16]
		strip[at[0]%4][(column+at[1])%16] = (value ^ int16(negative) - int16(negative)) * b.steps[(i+15)/16%2]
		if i++; i >= 16 {
			return w
		}
		odds = &b.odds[i][context]
		if w, set = p.fill(w).decide(odds[0]); !set {
			return w
		}
	}
}

// extraOdds are for the bits that follow a token of each category.
var extraOdds = [...][]uint8{
	{159}, {165, 145}, {173, 148, 140}, {176, 155, 140, 135}, {180, 157, 141, 134, 130},
	{254, 254, 243, 230, 196, 177, 153, 140, 133, 130, 129},
}

// readLarge reads a magnitude of 2 or more, and leaves enough in the window for its sign.
func (p *partition) readLarge(w window, odds *[16]uint8) (window, int16) {
	var set bool
	var bit, high, extra int64
	if w, set = w.decide(odds[3]); !set {
		if w, set = p.fill(w).decide(odds[4]); !set {
			return w, 2
		}
		w, bit = w.mask(odds[5])
		return w, 3 - int16(bit)
	}
	var category int64
	if w, set = p.fill(w).decide(odds[6]); !set {
		w, bit = w.mask(odds[7])
		category = -bit
	} else {
		w, high = w.mask(odds[8])
		w, bit = w.mask(odds[9-high])
		category = 2 - 2*high - bit
	}
	for _, odds := range extraOdds[category] {
		w, bit = p.fill(w).mask(odds)
		extra = 2*extra - bit
	}
	return w, int16(3 + 2<<category + extra)
}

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
