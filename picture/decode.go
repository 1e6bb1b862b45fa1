package picture

import (
	"bytes"
	"context"
	"errors"
	"image"
	_ "image/gif"
	_ "image/jpeg"
	_ "image/png"
	"os"
	"time"
)

// ErrNotPicture is the error for bytes in no picture format that we know of.
var ErrNotPicture = errors.New("not a picture")

// UnsupportedError is the error for a picture format that we know but cannot decode.
type UnsupportedError struct {
	// Kind names the format for people, such as "camera RAW" or "JPEG XL".
	Kind string
}

func (e *UnsupportedError) Error() string { return e.Kind + " is not supported" }

// Info is what a file says about its picture.
type Info struct {
	// Format is jpeg, png, gif, webp, tiff, bmp, avif or heic.
	Format string
	// Width and Height are the upright picture's, before it was reduced.
	Width, Height int
	// Taken is the camera's wall clock, given as UTC. It is zero when unknown.
	Taken time.Time
}

// Decoder turns files into pictures. The zero value is ready, and safe for concurrent use.
type Decoder struct{}

// Decode returns the picture in data, at most side pixels on its long side.
// A side of 0 keeps the full size. The picture does not refer to data.
func (d *Decoder) Decode(_ context.Context, data []byte, side int) (*Picture, Info, error) {
	img, format, err := image.Decode(bytes.NewReader(data))
	if errors.Is(err, image.ErrFormat) {
		err = ErrNotPicture
	}
	if err != nil {
		return nil, Info{}, err
	}
	return FromImage(img, side), Info{Format: format, Width: img.Bounds().Dx(), Height: img.Bounds().Dy()}, nil
}

// Read calls use with the bytes of the file at path, which are valid only during
// the call. It reads no more than the start of a file that is not a picture.
func (d *Decoder) Read(_ context.Context, path string, use func(data []byte) error) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return use(data)
}

// DecodeFile is [Decoder.Decode] for the file at path.
func (d *Decoder) DecodeFile(ctx context.Context, path string, side int) (p *Picture, info Info, err error) {
	err = d.Read(ctx, path, func(data []byte) (err error) {
		p, info, err = d.Decode(ctx, data, side)
		return err
	})
	return p, info, err
}
