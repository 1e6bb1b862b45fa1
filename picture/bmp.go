package picture

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"math/bits"

	"golang.org/x/image/bmp"

	"github.com/huedex/huedex/picture/internal/shrink"
)

// bmpHeader is the start of a file: BITMAPFILEHEADER and BITMAPINFOHEADER.
type bmpHeader struct {
	_              [10]byte
	PixelsAt, Size uint32
	Width, Height  int32
	_, Depth       uint16
	Compression    uint32
}

const (
	bmpPlain = iota
	bmpRuns8
	bmpRuns4
	bmpMasks
)

func bmpSource(data []byte, side int) (*Source, error) {
	config, err := bmp.DecodeConfig(bytes.NewReader(data))
	if errors.Is(err, bmp.ErrUnsupported) {
		return rareBMPSource(data, side)
	}
	if err != nil {
		return nil, err
	}
	s := &Source{Width: config.Width, Height: config.Height}
	s.decodeWhole(data, side, 4, bmp.Decode)
	return s, nil
}

// rareBMPSource reads what package bmp does not: runs, and channels given by masks.
func rareBMPSource(data []byte, side int) (*Source, error) {
	var h bmpHeader
	if _, err := binary.Decode(data, binary.LittleEndian, &h); err != nil || h.Size < 40 {
		return nil, &UnsupportedError{Kind: "OS/2 BMP"}
	}
	if 14+int64(h.Size) > int64(h.PixelsAt) || int64(h.PixelsAt) > int64(len(data)) {
		return nil, io.ErrUnexpectedEOF
	}
	s := &Source{Width: int(h.Width), Height: max(int(h.Height), -int(h.Height))}
	switch {
	case h.Compression == bmpRuns8 && h.Depth == 8, h.Compression == bmpRuns4 && h.Depth == 4:
		s.decodeWhole(data, side, 4, func(io.Reader) (image.Image, error) { return h.decodeRuns(data, s.Width, s.Height) })
	case h.Compression == bmpPlain && h.Depth == 16, h.Compression == bmpMasks && (h.Depth == 16 || h.Depth == 32):
		s.Memory = 32 * int64(s.Width)
		s.Decode = func(context.Context) (*Picture, error) { return h.decodeMasked(data, s.Width, s.Height, side) }
	default:
		return nil, &UnsupportedError{Kind: "BMP of a rare kind"}
	}
	return s, nil
}

// flip maps between rows as stored and as shown.
func (h *bmpHeader) flip(y int) int {
	if h.Height < 0 {
		return y
	}
	return int(h.Height) - 1 - y
}

func (h *bmpHeader) decodeMasked(data []byte, width, height, side int) (*Picture, error) {
	masks := [4]uint32{31 << 10, 31 << 5, 31}
	if count := 3; h.Compression == bmpMasks {
		if h.Size >= 56 {
			count++
		}
		if _, err := binary.Decode(data[54:], binary.LittleEndian, masks[:count]); err != nil {
			return nil, err
		}
	}
	size := int(h.Depth) / 8
	stride, stored := (width*size+3)&^3, data[h.PixelsAt:]
	if len(stored)/stride < height {
		return nil, io.ErrUnexpectedEOF
	}
	// Each channel is cut to its top 8 bits, and looked up. Without a mask, alpha is full.
	var shifts [4]int
	levels := [4][256]uint8{3: {255}}
	for c, mask := range masks {
		shifts[c] = max(bits.TrailingZeros32(mask), bits.Len32(mask)-8)
		for level, top := uint32(0), mask>>shifts[c]; top > 0 && level <= top; level++ {
			levels[c][level] = uint8((255*level + top/2) / top)
		}
	}
	return reducePixels(width, height, side, &shrink.Identity, bytePixels(width, func(row []uint8, y int) {
		from := stored[h.flip(y)*stride:]
		for x := range width {
			pixel := uint32(binary.LittleEndian.Uint16(from[size*x:])) | uint32(binary.LittleEndian.Uint16(from[size*x+size-2:]))<<(8*size-16)
			for c, mask := range masks {
				row[4*x+c] = levels[c][uint8(pixel&mask>>shifts[c])]
			}
		}
	})), nil
}

// decodeRuns leaves the pixels that a file skips transparent, as browsers do.
func (h *bmpHeader) decodeRuns(data []byte, width, height int) (image.Image, error) {
	const endOfRow, endOfPicture, move = 0, 1, 2
	palette, codes := data[14+h.Size:h.PixelsAt], data[h.PixelsAt:]
	img, x, y := image.NewNRGBA(image.Rect(0, 0, width, height)), 0, 0
	perByte := 8 / int(h.Depth)
	// draw takes count indexes from source, over and over.
	draw := func(count int, source []byte) {
		for i := range min(count, width-x) {
			index := int(source[i/perByte%len(source)]) >> (int(h.Depth) * (perByte - 1 - i%perByte)) & (1<<h.Depth - 1)
			var bgr [3]uint8
			copy(bgr[:], palette[min(4*index, len(palette)):])
			putPixel(img.Pix[img.PixOffset(x+i, h.flip(y)):], bgr[2], bgr[1], bgr[0], 255)
		}
		x = min(width, x+count)
	}
	for y < height && len(codes) >= 2 {
		count, code, used := int(codes[0]), int(codes[1]), 2
		switch {
		case count > 0:
			draw(count, codes[1:2])
		case code == endOfRow:
			x, y = 0, y+1
		case code == endOfPicture:
			return img, nil
		case code == move:
			if used += 2; used <= len(codes) {
				x, y = min(width, x+int(codes[2])), y+int(codes[3])
			}
		default:
			if used += ((code+perByte-1)/perByte + 1) &^ 1; used <= len(codes) {
				draw(code, codes[2:used])
			}
		}
		codes = codes[min(used, len(codes)):]
	}
	if y < height-1 || y == height-1 && x < width {
		return nil, io.ErrUnexpectedEOF
	}
	return img, nil
}
