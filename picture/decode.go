package picture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/huedex/huedex/picture/internal/icc"
	"github.com/huedex/huedex/picture/internal/metadata"
)

// Info is what a file says about its picture.
type Info struct {
	// Format is jpeg, png, gif, webp, tiff, bmp, avif or heic.
	Format string
	// Width and Height are the upright picture's, before it was reduced.
	Width, Height int
	// Taken is the camera's wall clock, given as UTC. It is zero when unknown.
	Taken time.Time
}

// Decoder turns files into pictures. The zero value is ready, and safe for
// concurrent use. Its fields must not change after the first call.
type Decoder struct {
	// Codecs add formats; package heif has the one for HEIC and AVIF.
	Codecs []Codec
	// MaxBytes and MaxPixels limit a file and its picture. Zero is the default.
	MaxBytes, MaxPixels int64
	// Memory is the budget, in bytes, that all calls share for files and their
	// decoding. A call waits for its part. Zero is the default.
	Memory int64
	// MaxMemory refuses, from its header, a picture whose decoding needs more bytes.
	// When it is zero, a picture that needs more than Memory is decoded alone.
	MaxMemory int64
	// TimeLimit bounds the decoding of one picture. Zero allows a minute for each 16 megapixels.
	TimeLimit time.Duration

	prepared        sync.Once
	files, decoding share
	profiles        icc.Cache
}

// DecodeFile is [Decoder.Decode] for the file at path.
func (d *Decoder) DecodeFile(ctx context.Context, path string, side int) (p *Picture, info Info, err error) {
	err = d.Read(ctx, path, func(data []byte) (err error) {
		p, info, err = d.Decode(ctx, data, side)
		return err
	})
	return p, info, err
}

// Decode returns the picture in data, at most side pixels on its long side.
// A side of 0 keeps the full size. The picture does not refer to data.
func (d *Decoder) Decode(ctx context.Context, data []byte, side int) (p *Picture, info Info, err error) {
	format, codec, err := d.recognize(data)
	if err == nil {
		err = d.checkBytes(int64(len(data)))
	}
	if err != nil {
		return nil, Info{}, err
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = &DamagedError{Format: format, Err: fmt.Errorf("the decoder failed: %v", cause)}
		}
		// Our own decoders work in memory, so only the file or ctx can fail them.
		if err != nil && codec == nil && !IsFault(err) && !errors.Is(err, ctx.Err()) {
			err = &DamagedError{Format: format, Err: err}
		}
	}()
	var source *Source
	if codec != nil {
		source, err = codec.Open(format, data, side)
	} else {
		source, err = openBuiltIn(format, data, side)
	}
	if err != nil {
		return nil, Info{}, err
	}
	return d.develop(ctx, format, source, side)
}

// recognize finds the format of the file that starts with head, and the codec if it takes one.
func (d *Decoder) recognize(head []byte) (format string, _ Codec, _ error) {
	format, err := sniff(head)
	if err != nil {
		return "", nil, err
	}
	for _, codec := range d.Codecs {
		if codec.Decodes(format) {
			return format, codec, nil
		}
	}
	if format == "heic" || format == "avif" {
		return "", nil, &UnsupportedError{Kind: formatName(format), NeedsCodec: true}
	}
	return format, nil, nil
}

// develop decodes a source within the limits, and makes it upright and sRGB.
func (d *Decoder) develop(ctx context.Context, format string, s *Source, side int) (*Picture, Info, error) {
	if s.Width <= 0 || s.Height <= 0 {
		return nil, Info{}, &DamagedError{Format: format, Err: errors.New("no pixels")}
	}
	if err := d.checkPixels(s); err != nil {
		return nil, Info{}, err
	}
	width, height := Fit(s.Width, s.Height, side)
	memory := s.Memory + 2*4*int64(width)*int64(height) // The picture, before and after turning.
	if d.MaxMemory > 0 && memory > d.MaxMemory {
		return nil, Info{}, &LimitError{Unit: unitMemory, Limit: d.MaxMemory}
	}
	d.prepare()
	if err := d.decoding.take(ctx, memory); err != nil {
		return nil, Info{}, err
	}
	defer d.decoding.give(memory)
	p, err := d.inTime(ctx, s)
	if err != nil {
		return nil, Info{}, err
	}
	facts := metadata.Read(s.Exif)
	d.convertToSRGB(p, s, facts.AdobeRGB)
	orientation := cmp.Or(s.Orientation, facts.Orientation)
	info := Info{Format: format, Width: s.Width, Height: s.Height, Taken: facts.Taken}
	if transposes(orientation) {
		info.Width, info.Height = s.Height, s.Width
	}
	return upright(p, orientation), info, nil
}

// convertToSRGB follows the best description that s has of p's colors.
func (d *Decoder) convertToSRGB(p *Picture, s *Source, adobeRGB bool) {
	planes := icc.Planes{R: p.R, G: p.G, B: p.B, Black: s.black}
	switch {
	case d.profiles.ConvertICC(planes, s.Profile):
	case s.black != nil:
		icc.ConvertInks(planes)
	case s.Primaries != 0:
		d.profiles.Convert(planes, icc.CICP(s.Primaries, s.Transfer))
	case adobeRGB:
		d.profiles.Convert(planes, icc.AdobeRGB())
	default:
		d.profiles.Convert(planes, s.space)
	}
}
