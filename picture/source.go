package picture

import (
	"bytes"
	"context"
	"image"
	"io"

	"github.com/huedex/huedex/picture/internal/icc"
)

// Codec decodes formats that are too heavy to link into every program.
type Codec interface {
	// Decodes reports whether the codec reads a format, named as in [Info].
	Decodes(format string) bool
	// Open reads only the header of a picture that is wanted at most side pixels
	// long. Errors that are the file's fault must satisfy [IsFault].
	Open(format string, data []byte, side int) (*Source, error)
}

// Source is a picture whose header has been read.
type Source struct {
	// Width and Height are as stored, before any turning.
	Width, Height int
	// Pixels is how many are decoded, if cropping makes that more than Width×Height.
	Pixels int64
	// Orientation is 1 to 8 as in EXIF, or 0 to go by the Exif field.
	Orientation int
	// Exif and Profile are the EXIF block and the ICC profile, if any.
	Exif, Profile []byte
	// Primaries and Transfer are the codes of ITU-T H.273, or 0. They count
	// when there is no usable profile.
	Primaries, Transfer int
	// Memory is how many bytes Decode needs, beside its result.
	Memory int64
	// Decode returns a new picture of the size that [Fit] gives, not turned and
	// in the file's own colors.
	Decode func(ctx context.Context) (*Picture, error)

	// black is set by Decode for a picture in inks, whose planes are then cyan,
	// magenta and yellow.
	black []uint8
	// space counts when nothing else describes the colors.
	space icc.Space
}

func openBuiltIn(format string, data []byte, side int) (*Source, error) {
	switch format {
	case "jpeg":
		return jpegSource(data, side)
	case "png":
		return pngSource(data, side)
	case "webp":
		return webpSource(data, side)
	case "gif":
		return gifSource(data, side)
	case "tiff":
		return tiffSource(data, side)
	}
	return bmpSource(data, side)
}

func jpegSource(data []byte, side int) (*Source, error) {
	f, err := openJPEG(data)
	if err != nil {
		return nil, err
	}
	s := &Source{Width: f.Width, Height: f.Height, Exif: f.Exif, Profile: f.Profile(), Memory: f.memory(side)}
	s.Decode = func(context.Context) (p *Picture, err error) {
		p, s.black, err = f.decode(side)
		return p, err
	}
	return s, nil
}

// decodeWhole is the Decode of a source that a library decodes at full size.
func (s *Source) decodeWhole(data []byte, side int, bytesPerPixel int64, decode func(io.Reader) (image.Image, error)) {
	s.Memory = bytesPerPixel * int64(s.Width) * int64(s.Height)
	s.Decode = func(context.Context) (*Picture, error) {
		img, err := decode(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		return FromImage(img, side), nil
	}
}
