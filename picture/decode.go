package picture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"

	"github.com/huedex/huedex/picture/internal/format"
	"github.com/huedex/huedex/picture/internal/icc"
	"github.com/huedex/huedex/picture/internal/shrink"
)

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

	// fallback reads what the decoder otherwise names as unsupported.
	fallback Codec
	// serial keeps each picture on one core.
	serial   bool
	prepared sync.Once
	*shared
}

// WithFallback returns a decoder that gives a codec the files that d names as unsupported,
// if they are in one of [Formats]. It has d's limits and codecs, and shares its memory budget.
// Package vips has such a codec. It is not for the files of strangers.
func (d *Decoder) WithFallback(codec Codec) *Decoder {
	derived := d.derive()
	derived.fallback = codec
	return derived
}

// Serial returns a decoder that keeps each picture on one core, where d spreads the tiles of a
// HEIC picture over all. It has d's limits and codecs, and shares its memory budget.
func (d *Decoder) Serial() *Decoder {
	derived := d.derive()
	derived.serial = true
	return derived
}

func (d *Decoder) derive() *Decoder {
	d.prepare()
	return &Decoder{
		Codecs: d.Codecs, MaxBytes: d.MaxBytes, MaxPixels: d.MaxPixels, Memory: d.Memory,
		MaxMemory: d.MaxMemory, TimeLimit: d.TimeLimit, fallback: d.fallback, serial: d.serial, shared: d.shared,
	}
}

// Codec decodes formats that are too heavy to link into every program.
type Codec interface {
	// Decodes reports whether the codec reads a format, named as in [Info].
	Decodes(format string) bool
	// Open reads only the header of a picture that is wanted at most side pixels
	// long. Errors that are the file's fault must satisfy [IsFault].
	Open(ctx context.Context, format string, data []byte, side int) (*Source, error)
}

type (
	// Source is a picture whose header a [Codec] has read.
	Source = format.Source
	// Planes are the pixels that a [Source] decodes.
	Planes = shrink.Planes
)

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
// Of several frames or pages, it is the first.
func (d *Decoder) Decode(ctx context.Context, data []byte, side int) (*Picture, Info, error) {
	r, s, err := d.open(ctx, data, side)
	if err != nil {
		return nil, Info{}, err
	}
	p, _, err := d.decode(ctx, r, s, side)
	if err != nil {
		return nil, Info{}, err
	}
	return p, infoOf(r, s), nil
}

// DecodeTwo returns what [Decoder.Decode] does, and the picture at a larger side too.
// For camera JPEGs, PNG and TIFF that takes only one pass.
func (d *Decoder) DecodeTwo(
	ctx context.Context, data []byte, side, largerSide int,
) (p, larger *Picture, _ Info, _ error) {
	r, s, err := d.open(ctx, data, side)
	if err != nil {
		return nil, nil, Info{}, err
	}
	s.Memory += 2 * 4 * int64(largerSide) * int64(largerSide)
	p, larger, err = d.decode(shrink.WithLarger(ctx, largerSide), r, s, side)
	if err == nil && larger == nil {
		larger, _, err = d.Decode(ctx, data, largerSide)
	}
	return p, larger, infoOf(r, s), err
}

// Frames yields each frame of an animation as it is shown, or each page of a TIFF
// file, as [Decoder.Decode] gives the first. An error ends the sequence. After the
// first picture of an AVIF or HEIC file that has more, it is an [UnsupportedError].
//
// No memory budget is held between frames, so several files can be read in step.
func (d *Decoder) Frames(ctx context.Context, data []byte, side int) iter.Seq2[*Picture, error] {
	return func(yield func(*Picture, error) bool) {
		r, s, err := d.open(ctx, data, side)
		for count := 1; err == nil; count++ {
			var p *Picture
			if p, _, err = d.decode(ctx, r, s, side); err != nil {
				break
			}
			if !yield(p, nil) || s.Next == nil {
				return
			}
			if count == maxFrames {
				err = &LimitError{Unit: "frames", Limit: maxFrames}
			} else {
				s, err = guarded(ctx, r, s.Next)
			}
		}
		yield(nil, err)
	}
}

// reader is a format, and the codec that reads it unless it is built in.
type reader struct {
	format *format.Format
	codec  Codec
}

// readerFor finds the reader for a format, which is nil for a file that is no picture.
func (d *Decoder) readerFor(f *format.Format) (reader, error) {
	if f == nil {
		return reader{}, ErrNotPicture
	}
	for _, codec := range d.Codecs {
		if codec.Decodes(f.Name) {
			return reader{f, codec}, nil
		}
	}
	if f.Open != nil {
		return reader{format: f}, nil
	}
	if d.fallback != nil && d.fallback.Decodes(f.Name) {
		return reader{f, d.fallback}, nil
	}
	return reader{}, &UnsupportedError{Kind: f.Title, NeedsCodec: isHEIF(f), TryVips: vipsMayRead(f)}
}

// open reads the header of a file.
func (d *Decoder) open(ctx context.Context, data []byte, side int) (reader, *Source, error) {
	r, err := d.readerFor(sniff(data))
	if err := cmp.Or(err, d.checkBytes(int64(len(data)))); err != nil {
		return r, nil, err
	}
	s, err := d.openWith(ctx, r, data, side)
	unsupported, ok := errors.AsType[*UnsupportedError](err)
	if ok && unsupported.TryVips && d.fallback != nil && d.fallback.Decodes(r.format.Name) {
		r.codec = d.fallback
		s, err = d.openWith(ctx, r, data, side)
	}
	if err != nil {
		return r, nil, err
	}
	if s.Width <= 0 || s.Height <= 0 {
		return r, nil, &DamagedError{Format: r.format.Name, Err: errors.New("no pixels")}
	}
	s.FileSize = cmp.Or(s.FileSize, int64(len(data)))
	return r, s, nil
}

func (d *Decoder) openWith(ctx context.Context, r reader, data []byte, side int) (*Source, error) {
	if r.codec == nil {
		return guarded(ctx, r, func() (*Source, error) { return r.format.Open(data, side) })
	}
	if d.serial {
		ctx = format.WithOneThread(ctx)
	}
	ctx, cancel := d.withTimeLimit(ctx, 0)
	defer cancel()
	return guarded(ctx, r, func() (*Source, error) { return r.codec.Open(ctx, r.format.Name, data, side) })
}

// guarded runs a step of a reader, and turns its error or panic into one of this package's errors.
func guarded[T any](ctx context.Context, r reader, step func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &DamagedError{Format: r.format.Name, Err: fmt.Errorf("the decoder failed: %v", cause)}
		}
	}()
	result, err = step()
	kind, unsupported := errors.AsType[format.Unsupported](err)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		err = ctx.Err()
		if tooSlow, ok := errors.AsType[*LimitError](context.Cause(ctx)); ok {
			err = tooSlow
		}
	case unsupported:
		err = &UnsupportedError{Kind: string(kind), TryVips: r.codec == nil && vipsMayRead(r.format)}
	case r.codec == nil: // Our own readers work in memory, so only the file can fail them.
		err = &DamagedError{Format: r.format.Name, Err: err}
	}
	return result, err
}

// decode decodes a source within the limits, and makes it upright and sRGB.
func (d *Decoder) decode(ctx context.Context, r reader, s *Source, side int) (p, larger *Picture, _ error) {
	memory, err := d.checkSource(s, side)
	if err != nil {
		return nil, nil, err
	}
	d.prepare()
	if err := d.decoding.take(ctx, memory); err != nil {
		return nil, nil, err
	}
	defer d.decoding.give(memory)
	timed, cancel := d.withTimeLimit(ctx, pixelsOf(s))
	defer cancel()
	planes, err := guarded(timed, r, func() (*Planes, error) { return s.Decode(timed) })
	if err != nil {
		return nil, nil, err
	}
	return d.develop(planes, s), d.develop(planes.Larger, s), nil
}

// develop makes decoded planes, which may be nil, upright and sRGB.
func (d *Decoder) develop(planes *Planes, s *Source) *Picture {
	if planes == nil {
		return nil
	}
	d.convertToSRGB(*planes, s)
	if planes.Unaveraged != nil {
		d.convertToSRGB(*planes.Unaveraged, s)
	}
	return upright(fromPlanes(planes), s.Facts.Orientation)
}

// convertToSRGB follows the best description that s has of the planes' colors.
func (d *Decoder) convertToSRGB(planes Planes, s *Source) {
	switch {
	case d.profiles.ConvertICC(planes, s.Profile):
	case planes.Black != nil:
		icc.ConvertInks(planes)
	case s.Primaries != 0:
		d.profiles.Convert(planes, icc.CICP(s.Primaries, s.Transfer))
	case s.Facts.AdobeRGB:
		d.profiles.Convert(planes, icc.AdobeRGB())
	default:
		d.profiles.Convert(planes, s.Space)
	}
}
