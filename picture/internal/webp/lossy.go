package webp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"sync"

	"golang.org/x/image/vp8l"

	"github.com/huedex/huedex/picture/internal/format"
	"github.com/huedex/huedex/picture/internal/shrink"
	"github.com/huedex/huedex/picture/internal/vp8"
)

// maxPooled keeps one huge file from holding its memory for the rest of a run.
const maxPooled = 16 << 20

var decoders = sync.Pool{New: func() any { return new(vp8.Decoder) }}

// lossy is a lossy frame: the bodies of its VP8 chunk and, if it has one, its ALPH chunk.
type lossy struct {
	coded, alpha  []byte
	width, height int
}

func readLossy(coded, alpha []byte) (*format.Frame, error) {
	width, height, err := vp8.Size(coded)
	if err != nil {
		return nil, err
	}
	f := &lossy{coded, alpha, width, height}
	return &format.Frame{Bounds: image.Rect(0, 0, width, height), Memory: f.memory, Decode: f.decode}, nil
}

// rowsToKeep is how far back reducing a frame reads. The loop filter runs only below a twofold reduction.
func (f *lossy) rowsToKeep(side int) int {
	if side <= 0 || max(f.width, f.height) < 2*side {
		return vp8.Whole
	}
	_, rows := shrink.Fit(f.width, f.height, side)
	return f.height/rows + 4
}

func (f *lossy) memory(side int) int64 {
	memory := int64(len(f.coded)) + vp8.Memory(f.width, f.height, f.rowsToKeep(side))
	if f.alpha != nil {
		memory += int64(f.width*f.height) + losslessMemory(f.alpha, f.width, f.height)
	}
	return memory
}

func (f *lossy) decode(ctx context.Context, side int) (*shrink.Planes, error) {
	d := decoders.Get().(*vp8.Decoder)
	keep := f.rowsToKeep(side)
	if int64(len(f.coded))+vp8.Memory(f.width, f.height, keep) < maxPooled {
		defer decoders.Put(d)
	}
	if err := d.Reset(f.coded, keep); err != nil {
		return nil, err
	}
	job := shrink.Job{Width: f.width, Height: f.height, Side: side, ToRGB: &shrink.VideoRange}
	job.Err = func() error { return cmp.Or(d.Err(), ctx.Err()) }
	if f.alpha == nil {
		channel := func(plane int, area shrink.Area) shrink.Channel {
			return shrink.Channel{Row: func(y int) []uint8 { return d.Row(plane, y) }, Area: area}
		}
		half := shrink.Area{Right: float64(f.width) / 2, Bottom: float64(f.height) / 2}
		return job.Channels(channel(0, shrink.Whole(f.width, f.height)), channel(1, half), channel(2, half)), job.Err()
	}
	alpha, err := f.decodeAlpha(ctx)
	if err != nil {
		return nil, err
	}
	return job.Rows(func(row []uint8, y int) {
		luma, cb, cr := d.Row(0, y), d.Row(1, y/2), d.Row(2, y/2)
		for x, a := range alpha[y*f.width:][:f.width] {
			shrink.PutPixel(row[4*x:], luma[x], cb[x/2], cr[x/2], a)
		}
	}), job.Err()
}

// decodeAlpha reads the ALPH chunk (RFC 9649, 2.7.1.2).
func (f *lossy) decodeAlpha(ctx context.Context) ([]uint8, error) {
	const plain, lossless = 0, 1
	alpha := make([]uint8, f.width*f.height)
	switch {
	case len(f.alpha) > len(alpha) && f.alpha[0]&3 == plain:
		copy(alpha, f.alpha[1:])
	case len(f.alpha) > 0 && f.alpha[0]&3 == lossless:
		// The chunk is a lossless picture without its header, and alpha is stored as green.
		header := binary.LittleEndian.AppendUint32([]byte{0x2f}, uint32((f.width-1)|(f.height-1)<<14))
		whole := io.MultiReader(bytes.NewReader(header), bytes.NewReader(f.alpha[1:]))
		img, err := vp8l.Decode(format.Interruptible(ctx, whole))
		if err != nil {
			return nil, err
		}
		rgba := img.(*image.NRGBA).Pix
		for i := range alpha {
			alpha[i] = rgba[4*i+1]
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
