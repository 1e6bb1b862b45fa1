package picture

import (
	"errors"
	"sync"

	"github.com/huedex/huedex/picture/internal/shrink"
	"github.com/huedex/huedex/picture/internal/vp8"
	"github.com/huedex/huedex/picture/internal/vp8l"
)

var vp8Decoders = sync.Pool{New: func() any { return new(vp8.Decoder) }}

// rowsToKeep is how far back reducing a frame reads. The loop filter runs only below a twofold reduction.
func (f *webpFrame) rowsToKeep(side int) int {
	if side <= 0 || max(f.width, f.height) < 2*side {
		return vp8.Whole
	}
	_, rows := Fit(f.width, f.height, side)
	return f.height/rows + 4
}

func (f *webpFrame) decodeLossy(side int) (*Picture, error) {
	d := vp8Decoders.Get().(*vp8.Decoder)
	keep := f.rowsToKeep(side)
	if f.memory(side) < 16<<20 {
		defer vp8Decoders.Put(d)
	}
	if err := d.Reset(f.pixels, keep); err != nil {
		return nil, err
	}
	if f.alpha == nil {
		rows := func(i int) func(int) []uint8 { return func(y int) []uint8 { return d.Row(i, y) } }
		half := shrink.Area{Right: float64(f.width) / 2, Bottom: float64(f.height) / 2}
		p := reducePlanes(f.width, f.height, side, &shrink.VideoRange,
			plane{rows(0), shrink.Whole(f.width, f.height)}, plane{rows(1), half}, plane{rows(2), half})
		return p, d.Err()
	}
	alpha, err := f.decodeAlpha()
	if err != nil {
		return nil, err
	}
	p := reducePixels(f.width, f.height, side, &shrink.VideoRange, bytePixels(f.width, func(row []uint8, y int) {
		luma, cb, cr := d.Row(0, y), d.Row(1, y/2), d.Row(2, y/2)
		for x, a := range alpha[y*f.width:][:f.width] {
			putPixel(row[4*x:], luma[x], cb[x/2], cr[x/2], a)
		}
	}))
	return p, d.Err()
}

// decodeAlpha reads the ALPH chunk (RFC 9649, 2.7.1.2).
func (f *webpFrame) decodeAlpha() ([]uint8, error) {
	const plain, lossless = 0, 1
	alpha := make([]uint8, f.width*f.height)
	switch {
	case len(f.alpha) > len(alpha) && f.alpha[0]&3 == plain:
		copy(alpha, f.alpha[1:])
	case len(f.alpha) > 0 && f.alpha[0]&3 == lossless:
		p, err := vp8l.Decode(f.alpha[1:], f.width, f.height)
		if err != nil {
			return nil, err
		}
		row := make([]uint8, 4*f.width)
		for y := range f.height {
			p.Row(row, y)
			for x := range f.width {
				alpha[y*f.width+x] = row[4*x+1] // It is stored as green.
			}
		}
	default:
		return nil, errors.New("bad alpha chunk")
	}
	unfilterAlpha(alpha, f.width, f.alpha[0]>>2&3)
	return alpha, nil
}

func unfilterAlpha(alpha []uint8, width int, filter uint8) {
	const none, horizontal, vertical = 0, 1, 2
	if filter == none {
		return
	}
	for x := 1; x < width; x++ {
		alpha[x] += alpha[x-1]
	}
	for ; len(alpha) > width; alpha = alpha[width:] {
		above, row := alpha[:width], alpha[width:][:width]
		row[0] += above[0]
		for x := 1; x < width; x++ {
			switch filter {
			case horizontal:
				row[x] += row[x-1]
			case vertical:
				row[x] += above[x]
			default:
				row[x] += uint8(min(max(int(row[x-1])+int(above[x])-int(above[x-1]), 0), 255))
			}
		}
	}
}
