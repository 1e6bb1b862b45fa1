// Package bmp reads BMP files. Package bmp of x/image decodes the common kinds.
// This one adds run-length coding, and channels that are given by masks.
package bmp

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"math/bits"

	"golang.org/x/image/bmp"

	"github.com/huedex/huedex/picture/internal/format"
	"github.com/huedex/huedex/picture/internal/shrink"
)

// Format is BMP.
var Format = format.Format{
	Name:       "bmp",
	Title:      "BMP",
	Extensions: ".bmp .dib",
	Matches:    format.Magic("BM?????????????\x00\x00\x00"),
	Open:       open,
}

// header is the start of a file: BITMAPFILEHEADER and BITMAPINFOHEADER.
type header struct {
	_              [10]byte
	PixelsAt, Size uint32
	Width, Height  int32
	_, Depth       uint16
	Compression    uint32
}

// The values of the Compression field.
const (
	plain = iota
	runs8
	runs4
	masked
)

func open(data []byte, side int) (*format.Source, error) {
	config, err := bmp.DecodeConfig(bytes.NewReader(data))
	if errors.Is(err, bmp.ErrUnsupported) {
		return openRare(data, side)
	}
	if err != nil {
		return nil, err
	}
	s := &format.Source{Width: config.Width, Height: config.Height}
	s.Encoding.Lossless = true
	s.Memory = 4 * int64(s.Width) * int64(s.Height)
	s.Decode = func(ctx context.Context) (*shrink.Planes, error) {
		img, err := bmp.Decode(format.Interruptible(ctx, bytes.NewReader(data)))
		if err != nil {
			return nil, err
		}
		return shrink.Image(img, side), nil
	}
	return s, nil
}

func openRare(data []byte, side int) (*format.Source, error) {
	var h header
	if _, err := binary.Decode(data, binary.LittleEndian, &h); err != nil || h.Size < 40 {
		return nil, format.Unsupported("OS/2 BMP")
	}
	if 14+int64(h.Size) > int64(h.PixelsAt) || int64(h.PixelsAt) > int64(len(data)) {
		return nil, format.ErrCutShort
	}
	s := &format.Source{Width: int(h.Width), Height: max(int(h.Height), -int(h.Height))}
	s.Encoding.Lossless = true
	decode := h.decodeMasked
	switch {
	case h.Compression == runs8 && h.Depth == 8, h.Compression == runs4 && h.Depth == 4:
		s.Memory = 4 * int64(s.Width) * int64(s.Height)
		decode = h.decodeRuns
	case h.Compression == plain && h.Depth == 16, h.Compression == masked && (h.Depth == 16 || h.Depth == 32):
		s.Memory = 32 * int64(s.Width)
	default:
		return nil, format.Unsupported("BMP of a rare kind")
	}
	s.Decode = func(ctx context.Context) (*shrink.Planes, error) {
		job := shrink.Job{Width: s.Width, Height: s.Height, Side: side, ToRGB: &shrink.Identity, Err: ctx.Err}
		return decode(data, job)
	}
	return s, nil
}

// flip maps between rows as stored and as shown.
func (h *header) flip(y int) int {
	if h.Height < 0 {
		return y
	}
	return int(h.Height) - 1 - y
}

func (h *header) decodeMasked(data []byte, job shrink.Job) (*shrink.Planes, error) {
	masks := [4]uint32{31 << 10, 31 << 5, 31}
	if h.Compression == masked {
		given := masks[:]
		if h.Size < 56 {
			given = masks[:3] // The older headers have no mask for alpha.
		}
		if _, err := binary.Decode(data[54:], binary.LittleEndian, given); err != nil {
			return nil, err
		}
	}
	size := int(h.Depth) / 8
	stride := (job.Width*size + 3) &^ 3
	stored := data[h.PixelsAt:]
	if len(stored)/stride < job.Height {
		return nil, format.ErrCutShort
	}
	// Each channel is cut to its top 8 bits, and looked up. Without a mask, alpha is full.
	var shifts [4]int
	levels := [4][256]uint8{3: {255}}
	for c, mask := range masks {
		shifts[c] = max(bits.TrailingZeros32(mask), bits.Len32(mask)-8)
		top := mask >> shifts[c]
		for level := uint32(0); top > 0 && level <= top; level++ {
			levels[c][level] = uint8((255*level + top/2) / top)
		}
	}
	return job.Rows(func(row []uint8, y int) {
		from := stored[h.flip(y)*stride:]
		for x := range job.Width {
			pixel := uint32(binary.LittleEndian.Uint16(from[size*x:]))
			if size == 4 {
				pixel = binary.LittleEndian.Uint32(from[size*x:])
			}
			for c, mask := range masks {
				row[4*x+c] = levels[c][uint8(pixel&mask>>shifts[c])]
			}
		}
	}), job.Err()
}

// decodeRuns leaves the pixels that a file skips transparent, as browsers do.
func (h *header) decodeRuns(data []byte, job shrink.Job) (*shrink.Planes, error) {
	const endOfRow, endOfPicture, move = 0, 1, 2
	palette := data[14+h.Size : h.PixelsAt]
	codes := data[h.PixelsAt:]
	img := image.NewNRGBA(image.Rect(0, 0, job.Width, job.Height))
	perByte := 8 / int(h.Depth)
	var x, y int
	// draw takes count indexes from source, over and over.
	draw := func(count int, source []byte) {
		for i := range min(count, job.Width-x) {
			shift := int(h.Depth) * (perByte - 1 - i%perByte)
			index := int(source[i/perByte%len(source)]) >> shift & (1<<h.Depth - 1)
			var bgr [3]uint8
			copy(bgr[:], palette[min(4*index, len(palette)):])
			shrink.PutPixel(img.Pix[img.PixOffset(x+i, h.flip(y)):], bgr[2], bgr[1], bgr[0], 255)
		}
		x = min(job.Width, x+count)
	}
	for y < job.Height && len(codes) >= 2 && job.Err() == nil {
		count, code := int(codes[0]), int(codes[1])
		used := 2
		switch {
		case count > 0:
			draw(count, codes[1:2])
		case code == endOfRow:
			x, y = 0, y+1
		case code == endOfPicture:
			y = job.Height
		case code == move:
			used += 2
			if used <= len(codes) {
				x, y = min(job.Width, x+int(codes[2])), y+int(codes[3])
			}
		default: // The code counts literal pixels, which are padded to an even number of bytes.
			used += ((code+perByte-1)/perByte + 1) &^ 1
			if used <= len(codes) {
				draw(code, codes[2:used])
			}
		}
		codes = codes[min(used, len(codes)):]
	}
	if y < job.Height-1 || y == job.Height-1 && x < job.Width {
		return nil, format.ErrCutShort
	}
	return shrink.Image(img, job.Side), nil
}
