package picture

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"iter"
	"slices"

	"golang.org/x/image/webp"
)

// webpFrame is a still picture, or the first frame of an animation.
type webpFrame struct {
	at image.Point
	// alpha and pixels are whole chunks: ALPH, and VP8 or VP8L.
	alpha, pixels []byte
}

func webpSource(data []byte, side int) (*Source, error) {
	s := new(Source)
	var frame webpFrame
	for chunk, body := range riffChunks(data[12:]) {
		switch name := string(chunk[:4]); {
		case name == "VP8X" && len(body) >= 10:
			s.Width, s.Height = 1+uint24(body[4:]), 1+uint24(body[7:])
		case name == "ICCP":
			s.Profile = body
		case name == "EXIF":
			s.Exif = body
		case name == "ANMF" && len(body) >= 16 && frame.pixels == nil:
			frame.at = image.Pt(2*uint24(body), 2*uint24(body[3:]))
			for chunk := range riffChunks(body[16:]) {
				frame.add(chunk)
			}
		default:
			frame.add(chunk)
		}
	}
	config, err := webp.DecodeConfig(riffFile(frame.pixels))
	if err != nil {
		return nil, err
	}
	if s.Width == 0 {
		s.Width, s.Height = config.Width, config.Height
	}
	if frame.at.X+config.Width > s.Width || frame.at.Y+config.Height > s.Height {
		return nil, errors.New("the frame is larger than its canvas")
	}
	pixels := int64(s.Width) * int64(s.Height)
	s.Memory = 2*int64(len(frame.pixels)) + 2*pixels
	partial := config.Width < s.Width || config.Height < s.Height
	if partial || frame.alpha != nil || !frame.lossy() {
		s.Memory += 8 * pixels
	}
	s.Decode = func(context.Context) (*Picture, error) {
		if frame.lossy() && side > 0 && max(s.Width, s.Height) >= 8*side {
			frame.skipLoopFilter()
		}
		img, err := webp.Decode(frame.still(config.Width, config.Height))
		if err != nil {
			return nil, err
		}
		if partial {
			return FromImage(onCanvas(fromVideoRange(img, 0).Image(), frame.at, s.Width, s.Height), side), nil
		}
		return fromVideoRange(img, side), nil
	}
	return s, nil
}

func (f *webpFrame) add(chunk []byte) {
	if f.pixels != nil {
		return
	}
	switch string(chunk[:4]) {
	case "ALPH":
		f.alpha = chunk
	case "VP8 ", "VP8L":
		f.pixels = chunk
	}
}

func (f *webpFrame) lossy() bool { return string(f.pixels[:4]) == "VP8 " }

// skipLoopFilter sets the filter's level to 0, which saves two fifths of the time.
// It only smooths the edges of blocks, as reducing eightfold does too.
//
// The header is arithmetic-coded (RFC 6386, 19.2), but at even odds. Once its
// first bit is 0, as it always is, the coder's range stays 128 and it writes plain bits.
func (f *webpFrame) skipLoopFilter() {
	const headerStart, longestHeader = 8 + 10, 16
	if len(f.pixels) < headerStart+longestHeader || f.pixels[headerStart] >= 0x80 {
		return
	}
	f.pixels = slices.Clone(f.pixels)
	header, at := f.pixels[headerStart:], 2
	flag := func() bool {
		at++
		return header[(at-1)/8]<<((at-1)%8) >= 0x80
	}
	skipOptional := func(count, bits int) {
		for range count {
			if flag() {
				at += bits
			}
		}
	}
	if segments := flag(); segments {
		hasMap, hasData := flag(), flag()
		if hasData {
			at++
			skipOptional(4, 8) // quantizers
			skipOptional(4, 7) // filter levels
		}
		if hasMap {
			skipOptional(3, 8)
		}
	}
	for bit := at + 1; bit <= at+6; bit++ { // after the filter's type
		header[bit/8] &^= 0x80 >> (bit % 8)
	}
}

// still wraps the frame as a file of its own, since package webp reads no animations.
func (f *webpFrame) still(width, height int) io.Reader {
	if f.alpha == nil || !f.lossy() {
		return riffFile(f.pixels)
	}
	header := []byte("VP8X\x0a\x00\x00\x00\x10\x00\x00\x00") // The flag says that there is alpha.
	for _, n := range [...]int{width - 1, height - 1} {
		header = append(header, byte(n), byte(n>>8), byte(n>>16))
	}
	return riffFile(header, f.alpha, f.pixels)
}

func riffFile(chunks ...[]byte) io.Reader {
	header := []byte("RIFF????WEBP")
	parts, size := []io.Reader{bytes.NewReader(header)}, len("WEBP")
	for _, chunk := range chunks {
		parts, size = append(parts, bytes.NewReader(chunk)), size+len(chunk)
	}
	binary.LittleEndian.PutUint32(header[4:], uint32(size))
	return io.MultiReader(parts...)
}

// riffChunks yields each chunk, with its header and padding, and its body.
func riffChunks(data []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(chunk, body []byte) bool) {
		for len(data) >= 8 {
			end := min(8+int64(binary.LittleEndian.Uint32(data[4:])), int64(len(data)))
			padded := min(end+end&1, int64(len(data)))
			if !yield(data[:padded], data[8:end]) {
				return
			}
			data = data[padded:]
		}
	}
}

func uint24(b []byte) int { return int(b[0]) | int(b[1])<<8 | int(b[2])<<16 }
