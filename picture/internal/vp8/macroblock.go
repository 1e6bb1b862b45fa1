package vp8

import (
	"encoding/binary"

	"github.com/huedex/huedex/picture/internal/vp8/kernel"
)

// The modes of subblocks (11.2). The first four are also those of whole blocks.
const (
	modeDC = iota
	modeTrueMotion
	modeVertical
	modeHorizontal
	modeLeftDown
	modeRightDown
	modeVerticalRight
	modeVerticalLeft
	modeHorizontalDown
	modeHorizontalUp
	bySubblocks
)

// tree decodes a value from bools. An entry is the next node, or else the value, negated.
type tree = [][2]int8

var (
	segmentTree = tree{{1, 2}, {-0, -1}, {-2, -3}}

	lumaTree = tree{{-bySubblocks, 1}, {2, 3}, {-modeDC, -modeVertical}, {-modeHorizontal, -modeTrueMotion}}
	lumaOdds = []uint8{145, 156, 163, 128}

	chromaTree = tree{{-modeDC, 1}, {-modeVertical, 2}, {-modeHorizontal, -modeTrueMotion}}
	chromaOdds = []uint8{142, 114, 183}

	subblockTree = tree{
		{-modeDC, 1}, {-modeTrueMotion, 2}, {-modeVertical, 3}, {4, 6},
		{-modeHorizontal, 5}, {-modeRightDown, -modeVerticalRight},
		{-modeLeftDown, 7}, {-modeVerticalLeft, 8}, {-modeHorizontalDown, -modeHorizontalUp},
	}

	noResiduals [4]kernel.VP8Strip
)

// border is what a macroblock tells the one below it, or the one to its right.
type border struct {
	modes [4]uint8
	// These are 1 for a block that had tokens. Two of chroma are Cb's, and two Cr's.
	luma, chroma [4]uint8
	y2           [1]uint8
}

// macroblock is the work in hand. Its coefficients are zero between macroblocks.
type macroblock struct {
	x, y          int
	left          border
	segment       *segment
	mode          uint8
	subblockModes [16]uint8

	// Cb and Cr share two strips.
	y2          [1]kernel.VP8Strip
	luma, spare [4]kernel.VP8Strip
	chroma      [2]kernel.VP8Strip
}

// decodeMacroblock reads the one at d.x and d.y (19.3), and writes its samples.
func (d *Decoder) decodeMacroblock(tokens *kernel.VP8Bools, above *border, at [2]int) {
	p := &d.modes
	d.segment = &d.segments[0]
	if d.hasSegmentMap {
		d.segment = &d.segments[p.Leaf(segmentTree, d.segmentOdds[:])]
	}
	skipped := d.skips && p.Bool(d.skipOdds)
	d.readLumaModes(above)
	chromaMode := p.Leaf(chromaTree, chromaOdds)

	var hasLuma, hasChroma bool
	if !skipped {
		hasLuma, hasChroma = d.readResiduals(tokens, above)
	} else {
		above.luma, above.chroma, d.left.luma, d.left.chroma = [4]uint8{}, [4]uint8{}, [4]uint8{}, [4]uint8{}
		if d.mode != bySubblocks {
			above.y2[0], d.left.y2[0] = 0, 0
		}
	}

	residuals := d.transform(d.luma[:], hasLuma)
	if d.mode == bySubblocks {
		d.predictSubblocks(at[0], residuals)
	} else {
		d.predict(&d.planes[0], at[0], d.mode, residuals[:], 0)
	}
	residuals = d.transform(d.chroma[:], hasChroma)
	d.predict(&d.planes[1], at[1], chromaMode, residuals[:2], 0)
	d.predict(&d.planes[2], at[1], chromaMode, residuals[:2], 8)
	if d.filtered {
		inner := d.mode == bySubblocks || hasLuma || hasChroma
		d.edges = append(d.edges, edges{d.segment.levels[d.mode/bySubblocks], inner})
	}
}

func (d *Decoder) readLumaModes(above *border) {
	d.mode = d.modes.Leaf(lumaTree, lumaOdds)
	if d.mode != bySubblocks {
		same := [4]uint8{d.mode, d.mode, d.mode, d.mode}
		above.modes, d.left.modes = same, same
		return
	}
	for y, mode := range d.left.modes {
		for x := range above.modes {
			mode = d.modes.Leaf(subblockTree, subblockOdds[above.modes[x]][mode][:])
			above.modes[x], d.subblockModes[4*y+x] = mode, mode
		}
		d.left.modes[y] = mode
	}
}

func (d *Decoder) readResiduals(p *kernel.VP8Bools, above *border) (hasLuma, hasChroma bool) {
	var b kernel.VP8Blocks
	read := func(kind int, strips []kernel.VP8Strip, above, left []uint8) bool {
		b.Odds = &d.tokenOdds[kind]
		b.Steps = d.segment.steps[kind]
		b.Strips = strips
		b.Above, b.Left = above, left
		return p.ReadBlocks(&b)
	}
	kind := luma
	if d.mode != bySubblocks {
		hasLuma = read(y2, d.y2[:], above.y2[:], d.left.y2[:]) && spreadDC(&d.luma, &d.y2[0])
		kind = lumaAfterY2
		b.First = 1
	}
	hasLuma = read(kind, d.luma[:], above.luma[:], d.left.luma[:]) || hasLuma
	b.First = 0
	hasChroma = read(chroma, d.chroma[:], above.chroma[:2], d.left.chroma[:2])
	b.Column = 8
	return hasLuma, read(chroma, d.chroma[:], above.chroma[2:], d.left.chroma[2:]) || hasChroma
}

func (d *Decoder) transform(coefficients []kernel.VP8Strip, coded bool) *[4]kernel.VP8Strip {
	if !coded {
		return &noResiduals
	}
	kernel.VP8Transform(d.spare[:], coefficients)
	return &d.spare
}

// predict writes a block that is predicted whole (12.2).
func (d *Decoder) predict(p *plane, at int, mode uint8, residuals []kernel.VP8Strip, column int) {
	var prediction kernel.VP8Prediction
	switch mode {
	case modeDC:
		prediction.Offset = p.meanAround(at, d.x > 0, d.y > 0)
	case modeVertical:
		prediction.Above = 255
	case modeHorizontal:
		prediction.Left = 255
	default:
		prediction = kernel.VP8Prediction{Offset: -int16(p.samples[at-p.stride-1]), Above: 255, Left: 255}
	}
	kernel.VP8Block(p.samples, at, p.stride, prediction, residuals, column)
}

// meanAround averages the neighbors of a block that are in the frame.
func (p *plane) meanAround(at int, hasLeft, hasAbove bool) int16 {
	const evenBytes, addLanes = 0x00ff00ff00ff00ff, 0x0001000100010001
	samples, stride := p.samples, p.stride
	var left, above uint64
	for i := 0; i < p.size; i += 8 {
		word := binary.LittleEndian.Uint64(samples[at-stride+i:])
		above += (word&evenBytes + word>>8&evenBytes) * addLanes >> 48
	}
	for i, end := at-1, at-1+p.size*stride; i < end; i += 2 * stride {
		left += uint64(samples[i]) + uint64(samples[i+stride])
	}
	switch {
	case !hasLeft && !hasAbove:
		return 128
	case !hasLeft:
		left = above
	case !hasAbove:
		above = left
	}
	return int16((left + above + uint64(p.size)) >> (3 + p.size/8))
}

func (d *Decoder) predictSubblocks(at int, residuals *[4]kernel.VP8Strip) {
	// Where the samples above and to the right are yet to come, those of the top row stand in (12.3).
	p := &d.planes[0]
	right := p.samples[at-p.stride+16:]
	for y := 4; y < 16; y += 4 {
		*(*[4]uint8)(right[y*p.stride:]) = [4]uint8(right)
	}
	kernel.VP8Subblocks(p.samples, at, p.stride, &d.subblockModes, residuals)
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
		a, b, c, d := int32(block[0][x]), int32(block[1][x]), int32(block[2][x]), int32(block[3][x])
		rows[0][x], rows[1][x], rows[2][x], rows[3][x] = hadamard(a, b, c, d)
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
