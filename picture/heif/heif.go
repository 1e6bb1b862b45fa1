// Package heif decodes HEIC and AVIF for package picture.
//
// HEIC is decoded in Go, with its tiles on all cores. The build tag noheic leaves that out.
//
// AVIF is decoded by libavif with libaom, which github.com/gen2brain/avif holds as WebAssembly.
// Such code cannot be interrupted, so it runs in child processes. A child is the same program,
// which this package's initializer takes over before main starts; a program needs no code for that.
// The build tag nodynamic stops that module from loading a shared library at start-up,
// which we never use, and allows a static binary.
package heif

import (
	"context"
	"image"

	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/picture/heif/internal/heifbox"
	"github.com/huedex/huedex/picture/internal/format"
	"github.com/huedex/huedex/picture/internal/metadata"
	"github.com/huedex/huedex/picture/internal/shrink"
)

// Codec is a [picture.Codec] for HEIC and AVIF. It is safe for concurrent use.
// Each codec has child processes of its own.
type Codec struct {
	pool *pool
}

// New returns a codec, which starts nothing until its first picture.
func New() *Codec { return &Codec{pool: newPool()} }

// Close ends the child processes. They also end when the program does.
func (c *Codec) Close() error {
	c.pool.close()
	return nil
}

// Decodes implements [picture.Codec].
func (c *Codec) Decodes(name string) bool {
	return name == "avif" || name == "heic" && withHEIC
}

// plan is the way to an item's pixels.
type plan struct {
	// memory is what decoding needs, in any child process too.
	memory int64
	// pixels is how many are decoded, if the video stream says more than the container.
	pixels int64
	coding heifbox.Coding
	decode func(ctx context.Context, side int) (*shrink.Planes, error)
}

// Open implements [picture.Codec].
func (c *Codec) Open(ctx context.Context, name string, data []byte, side int) (*picture.Source, error) {
	primary, err := heifbox.Primary(data)
	if err != nil {
		return nil, &picture.DamagedError{Format: name, Err: err}
	}
	item := primary
	var p plan
	if withHEIC && name == "heic" {
		item, p, err = planHEIC(primary, side, format.Threads(ctx))
	} else {
		p, err = planAVIF(c.pool, primary, data)
	}
	if err != nil {
		return nil, err
	}
	size := item.Turn(primary.Turn(primary.Crop().Size()))
	s := &picture.Source{
		Width: size.X, Height: size.Y, Pixels: max(pixels(item.Size), p.pixels), Memory: p.memory,
		Facts:    metadata.Blocks{Exif: primary.ExifBlock(), XMP: primary.XMP.Data()}.Facts(),
		Encoding: picture.Encoding{Deep: primary.Coded()[0].Deep},
	}
	// The container's orientation rules; that in EXIF only repeats it.
	s.Facts.Orientation = item.Orientation()
	if primary.HasMore {
		s.Next = func() (*picture.Source, error) {
			return nil, &picture.UnsupportedError{Kind: "a second picture in HEIC or AVIF"}
		}
	}
	s.Profile, s.Primaries, s.Transfer = colors(item, primary, p.coding)
	s.Decode = func(ctx context.Context) (*picture.Planes, error) { return p.decode(ctx, side) }
	return s, nil
}

// colors takes the description nearest to the item: writers put it on a grid or on its tiles.
// The codes in the video stream count where the container leaves them open.
func colors(item, primary *heifbox.Item, inStream heifbox.Coding) (profile []byte, primaries, transfer int) {
	const unspecified = 2
	primaries, transfer = inStream.Primaries, inStream.Transfer
	for _, described := range [...]*heifbox.Item{item, item.Coded()[0], primary, primary.Coded()[0]} {
		coding := described.Coding
		if coding != nil && coding.Primaries != unspecified {
			primaries = coding.Primaries
		}
		if coding != nil && coding.Transfer != unspecified {
			transfer = coding.Transfer
		}
		if described.Profile != nil || coding != nil {
			return described.Profile, primaries, transfer
		}
	}
	return nil, primaries, transfer
}

// pixels saturates far above any limit, so that sums of sizes cannot overflow.
func pixels(size image.Point) int64 { return int64(min(float64(size.X)*float64(size.Y), 1<<40)) }
