// Package format is the contract between package picture and the reader of each file format.
//
// A reader works in two steps. Open reads the header, and says how large the picture
// is and how much memory it needs. Decode runs only if that is within the limits.
// Package picture then turns the result upright and converts it to sRGB.
package format

import (
	"context"
	"errors"
	"io"

	"github.com/huedex/huedex/picture/internal/icc"
	"github.com/huedex/huedex/picture/internal/metadata"
	"github.com/huedex/huedex/picture/internal/shrink"
)

// Format describes a file format.
type Format struct {
	// Name is for filters, such as "webp". It is empty if nothing can read the format.
	Name string
	// Title is for messages, such as "WebP".
	Title string
	// Extensions are the usual ones, in lower case and with spaces between: ".tif .tiff".
	Extensions string
	// Matches recognizes a file from its first 64 KiB.
	Matches func(head []byte) bool
	// Open reads the header of a picture that is wanted at most side pixels long.
	// Any error but an [Unsupported] says that the file is damaged.
	// Open is nil for a format that only a codec can read.
	Open func(data []byte, side int) (*Source, error)
}

// Source is a picture whose header has been read.
type Source struct {
	// Width and Height are as stored, before any turning.
	Width, Height int
	// Pixels is how many are decoded, if cropping makes that more than Width×Height.
	Pixels int64
	// Memory is how many bytes Decode needs, beside its result.
	Memory int64
	// FileSize is set when the data is only an excerpt of its file.
	FileSize int64
	// Facts are what the file's metadata say, such as the orientation.
	Facts    metadata.Facts
	Encoding Encoding

	// Profile is the ICC profile, if any.
	Profile []byte
	// Primaries and Transfer are the codes of ITU-T H.273, or 0. They count
	// when there is no usable profile.
	Primaries, Transfer int
	// Space counts when nothing else describes the colors.
	Space icc.Space

	// Decode returns planes of the size that [shrink.Fit] gives, not turned and in
	// the file's own colors. It stops soon after ctx ends.
	Decode func(ctx context.Context) (*shrink.Planes, error)
	// Next opens the following frame or page. It is nil for the last one.
	Next func() (*Source, error)
}

// Encoding says how faithfully a file stores its pixels. Its zero value says nothing.
type Encoding struct {
	// Lossless is set when the coding itself adds no error.
	Lossless bool
	// Deep is set for more than 8 bits in a sample.
	Deep bool
	// Quantization has the 64 steps of a JPEG's first component, row by row.
	Quantization []uint16
}

// Unsupported is the error for a valid kind of file that a reader does not decode.
// It names that kind, such as "12-bit JPEG".
type Unsupported string

func (kind Unsupported) Error() string { return string(kind) + " is not supported" }

// ErrCutShort is the error for a file that ends too early.
var ErrCutShort = errors.New("the file is cut short")

// Magic matches the files that start with one of the patterns, in which ? is any byte.
func Magic(patterns ...string) func(head []byte) bool {
	return func(head []byte) bool {
		for _, pattern := range patterns {
			if StartsWith(head, pattern) {
				return true
			}
		}
		return false
	}
}

// StartsWith reports whether data starts with a pattern, in which ? is any byte.
func StartsWith(data []byte, pattern string) bool {
	if len(data) < len(pattern) {
		return false
	}
	for i := range len(pattern) {
		if pattern[i] != '?' && pattern[i] != data[i] {
			return false
		}
	}
	return true
}

// ReadFull is [io.ReadFull] with [ErrCutShort] for an early end.
func ReadFull(r io.Reader, to []byte) error {
	_, err := io.ReadFull(r, to)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrCutShort
	}
	return err
}

// Interruptible returns a reader that fails once ctx ends, which stops a library that reads from it.
func Interruptible(ctx context.Context, r io.Reader) io.Reader { return interruptible{ctx, r} }

type interruptible struct {
	ctx context.Context
	r   io.Reader
}

func (i interruptible) Read(to []byte) (int, error) {
	if err := i.ctx.Err(); err != nil {
		return 0, err
	}
	return i.r.Read(to)
}
