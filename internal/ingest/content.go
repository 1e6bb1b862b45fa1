package ingest

import (
	"context"
	"errors"

	"github.com/zeebo/xxh3"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
)

var errOtherContent = errors.New("the file is not the one that was indexed")

func hashOf(data []byte) store.Hash { return xxh3.Hash128(data).Bytes() }

// ReadUnchanged calls use with a file's bytes, if they still have a hash.
func ReadUnchanged(
	ctx context.Context, decoder *picture.Decoder, path string, hash store.Hash, use func([]byte) error,
) error {
	stat, err := crawl.StatFile(path)
	if err != nil {
		return err
	}
	if stat.Placeholder {
		return crawl.ErrPlaceholder
	}
	return decoder.Read(ctx, path, func(data []byte) error {
		if hashOf(data) != hash {
			return errOtherContent
		}
		return use(data)
	})
}

// holds reports whether a file has some content. A placeholder is taken at its word.
func holds(ctx context.Context, decoder *picture.Decoder, path string, hash store.Hash) bool {
	err := ReadUnchanged(ctx, decoder, path, hash, func([]byte) error { return nil })
	return err == nil || errors.Is(err, crawl.ErrPlaceholder)
}

// IsCurrent reports whether a record is the best that is known of a file: the file has
// its content, or is offline.
func IsCurrent(ctx context.Context, decoder *picture.Decoder, record store.Record, path string) bool {
	stat, err := crawl.StatFile(path)
	if err != nil {
		return !record.Missing
	}
	return crawl.Unchanged(record.Stamp, ownStamp(stat)) || holds(ctx, decoder, path, record.Hash)
}
