package picture

import (
	"errors"

	"github.com/huedex/huedex/picture/internal/jpeg"
)

// jpegFile is a JPEG whose header has been read.
type jpegFile struct{ *jpeg.File }

func openJPEG(data []byte) (jpegFile, error) {
	file, err := jpeg.Open(data)
	return jpegFile{file}, jpegError(err)
}

func jpegError(err error) error {
	if kind, ok := errors.AsType[jpeg.UnsupportedError](err); ok {
		return &UnsupportedError{Kind: string(kind)}
	}
	return err
}

// memory bounds the bytes that decode needs.
func (f jpegFile) memory(side int) int64 { return f.Memory(Fit(f.Width, f.Height, side)) }

// decode returns the picture as it is stored: not turned, and in the file's own
// color space. What the file lacks is transparent. For a CMYK file, black is
// not nil, and R, G and B hold cyan, magenta and yellow; 255 is full ink.
func (f jpegFile) decode(side int) (p *Picture, black []uint8, err error) {
	width, height := Fit(f.Width, f.Height, side)
	p = New(width, height, false)
	if f.Components() == 4 {
		black = make([]uint8, p.Pixels())
	}
	if p.A, err = f.Decode([][]uint8{p.R, p.G, p.B, black}, width, height); err != nil {
		return nil, nil, jpegError(err)
	}
	return p, black, nil
}
