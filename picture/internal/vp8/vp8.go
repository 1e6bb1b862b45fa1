// Package vp8 decodes a VP8 key frame, which is the picture in a lossy WebP file.
// It gives rows as they are asked for, and keeps only the last few.
//
// Numbers in parentheses are sections of RFC 6386.
package vp8

import (
	"io"

	"github.com/huedex/huedex/internal/lists"
)

// Whole is the count of rows to keep that gives the exact picture, with the loop filter.
const Whole = 1 << 14

// Decoder decodes one frame after another, and reuses its memory.
type Decoder struct {
	header
	macroblock
	columns, rows int
	planes        [3]plane
	above         []border
	edges         []edges
	err           error
}

// plane is a ring of rows of macroblocks. Prediction reads a row above it, and margins at its sides.
type plane struct {
	samples []uint8
	// size is a macroblock's side, and height that of the ring.
	size, stride, height int
}

const margin = 16

func (p *plane) offset(y int) int { return (1+y%p.height)*p.stride + margin }

// Memory is about how many bytes a decoder needs.
func Memory(width, height, keep int) int64 { return 2 * int64(width+64) * int64(min(height, keep)+64) }

// Reset starts on a frame. [Decoder.Row] may go back keep rows of luma from the
// lowest so far. Unless keep is [Whole], the loop filter is left out: it only
// smooths the edges of blocks, as reducing the picture does too.
func (d *Decoder) Reset(frame []byte, keep int) error {
	width, height, err := Size(frame)
	if err != nil {
		return err
	}
	*d = Decoder{planes: d.planes, above: d.above[:0], edges: d.edges[:0]}
	d.columns, d.rows = (width+15)/16, (height+15)/16
	if err := d.read(frame); err != nil {
		return err
	}
	d.above = append(d.above, make([]border, d.columns)...)
	for i, size := range [...]int{16, 8, 8} {
		p := &d.planes[i]
		p.size = size
		p.stride = size*d.columns + 2*margin
		p.height = size * min(d.rows, keep/16+2)
		p.samples = lists.Resized(p.samples, (1+p.height)*p.stride)
		// These are the samples outside the frame (12.2).
		for x := range p.stride {
			p.samples[x] = 127
		}
		for y := range p.height {
			p.samples[p.offset(y)-1] = 129
		}
	}
	d.filtered = d.filtered && keep == Whole
	if d.filtered {
		d.Row(0, height-1)
		if d.err == nil {
			d.filter()
		}
	}
	return d.err
}

// Row returns a row of Y, Cb or Cr (0 to 2), and whatever follows it. Chroma has half the rows and columns.
func (d *Decoder) Row(plane, y int) []uint8 {
	p := &d.planes[plane]
	for d.y*p.size <= y && d.err == nil {
		d.decodeRow()
	}
	return p.samples[p.offset(y):]
}

// Err is not nil if the frame ended before a row that was asked for. That row is garbage.
func (d *Decoder) Err() error { return d.err }

func (d *Decoder) decodeRow() {
	for i := range d.planes {
		if p := &d.planes[i]; d.y > 0 && d.y*p.size%p.height == 0 {
			copy(p.samples, p.samples[p.height*p.stride:])
		}
	}
	luma := &d.planes[0]
	at := [2]int{luma.offset(16 * d.y), d.planes[1].offset(8 * d.y)}
	// Prediction reads four samples past the end of the row above, which repeat its last.
	end := luma.samples[at[0]-luma.stride+16*d.columns-1:]
	end[1], end[2], end[3], end[4] = end[0], end[0], end[0], end[0]
	tokens := &d.tokens[d.y%len(d.tokens)]
	d.left = border{}
	for d.x = range d.above {
		d.decodeMacroblock(tokens, &d.above[d.x], [2]int{at[0] + 16*d.x, at[1] + 8*d.x})
	}
	d.y++
	if d.modes.Overrun() || tokens.Overrun() {
		d.err = io.ErrUnexpectedEOF
	}
}
