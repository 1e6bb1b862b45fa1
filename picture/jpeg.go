package picture

import (
	"bytes"
	"errors"
	"image/jpeg"

	"github.com/huedex/huedex/internal/jpegreduce"
)

// jpegFile is a JPEG whose header has been read.
type jpegFile struct {
	*jpegreduce.File
	data []byte
}

func openJPEG(data []byte) (jpegFile, error) {
	file, err := jpegreduce.Open(data)
	if kind, ok := errors.AsType[jpegreduce.UnsupportedError](err); ok {
		err = &UnsupportedError{Kind: string(kind)}
	}
	return jpegFile{file, data}, err
}

// memory bounds the bytes that decode needs.
func (f jpegFile) memory(side int) int64 { return f.Memory(Fit(f.Width, f.Height, side)) }

// decode returns the picture as it is stored: not turned, and in the file's own
// color space. What the file lacks is transparent. For a CMYK file, black is
// not nil, and R, G and B hold cyan, magenta and yellow; 255 is full ink.
func (f jpegFile) decode(side int) (p *Picture, black []uint8, err error) {
	img, err := jpeg.Decode(bytes.NewReader(f.data))
	if err != nil {
		return nil, nil, err
	}
	return FromImage(img, side), nil, nil
}
