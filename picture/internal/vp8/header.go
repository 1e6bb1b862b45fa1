package vp8

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/huedex/huedex/picture/internal/vp8/kernel"
)

const tagSize = 10

// Size reads the width and height of a key frame (9.1).
func Size(frame []byte) (width, height int, _ error) {
	if len(frame) < tagSize {
		return 0, 0, io.ErrUnexpectedEOF
	}
	width = int(binary.LittleEndian.Uint16(frame[6:]) & 0x3fff)
	height = int(binary.LittleEndian.Uint16(frame[8:]) & 0x3fff)
	if frame[0]&1 != 0 || string(frame[3:6]) != "\x9d\x01\x2a" || width == 0 || height == 0 {
		return 0, 0, errors.New("not a VP8 key frame")
	}
	return width, height, nil
}

// header is what holds for a whole frame (19.2).
type header struct {
	// modes is the first partition, and tokens are the others.
	modes  partition
	tokens []kernel.VP8Bools

	segments             [4]segment
	hasSegmentMap, skips bool
	segmentOdds          [3]uint8
	skipOdds             uint8
	filtered, simple     bool
	sharpness            int
	tokenOdds            [4]kernel.VP8TokenOdds
}

// segment is a class of macroblocks.
type segment struct {
	// steps are the DC and AC quantizers of each kind of block.
	steps [4][2]int16
	// levels are the loop filter's, for macroblocks that are predicted whole and by subblocks.
	levels [2]uint8
}

// adjustment is a segment's own value of a setting, or its difference from the frame's.
type adjustment struct {
	values   [4]int
	absolute bool
}

func (a adjustment) apply(segment, base int) int {
	if a.absolute {
		return a.values[segment]
	}
	return base + a.values[segment]
}

func uint24(b []byte) int { return int(b[0]) | int(b[1])<<8 | int(b[2])<<16 }

func (h *header) read(frame []byte) error {
	end := tagSize + uint24(frame)>>5
	if end > len(frame) {
		return io.ErrUnexpectedEOF
	}
	h.modes = partition{kernel.NewVP8Bools(frame[tagSize:end])}
	p := &h.modes
	p.literal(2) // color space, clamping
	quantizers, levels := h.readSegments()
	h.readFilter(levels)
	if err := h.splitTokens(frame[end:], 1<<p.literal(2)); err != nil {
		return err
	}
	h.readQuantizers(quantizers)
	p.flag() // whether later frames keep the probabilities
	h.readTokenOdds()
	h.skips = p.flag()
	if h.skips {
		h.skipOdds = uint8(p.literal(8))
	}
	return nil
}

func (h *header) readSegments() (quantizers, levels adjustment) {
	p := &h.modes
	if segmented := p.flag(); !segmented {
		return quantizers, levels
	}
	h.hasSegmentMap = p.flag()
	quantizers.absolute = true
	if hasValues := p.flag(); hasValues {
		quantizers.absolute = p.flag()
		for i := range quantizers.values {
			quantizers.values[i] = p.optional(7)
		}
		for i := range levels.values {
			levels.values[i] = p.optional(6)
		}
	}
	levels.absolute = quantizers.absolute
	for i := range h.segmentOdds {
		h.segmentOdds[i] = 255
		if h.hasSegmentMap && p.flag() {
			h.segmentOdds[i] = uint8(p.literal(8))
		}
	}
	return quantizers, levels
}

func (h *header) readFilter(levels adjustment) {
	p := &h.modes
	h.simple = p.flag()
	base := p.literal(6)
	h.filtered = base > 0
	h.sharpness = p.literal(3)
	// Four are by reference frame and four by mode. The first of each applies to a key frame.
	var deltas [8]int
	if enabled := p.flag(); enabled && p.flag() {
		for i := range deltas {
			deltas[i] = p.optional(6)
		}
	}
	for i := range h.segments {
		level := levels.apply(i, base) + deltas[0]
		h.segments[i].levels = [2]uint8{uint8(clamp(level, 0, 63)), uint8(clamp(level+deltas[4], 0, 63))}
	}
}

func (h *header) splitTokens(data []byte, count int) error {
	start := 3 * (count - 1)
	for i := 0; start <= len(data); i++ {
		if i == count-1 {
			h.tokens = append(h.tokens, kernel.NewVP8Bools(data[start:]))
			return nil
		}
		end := start + uint24(data[3*i:])
		h.tokens = append(h.tokens, kernel.NewVP8Bools(data[start:min(end, len(data))]))
		start = end
	}
	return io.ErrUnexpectedEOF
}

func (h *header) readQuantizers(quantizers adjustment) {
	p := &h.modes
	base := p.literal(7)
	lumaDC, y2DC, y2AC, chromaDC, chromaAC := p.optional(4), p.optional(4), p.optional(4), p.optional(4), p.optional(4)
	for i := range h.segments {
		index := quantizers.apply(i, base)
		dc := func(delta int) int16 { return dcSteps[clamp(index+delta, 0, 127)] }
		ac := func(delta int) int16 { return acSteps[clamp(index+delta, 0, 127)] }
		h.segments[i].steps = [...][2]int16{
			lumaAfterY2: {0, ac(0)},
			y2:          {2 * dc(y2DC), max(int16(int(ac(y2AC))*155/100), 8)},
			chroma:      {min(dc(chromaDC), 132), ac(chromaAC)},
			luma:        {dc(lumaDC), ac(0)},
		}
	}
}

func (h *header) readTokenOdds() {
	const bands, contexts = 8, 3
	odds := defaultTokenOdds
	for row := range odds {
		for node, updateOdds := range tokenUpdateOdds[row] {
			if h.modes.Bool(updateOdds) {
				odds[row][node] = uint8(h.modes.literal(8))
			}
		}
	}
	for kind := range h.tokenOdds {
		for position, band := range [...]int{0, 1, 2, 3, 6, 4, 5, 6, 6, 6, 6, 6, 6, 6, 6, 7} {
			for context := range contexts {
				copy(h.tokenOdds[kind][position][context][:], odds[(kind*bands+band)*contexts+context][:])
			}
		}
	}
}

func clamp(n, low, high int) int { return min(max(n, low), high) }

// partition reads the fields of a header from a stream of bools.
type partition struct{ kernel.VP8Bools }

func (p *partition) flag() bool { return p.Bool(128) }

func (p *partition) literal(size int) (n int) {
	for range size {
		n *= 2
		if p.flag() {
			n++
		}
	}
	return n
}

// optional reads a flag and, if it is set, a magnitude and a sign.
func (p *partition) optional(size int) (n int) {
	if !p.flag() {
		return 0
	}
	n = p.literal(size)
	if negative := p.flag(); negative {
		return -n
	}
	return n
}
