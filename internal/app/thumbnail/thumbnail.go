// Package thumbnail makes small copies of pictures for browsers, and keeps them on disk.
package thumbnail

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"slices"

	"golang.org/x/sync/singleflight"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/picture"
)

// Sizes are the long sides on offer. An iPhone's HEIC holds a quick copy of 320, and a
// 12 MP JPEG decodes to 480 at the fastest scale, an eighth; 512 would need the next one.
var Sizes = []int{320, 480, 960, 1920}

const quality = 85

// Loader returns an indexed picture's pixels, as [huedex.Index.Load] does.
type Loader func(ctx context.Context, source huedex.Source, side int) (*picture.Picture, error)

// Maker makes thumbnails. It is safe for concurrent use.
type Maker struct {
	Load Loader
	// Limit runs work, once there is a core for it.
	Limit func(ctx context.Context, work func() error) error
	Cache *Cache

	flights singleflight.Group
}

// Name stands for a thumbnail's content. The id is part of it because a file may
// have been edited since it was hashed, and must then not be shown for its copies.
func Name(record huedex.Record, size int) string {
	return fmt.Sprintf("%s-%x-%d-%d", record.ID, record.Hash, size, picture.Version)
}

// Get returns a JPEG, or a PNG if the picture has transparency, and its size. That
// is another one than was asked for when only the cache still has the picture.
func (m *Maker) Get(ctx context.Context, record huedex.Record, size int) ([]byte, int, error) {
	data, err := m.exactly(ctx, record, size)
	if errors.Is(err, huedex.ErrUnavailable) {
		for _, other := range slices.Backward(Sizes) {
			if data, cached := m.Cache.get(Name(record, other)); cached {
				return data, other, nil
			}
		}
	}
	return data, size, err
}

func (m *Maker) exactly(ctx context.Context, record huedex.Record, size int) ([]byte, error) {
	name := Name(record, size)
	get, put := m.Cache.get, m.Cache.put
	if record.Key != "" {
		get, put = m.Cache.uploads.get, m.Cache.uploads.put
	}
	for {
		made, err, _ := m.flights.Do(name, func() (any, error) {
			data, cached := get(name)
			if cached {
				return data, nil
			}
			err := m.Limit(ctx, func() error {
				p, err := m.Load(ctx, huedex.ID(record.ID), size)
				if err == nil {
					data, err = encode(p)
				}
				return err
			})
			if err == nil {
				put(name, data)
			}
			return data, err
		})
		// Callers share one attempt, and the one who started it may have hung up or run out of time.
		interrupted := errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
		if !interrupted || ctx.Err() != nil {
			return made.([]byte), err
		}
	}
}

func encode(p *picture.Picture) ([]byte, error) {
	var encoded bytes.Buffer
	if p.A != nil {
		err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, p.Image())
		return encoded.Bytes(), err
	}
	err := jpeg.Encode(&encoded, (*image.RGBA)(p.Image()), &jpeg.Options{Quality: quality})
	return encoded.Bytes(), err
}

// Stock makes a picture's thumbnail before anyone asks, in the size that the page's grid uses.
// It reports whether the cache has room for more. Half of it is left for what is asked for.
func (m *Maker) Stock(ctx context.Context, record huedex.Record) (room bool) {
	size := 480
	if record.Format == "heic" {
		size = 320
	}
	if !m.Cache.hasRoom() {
		return false
	}
	if name := Name(record, size); !m.Cache.has(name) {
		// A failure shows when the thumbnail is asked for.
		if _, err := m.exactly(ctx, record, size); err == nil {
			return m.Cache.has(name)
		}
	}
	return true
}
