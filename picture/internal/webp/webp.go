// Package webp reads WebP files (RFC 9649). Package vp8 decodes lossy frames, and
// package vp8l of x/image the lossless ones.
package webp

import (
	"bytes"
	"context"
	"encoding/binary"
	"image"
	"image/draw"
	"iter"

	"golang.org/x/image/vp8l"

	"github.com/huedex/huedex/picture/internal/format"
	"github.com/huedex/huedex/picture/internal/metadata"
	"github.com/huedex/huedex/picture/internal/shrink"
)

// Format is WebP.
var Format = format.Format{
	Name:       "webp",
	Title:      "WebP",
	Extensions: ".webp",
	Matches:    format.Magic("RIFF????WEBP"),
	Open:       open,
}

// chunk is a part of a RIFF file.
type chunk struct {
	name string
	// rest is all that follows the chunk.
	body, rest []byte
}

func chunks(data []byte) iter.Seq[chunk] {
	return func(yield func(chunk) bool) {
		for len(data) >= 8 {
			end := min(8+int64(binary.LittleEndian.Uint32(data[4:])), int64(len(data)))
			c := chunk{name: string(data[:4]), body: data[8:end], rest: data[min(end+end&1, int64(len(data))):]}
			if !yield(c) {
				return
			}
			data = c.rest
		}
	}
}

// find returns the first chunk with a name. Its body is nil if there is none.
func find(data []byte, name string) chunk {
	for c := range chunks(data) {
		if c.name == name {
			return c
		}
	}
	return chunk{}
}

func uint24(b []byte) int { return int(b[0]) | int(b[1])<<8 | int(b[2])<<16 }

func open(data []byte, side int) (*format.Source, error) {
	data = data[12:]
	first, err := readFrame(data)
	if err != nil {
		return nil, err
	}
	s := format.Source{
		Width: first.Bounds.Dx(), Height: first.Bounds.Dy(),
		Facts:    metadata.Blocks{Exif: find(data, "EXIF").body, XMP: find(data, "XMP ").body}.Facts(),
		Encoding: format.Encoding{Lossless: !hasLossyFrame(data)},
		Profile:  find(data, "ICCP").body,
	}
	if canvas := find(data, "VP8X").body; len(canvas) >= 10 {
		s.Width, s.Height = 1+uint24(canvas[4:]), 1+uint24(canvas[7:])
	}
	return format.Animate(s, first, side)
}

func hasLossyFrame(data []byte) bool {
	for c := range chunks(data) {
		isFrame := c.name == "ANMF" && len(c.body) > frameHeaderSize
		if c.name == "VP8 " || isFrame && find(c.body[frameHeaderSize:], "VP8 ").body != nil {
			return true
		}
	}
	return false
}

const frameHeaderSize = 16

// readFrame reads the first frame of an animation among the chunks in data, or else the still picture.
func readFrame(data []byte) (*format.Frame, error) {
	const disposeBit, replaceBit = 1, 2
	c := find(data, "ANMF")
	if len(c.body) < frameHeaderSize {
		return readPixels(data)
	}
	frame, err := readPixels(c.body[frameHeaderSize:])
	if err != nil {
		return nil, err
	}
	frame.Bounds = frame.Bounds.Add(image.Pt(2*uint24(c.body), 2*uint24(c.body[3:])))
	if c.body[15]&disposeBit != 0 {
		frame.Disposal = format.Clear
	}
	if c.body[15]&replaceBit != 0 {
		frame.Op = draw.Src
	}
	if find(c.rest, "ANMF").body != nil {
		frame.Next = func() (*format.Frame, error) { return readFrame(c.rest) }
	}
	return frame, nil
}

func readPixels(data []byte) (*format.Frame, error) {
	if coded := find(data, "VP8 ").body; coded != nil {
		return readLossy(coded, find(data, "ALPH").body)
	}
	coded := find(data, "VP8L").body
	config, err := vp8l.DecodeConfig(bytes.NewReader(coded))
	if err != nil {
		return nil, err
	}
	return &format.Frame{
		Bounds: image.Rect(0, 0, config.Width, config.Height),
		Memory: func(int) int64 { return losslessMemory(coded, config.Width, config.Height) },
		Decode: func(ctx context.Context, side int) (*shrink.Planes, error) {
			img, err := vp8l.Decode(format.Interruptible(ctx, bytes.NewReader(coded)))
			if err != nil {
				return nil, err
			}
			return shrink.Image(img, side), nil
		},
	}, nil
}

// losslessMemory bounds what package vp8l allocates. That is 4 bytes a pixel, 2 for
// packed palette indexes, 1 for the transforms, and the groups of prefix codes.
func losslessMemory(coded []byte, width, height int) int64 {
	const groupMemory, leastGroupBytes, maxGroups = 56 << 10, 40, 2600
	groups := min(1+len(coded)/leastGroupBytes, maxGroups)
	return 7*int64(width)*int64(height) + groupMemory*int64(groups)
}
