package search

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
)

// Source names a picture, in the index or outside it. The zero value is no picture.
type Source struct {
	Kind SourceKind
	// Name is an id, a key or a path.
	Name  string
	Data  []byte
	Image image.Image
	// Region, if set, is the part of the picture that is meant.
	Region *Region
}

// SourceKind says how a source names its picture.
type SourceKind uint8

// The kinds of source.
const (
	NoSource SourceKind = iota
	ByID
	ByKey
	ByPath
	ByBytes
	ByImage
)

func (s Source) String() string {
	switch s.Kind {
	case ByID:
		return fmt.Sprintf("id %q", s.Name)
	case ByKey:
		return fmt.Sprintf("key %q", s.Name)
	case ByPath:
		return s.Name
	}
	return "the given picture"
}

// isStored reports whether only the index can say where the pixels are.
func (s Source) isStored() bool { return s.Kind == ByID || s.Kind == ByKey }

// Read calls use with the content of a file or of bytes.
func (s Source) Read(ctx context.Context, decoder *picture.Decoder, use func(data []byte) error) error {
	var err error
	switch s.Kind {
	case ByPath:
		err = decoder.Read(ctx, s.Name, use)
	case ByBytes:
		err = use(s.Data)
	default:
		return store.Invalidf("the picture must be a file or its bytes")
	}
	if _, namesFile := errors.AsType[*fs.PathError](err); err != nil && !namesFile {
		return fmt.Errorf("%s: %w", s, err)
	}
	return err
}

// Decode returns the pixels of a file, bytes or an image, at most side on the long side.
func (s Source) Decode(ctx context.Context, decoder *picture.Decoder, side int) (*picture.Picture, error) {
	switch {
	case s.Kind == ByImage && (s.Image == nil || s.Image.Bounds().Empty()):
		return nil, store.Invalidf("the image is empty")
	case s.Region != nil:
		return s.decodeRegion(ctx, decoder, side)
	case s.Kind == ByImage:
		return picture.FromImage(s.Image, side), nil
	}
	var decoded *picture.Picture
	err := s.Read(ctx, decoder, func(data []byte) (err error) {
		decoded, _, err = decoder.Decode(ctx, data, side)
		return err
	})
	return decoded, err
}
