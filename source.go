package huedex

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"path/filepath"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
)

// Source names a picture, in the index or outside it. The zero value is no picture.
type Source struct {
	kind  sourceKind
	name  string
	data  []byte
	image image.Image
}

type sourceKind uint8

const (
	noSource sourceKind = iota
	byID
	byKey
	byPath
	byBytes
	byImage
)

// ID names an indexed picture by its id.
func ID(id string) Source { return Source{kind: byID, name: id} }

// Key names an added picture by the caller's key.
func Key(key string) Source { return Source{kind: byKey, name: key} }

// File names a picture file, which need not be indexed.
func File(path string) Source { return Source{kind: byPath, name: path} }

// Bytes is a picture file's content.
func Bytes(data []byte) Source { return Source{kind: byBytes, data: data} }

// Image is a decoded, upright sRGB picture.
func Image(img image.Image) Source { return Source{kind: byImage, image: img} }

func (s Source) String() string {
	switch s.kind {
	case byID:
		return fmt.Sprintf("id %q", s.name)
	case byKey:
		return fmt.Sprintf("key %q", s.name)
	case byPath:
		return s.name
	}
	return "the given picture"
}

func (s Source) isStored() bool { return s.kind == byID || s.kind == byKey }

// read calls use with the content of a file or of bytes.
func (s Source) read(ctx context.Context, decoder *picture.Decoder, use func(data []byte) error) (err error) {
	switch s.kind {
	case byPath:
		err = decoder.Read(ctx, s.name, use)
	case byBytes:
		err = use(s.data)
	default:
		return invalidf("the picture must be a file or its bytes")
	}
	if _, named := errors.AsType[*fs.PathError](err); err != nil && !named {
		err = fmt.Errorf("%s: %w", s, err)
	}
	return err
}

// Decode returns the pixels of a [File], [Bytes] or [Image], at most side on the long side.
// A nil decoder is the default one.
func (s Source) Decode(ctx context.Context, decoder *picture.Decoder, side int) (p *picture.Picture, err error) {
	if s.kind == byImage {
		if s.image == nil || s.image.Bounds().Empty() {
			return nil, invalidf("the image is empty")
		}
		return picture.FromImage(s.image, side), nil
	}
	decoder = cmp.Or(decoder, new(picture.Decoder))
	err = s.read(ctx, decoder, func(data []byte) (err error) {
		p, _, err = decoder.Decode(ctx, data, side)
		return err
	})
	return p, err
}

// Load returns a picture's pixels, at most side on its long side. For an added
// picture they come from its reduced copy. A picture that is named by id is never
// read from outside the indexed folders, even if a link leads there; that, and a
// file that is offline or on another host, gives [ErrUnavailable].
func (ix *Index) Load(ctx context.Context, source Source, side int) (*picture.Picture, error) {
	if !source.isStored() {
		return source.Decode(ctx, ix.decoder, side)
	}
	content, err := inSnapshot(ctx, ix, func(s snapshot) (Source, error) { return s.content(source) })
	if err != nil {
		return nil, err
	}
	p, err := content.Decode(ctx, ix.decoder, side)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return p, mark(ErrUnavailable, err)
}

// content returns where the pixels of an indexed picture are.
func (s snapshot) content(source Source) (Source, error) {
	stored, err := s.require(source)
	if err != nil {
		return Source{}, err
	}
	if stored.Folder == store.Uploads {
		data, err := s.ReducedCopy(stored.ID)
		return Bytes(data), err
	}
	record := publicRecord(s.roots, stored)
	unavailable := func(why string) error { return mark(ErrUnavailable, fmt.Errorf("the file of %s is %s", source, why)) }
	if record.Host != "" {
		return Source{}, unavailable("on another host")
	}
	target, err := filepath.EvalSymlinks(record.Path)
	if err != nil || record.Missing {
		return Source{}, unavailable("offline or gone")
	}
	if _, _, inside := s.roots.Locate(target); !inside || !reaches(s.View, target) {
		return Source{}, unavailable("a link that leads out of the indexed folders")
	}
	if stat, err := crawl.StatFile(target); err != nil || !stat.Regular {
		return Source{}, unavailable("no longer a file")
	}
	return File(target), nil
}
