package vp8

import (
	"encoding/binary"
	"math/bits"
)

// window is the state of the boolean decoder (7.3). It is passed by value, so that it stays in registers.
type window struct {
	// value holds the bits read ahead from the top down, then a 1 to mark their end.
	value uint64
	// span is the range, from 1 to 255. It is normalized before a decision, not after.
	span uint64
}

// decide returns the next bool. Three may follow each [partition.fill].
func (w window) decide(odds uint8) (window, bool) {
	shift := normalizing[uint8(w.span)] & 63
	// This is 1 + (range-1)×odds/256, arranged so that the product need not wait for the shift.
	split := ((w.span*uint64(odds))<<shift + (256 - uint64(odds))) >> 8
	value := w.value << shift
	if value>>56 < split {
		return window{value, split}, false
	}
	return window{value - split<<56, w.span<<shift - split}, true
}

// mask is decide without a branch, for bools that cannot be foreseen. It returns 0 or -1.
func (w window) mask(odds uint8) (window, int64) {
	shift := normalizing[uint8(w.span)] & 63
	value, span := w.value<<shift, w.span<<shift
	split := (span-1)*uint64(odds)>>8 + 1
	set := uint64(int64(split-1-value>>56) >> 63)
	return window{value - split<<56&set, split + (span-2*split)&set}, int64(set)
}

// normalizing counts a byte's leading zeros, which is quicker than the instruction that every amd64 has.
var normalizing = [256]uint8{
	0, 7, 6, 6, 5, 5, 5, 5, 4, 4, 4, 4, 4, 4, 4, 4, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3,
	2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
	1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
	1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
}

// partition is a stream of bools. Past its end it reads zeros.
type partition struct {
	window
	data []byte
	read int
}

func newPartition(data []byte) partition { return partition{window: window{1 << 63, 255}, data: data} }

// fill leaves at least 32 bits in the window.
func (p *partition) fill(w window) window {
	if uint32(w.value) == 0 {
		w.value = p.extend(w.value)
	}
	return w
}

func (p *partition) extend(value uint64) uint64 {
	var word [4]byte
	if p.read+4 <= len(p.data) {
		word = [4]byte(p.data[p.read:])
	} else {
		copy(word[:], p.data[min(p.read, len(p.data)):])
	}
	p.read += 4
	return value&(value-1) | (uint64(binary.BigEndian.Uint32(word[:]))<<1|1)<<((bits.TrailingZeros64(value)-32)&63)
}

// overrun reports whether more was decoded than the data holds.
func (p *partition) overrun() bool {
	return 8*p.read-(63-bits.TrailingZeros64(p.value)) > 8*len(p.data)
}

func (p *partition) bool(odds uint8) (set bool) {
	p.window, set = p.fill(p.window).decide(odds)
	return set
}

func (p *partition) flag() bool { return p.bool(128) }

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

// A tree has two entries to a node: the next node, or a leaf's value negated (8.1).
type tree [][2]int8

// leaf reads a value. There is a probability to each node.
func (p *partition) leaf(t tree, odds []uint8) uint8 {
	w := p.window
	for node := int8(0); ; {
		var set bool
		if w, set = p.fill(w).decide(odds[node]); set {
			node = t[node][1]
		} else {
			node = t[node][0]
		}
		if node <= 0 {
			p.window = w
			return uint8(-node)
		}
	}
}
