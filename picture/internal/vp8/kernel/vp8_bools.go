package kernel

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// vp8Window is the state of the boolean decoder (RFC 6386, 7.3). It is passed by value, so that it stays in registers.
type vp8Window struct {
	// value holds the bits read ahead from the top down, then a 1 to mark their end.
	value uint64
	// span is the range, from 1 to 255. It is normalized before a decision, not after.
	span uint64
}

// decide returns the next bool. Three may follow each [VP8Bools.fill].
func (w vp8Window) decide(odds uint8) (vp8Window, bool) {
	shift := normalizing[uint8(w.span)] & 63
	// This is 1 + (range-1)×odds/256, arranged so that the product need not wait for the shift.
	split := ((w.span*uint64(odds))<<shift + (256 - uint64(odds))) >> 8
	value := w.value << shift
	if value>>56 < split {
		return vp8Window{value, split}, false
	}
	return vp8Window{value - split<<56, w.span<<shift - split}, true
}

// mask is decide without a branch, for bools that cannot be foreseen. It returns 0 or -1.
func (w vp8Window) mask(odds uint8) (vp8Window, int64) {
	shift := normalizing[uint8(w.span)] & 63
	value, span := w.value<<shift, w.span<<shift
	split := (span-1)*uint64(odds)>>8 + 1
	set := uint64(int64(split-1-value>>56) >> 63)
	return vp8Window{value - split<<56&set, split + (span-2*split)&set}, int64(set)
}

// normalizing counts a byte's leading zeros, which is quicker than the instruction that every amd64 has.
var normalizing = [256]uint8{
	0, 7, 6, 6, 5, 5, 5, 5, 4, 4, 4, 4, 4, 4, 4, 4, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3,
	2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
	1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
	1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
}

// VP8Bools is a stream of bools. Past its end it reads zeros.
type VP8Bools struct {
	vp8Window
	// data ends in 4 bytes of padding.
	data []byte
	read int
}

// NewVP8Bools starts on a copy of data.
func NewVP8Bools(data []byte) VP8Bools {
	return VP8Bools{vp8Window: vp8Window{1 << 63, 255}, data: slices.Concat(data, make([]byte, 4))}
}

// fill leaves at least 32 bits in the window.
func (p *VP8Bools) fill(w vp8Window) vp8Window {
	if uint32(w.value) == 0 {
		w.value = p.extend(w.value)
	}
	return w
}

func (p *VP8Bools) extend(value uint64) uint64 {
	word := binary.BigEndian.Uint32(p.data[min(p.read, len(p.data)-4):])
	p.read += 4
	return value&(value-1) | (uint64(word)<<1|1)<<((bits.TrailingZeros64(value)-32)&63)
}

// Overrun reports whether more was decoded than the data holds.
func (p *VP8Bools) Overrun() bool {
	return 8*p.read-(63-bits.TrailingZeros64(p.value)) > 8*(len(p.data)-4)
}

// Bool reads one whose odds of being false are out of 256.
func (p *VP8Bools) Bool(odds uint8) (set bool) {
	p.vp8Window, set = p.fill(p.vp8Window).decide(odds)
	return set
}

// Leaf reads a value. Each node of the tree has its odds and two entries: the next node, or a value negated (8.1).
func (p *VP8Bools) Leaf(tree [][2]int8, odds []uint8) uint8 {
	w := p.vp8Window
	for node := int8(0); ; {
		var set bool
		w, set = p.fill(w).decide(odds[node])
		if set {
			node = tree[node][1]
		} else {
			node = tree[node][0]
		}
		if node <= 0 {
			p.vp8Window = w
			return uint8(-node)
		}
	}
}
