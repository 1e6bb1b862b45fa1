package picture

import (
	"context"
	"encoding/binary"
	"errors"
	"image"
	"iter"

	"github.com/huedex/huedex/picture/internal/shrink"
	"github.com/huedex/huedex/picture/internal/vp8"
	"github.com/huedex/huedex/picture/internal/vp8l"
)

// webpFrame is a still picture, or the first frame of an animation.
type webpFrame struct {
	at            image.Point
	width, height int
	// alpha is the body of an ALPH chunk, and pixels that of VP8 if lossy, or else of VP8L.
	alpha, pixels []byte
	lossy         bool
}

func webpSource(data []byte, side int) (*Source, error) {
	s := new(Source)
	var frame webpFrame
	for name, body := range riffChunks(data[12:]) {
		switch {
		case name == "VP8X" && len(body) >= 10:
			s.Width, s.Height = 1+uint24(body[4:]), 1+uint24(body[7:])
		case name == "ICCP":
			s.Profile = body
		case name == "EXIF":
			s.Exif = body
		case name == "ANMF" && len(body) >= 16 && frame.pixels == nil:
			frame.at = image.Pt(2*uint24(body), 2*uint24(body[3:]))
			for name, body := range riffChunks(body[16:]) {
				frame.add(name, body)
			}
		default:
			frame.add(name, body)
		}
	}
	if err := frame.readSize(); err != nil {
		return nil, err
	}
	if s.Width == 0 {
		s.Width, s.Height = frame.width, frame.height
	}
	if frame.at.X+frame.width > s.Width || frame.at.Y+frame.height > s.Height {
		return nil, errors.New("the frame is larger than its canvas")
	}
	partial := frame.width < s.Width || frame.height < s.Height
	if s.Memory = frame.memory(side); partial {
		s.Memory += 10 * int64(s.Width) * int64(s.Height)
	}
	s.Decode = func(context.Context) (*Picture, error) {
		if !partial {
			return frame.decode(side)
		}
		p, err := frame.decode(0)
		if err != nil {
			return nil, err
		}
		return FromImage(onCanvas(p.Image(), frame.at, s.Width, s.Height), side), nil
	}
	return s, nil
}

func (f *webpFrame) add(name string, body []byte) {
	if f.pixels != nil {
		return
	}
	switch name {
	case "ALPH":
		f.alpha = body
	case "VP8 ", "VP8L":
		f.pixels, f.lossy = body, name == "VP8 "
	}
}

func (f *webpFrame) readSize() (err error) {
	if f.lossy {
		f.width, f.height, err = vp8.Size(f.pixels)
		return err
	}
	f.width, f.height, f.pixels, err = vp8l.Header(f.pixels)
	return err
}

func (f *webpFrame) decode(side int) (*Picture, error) {
	if f.lossy {
		return f.decodeLossy(side)
	}
	p, err := vp8l.Decode(f.pixels, f.width, f.height)
	if err != nil {
		return nil, err
	}
	return reducePixels(f.width, f.height, side, &shrink.Identity, bytePixels(f.width, p.Row)), nil
}

func (f *webpFrame) memory(side int) int64 {
	if !f.lossy {
		return vp8l.Memory(f.pixels, f.width, f.height)
	}
	memory := int64(len(f.pixels)) + vp8.Memory(f.width, f.height, f.rowsToKeep(side))
	if f.alpha != nil {
		memory += int64(f.width*f.height) + vp8l.Memory(f.alpha, f.width, f.height)
	}
	return memory
}

// riffChunks yields each chunk's name and body.
func riffChunks(data []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for len(data) >= 8 {
			end := min(8+int64(binary.LittleEndian.Uint32(data[4:])), int64(len(data)))
			if !yield(string(data[:4]), data[8:end]) {
				return
			}
			data = data[min(end+end&1, int64(len(data))):]
		}
	}
}

func uint24(b []byte) int { return int(b[0]) | int(b[1])<<8 | int(b[2])<<16 }
