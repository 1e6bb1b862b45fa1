// Package gif reads GIF files. The standard library decodes the pixels. It gets
// one frame at a time, since it would hold all of them at once.
package gif

import (
	"bytes"
	"context"
	"encoding/binary"
	"image"
	"image/gif"
	"io"

	"github.com/huedex/huedex/picture/internal/format"
	"github.com/huedex/huedex/picture/internal/metadata"
	"github.com/huedex/huedex/picture/internal/shrink"
)

// Format is GIF.
var Format = format.Format{
	Name:       "gif",
	Title:      "GIF",
	Extensions: ".gif",
	Matches:    format.Magic("GIF87a", "GIF89a"),
	Open:       open,
}

const (
	headerSize     = 13
	descriptorSize = 10
	// These bytes start an extension, a frame, and the extension that says how to draw a frame.
	extensionByte = 0x21
	frameByte     = 0x2c
	controlLabel  = 0xf9
)

func open(data []byte, side int) (*format.Source, error) {
	config, err := gif.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	end := headerSize + paletteSize(data[10])
	first := readFrame(data[:end], data[end:])
	s := format.Source{Width: config.Width, Height: config.Height, Encoding: format.Encoding{Lossless: true}}
	// The packet follows its label whole, not cut into sub-blocks.
	_, xmp, _ := bytes.Cut(data, []byte("\x21\xff\x0bXMP DataXMP"))
	xmp, _, _ = bytes.Cut(xmp, []byte{1, 255})
	s.Facts = metadata.Blocks{XMP: xmp}.Facts()
	return format.Animate(s, first, side)
}

// readFrame reads the frame at the start of blocks. Damage is left for decoding to find.
func readFrame(header, blocks []byte) *format.Frame {
	frame := new(format.Frame)
	control, rest := skipExtensions(blocks)
	if len(control) > 3 {
		frame.Disposal = [8]format.Disposal{2: format.Clear, 3: format.Restore}[control[3]>>2&7]
	}
	if len(rest) >= descriptorSize && rest[0] == frameByte {
		field := func(at int) int { return int(binary.LittleEndian.Uint16(rest[at:])) }
		frame.Bounds = image.Rect(0, 0, field(5), field(7)).Add(image.Pt(field(1), field(3)))
		const codeSize = 1
		after := skipSubBlocks(rest, descriptorSize+paletteSize(rest[9])+codeSize)
		if _, next := skipExtensions(after); len(next) > 0 && next[0] == frameByte {
			frame.Next = func() (*format.Frame, error) { return readFrame(header, after), nil }
		}
	}
	// An interlaced frame is held twice.
	frame.Memory = func(int) int64 { return 2 * int64(frame.Bounds.Dx()) * int64(frame.Bounds.Dy()) }
	frame.Decode = func(ctx context.Context, side int) (*shrink.Planes, error) {
		file := io.MultiReader(bytes.NewReader(header), bytes.NewReader(blocks))
		img, err := gif.Decode(format.Interruptible(ctx, file))
		if err != nil {
			return nil, err
		}
		return shrink.Image(img, side), nil
	}
	return frame
}

// paletteSize is the bytes in the color table that a header or a frame announces in its flags.
func paletteSize(flags byte) int { return int(flags>>7) * 3 << (flags&7 + 1) }

// skipExtensions returns the last graphic control among the extensions, and what follows them.
func skipExtensions(blocks []byte) (control, rest []byte) {
	for len(blocks) >= 2 && blocks[0] == extensionByte {
		if blocks[1] == controlLabel {
			control = blocks
		}
		blocks = skipSubBlocks(blocks, 2)
	}
	return control, blocks
}

// skipSubBlocks returns what follows the run of sub-blocks that starts at an offset.
func skipSubBlocks(data []byte, at int) []byte {
	for at < len(data) && data[at] > 0 {
		at += 1 + int(data[at])
	}
	return data[min(at+1, len(data)):]
}
