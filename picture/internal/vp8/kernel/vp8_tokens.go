package kernel

// VP8TokenOdds is by a coefficient's position, its context, and the node of the token tree.
// The sizes are rounded up.
type VP8TokenOdds [16][4][16]uint8

// vp8Zigzag gives each coefficient's row, times 16, plus its column.
var vp8Zigzag = [16]uint8{
	0x00, 0x01, 0x10, 0x20, 0x11, 0x02, 0x03, 0x12, 0x21, 0x30, 0x31, 0x22, 0x13, 0x23, 0x32, 0x33,
}

// VP8Blocks is a rectangle of blocks of one kind, to be read into strips from a column on.
type VP8Blocks struct {
	Odds *VP8TokenOdds
	// Steps are the DC and AC quantizers.
	Steps [2]int16
	// First is the first coefficient that is coded: 0 or 1.
	First  uint
	Strips []VP8Strip
	Column int
	// Above and Left are 1 for each neighbor that had tokens, and are updated.
	Above, Left []uint8
}

// ReadBlocks sets the coefficients that are not zero, and reports whether any block has tokens.
func (p *VP8Bools) ReadBlocks(b *VP8Blocks) bool {
	_, _, _ = b.Strips[len(b.Left)-1][0][b.Column+4*len(b.Above)-1], b.Above[0], b.Odds[b.First]
	return readBlocks(p, b)
}

func readBlocksPlain(p *VP8Bools, b *VP8Blocks) (coded bool) {
	w, starts := p.vp8Window, &b.Odds[b.First%16]
	for y, left := range b.Left {
		for x, above := range b.Above {
			odds := &starts[(left+above)%4]
			var more bool
			w, more = p.fill(w).decide(odds[0])
			left = 0
			if more {
				w = p.readCoefficients(w, b, odds, &b.Strips[y], uint8(b.Column+4*x))
				left, coded = 1, true
			}
			b.Above[x] = left
		}
		b.Left[y] = left
	}
	p.vp8Window = w
	return coded
}

// readCoefficients reads and dequantizes the block at column x, which is known not to be empty (13.2).
func (p *VP8Bools) readCoefficients(w vp8Window, b *VP8Blocks, odds *[16]uint8, strip *VP8Strip, x uint8) vp8Window {
	for i := b.First; ; {
		var set bool
		w, set = p.fill(w).decide(odds[1])
		if !set {
			i++
			if i >= 16 {
				return w
			}
			odds = &b.Odds[i][0]
			continue
		}
		value, context := int16(1), 1
		w, set = w.decide(odds[2])
		if set {
			w, value = p.readLarge(w, odds)
			context = 2
		}
		var negative int64
		w, negative = w.mask(128)
		at := vp8Zigzag[i%16]
		strip[at/16%4][(x+at)%16] = (value ^ int16(negative) - int16(negative)) * b.Steps[(i+15)/16%2]
		i++
		if i >= 16 {
			return w
		}
		odds = &b.Odds[i][context]
		w, set = p.fill(w).decide(odds[0])
		if !set {
			return w
		}
	}
}

// vp8ExtraOdds are for the bits that follow a token of each category. A 0 ends them.
var vp8ExtraOdds = [...][16]uint8{
	{159}, {165, 145}, {173, 148, 140}, {176, 155, 140, 135}, {180, 157, 141, 134, 130},
	{254, 254, 243, 230, 196, 177, 153, 140, 133, 130, 129},
}

// readLarge reads a magnitude of 2 or more, and leaves enough in the window for its sign.
func (p *VP8Bools) readLarge(w vp8Window, odds *[16]uint8) (vp8Window, int16) {
	var set bool
	var bit, high, extra int64
	w, set = w.decide(odds[3])
	if !set {
		w, set = p.fill(w).decide(odds[4])
		if !set {
			return w, 2
		}
		w, bit = w.mask(odds[5])
		return w, 3 - int16(bit)
	}
	var category int64
	w, set = p.fill(w).decide(odds[6])
	if !set {
		w, bit = w.mask(odds[7])
		category = -bit
	} else {
		w, high = w.mask(odds[8])
		w, bit = w.mask(odds[9-high])
		category = 2 - 2*high - bit
	}
	for _, odds := range &vp8ExtraOdds[category] {
		if odds == 0 {
			break
		}
		w, bit = p.fill(w).mask(odds)
		extra = 2*extra - bit
	}
	return w, int16(3 + 2<<category + extra)
}
