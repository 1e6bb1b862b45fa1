package ingest

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/jpeg"
	"image/png"

	"golang.org/x/sync/errgroup"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
)

// An upload's copy is good for a grid of thumbnails, and far above the working size.
// A file that is about as small already is kept as it is.
const (
	copySide       = 384
	copyQuality    = 88
	keptWholeBytes = 64 << 10
	keptWholeSide  = 1024
)

// Upload is a picture to store under the caller's key.
type Upload struct {
	Key string
	// Tags replace the picture's, unless they are nil.
	Tags store.Tags
	// Read calls use with the file's bytes.
	Read func(ctx context.Context, use func(data []byte) error) error
}

// Outcome says what became of an upload.
type Outcome struct {
	// ID is 0 if the upload was not stored.
	ID store.ID
	// Added is set for a new key. Unchanged is set when the key had this very file.
	Added, Unchanged bool
	// Err is why the upload was not stored.
	Err error
}

// Upload stores pictures in one commit. One that cannot be read or decoded is
// left out, and so are those that a cancellation cuts off.
func (p *Pipeline) Upload(ctx context.Context, uploads []Upload) ([]Outcome, error) {
	outcomes := make([]Outcome, len(uploads))
	changes := make([]prepared, len(uploads))
	var workers errgroup.Group
	workers.SetLimit(p.Workers)
	for i, upload := range uploads {
		workers.Go(func() error {
			if outcomes[i].Err = ctx.Err(); outcomes[i].Err == nil {
				changes[i], outcomes[i].Err = p.prepare(ctx, upload)
			}
			if _, indexFailed := errors.AsType[storeError](outcomes[i].Err); indexFailed && ctx.Err() == nil {
				return outcomes[i].Err
			}
			return nil
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	var batch store.Batch
	var written []*Outcome
	for i, c := range changes {
		if c.addTo(&batch); c.put != nil {
			written = append(written, &outcomes[i])
		} else if outcomes[i].Err == nil {
			outcomes[i] = Outcome{ID: c.known, Unchanged: true}
		}
	}
	if len(batch.Puts)+len(batch.Tags) > 0 {
		applied, err := p.apply(context.WithoutCancel(ctx), &batch)
		if err != nil {
			return nil, err
		}
		for i, outcome := range written {
			outcome.ID, outcome.Added = applied.Puts[i].ID, applied.Puts[i].Added
		}
	}
	return outcomes, ctx.Err()
}

// prepared is what an upload does to the index. It has no put if its key already has this very file.
type prepared struct {
	change
	// known is the picture that has the key, or 0.
	known store.ID
}

func (p *Pipeline) prepare(ctx context.Context, upload Upload) (c prepared, err error) {
	err = upload.Read(ctx, func(data []byte) error {
		record := store.Record{Folder: store.Uploads, Key: upload.Key, Hash: hashOf(data), Tags: upload.Tags}
		stored, err := read(ctx, p.Store, func(view store.View) (store.Record, error) {
			stored, _, err := view.Find(store.Uploads, upload.Key)
			return stored, err
		})
		switch c.known = stored.ID; {
		case err != nil:
		case stored.ID == 0 || stored.Hash != record.Hash:
			c.put, err = p.putWithCopy(ctx, record, data)
		case record.Tags != nil && !stored.Tags.Equal(record.Tags):
			c.tags = &store.TagChange{ID: stored.ID, Clear: true, Set: record.Tags}
		}
		return err
	})
	if err != nil {
		return prepared{}, err
	}
	return c, nil
}

func (p *Pipeline) putWithCopy(ctx context.Context, record store.Record, data []byte) (*store.Put, error) {
	if len(data) <= keptWholeBytes {
		put, err := p.describe(ctx, record, data)
		if err != nil {
			return nil, err
		}
		if max(put.Record.Width, put.Record.Height) <= keptWholeSide {
			put.ReducedCopy = bytes.Clone(data)
			return &put, nil
		}
	}
	reduced, info, err := p.Decoder.Decode(ctx, data, copySide)
	if err != nil {
		return nil, err
	}
	put := p.put(record, len(data), reduced.Reduce(picture.WorkingSide), info)
	put.ReducedCopy, err = encodeCopy(reduced)
	return &put, err
}

func encodeCopy(reduced *picture.Picture) ([]byte, error) {
	var encoded bytes.Buffer
	if reduced.A != nil {
		err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, reduced.Image())
		return encoded.Bytes(), err
	}
	// An opaque NRGBA image is an RGBA one too, for which the encoder has a fast path.
	err := jpeg.Encode(&encoded, (*image.RGBA)(reduced.Image()), &jpeg.Options{Quality: copyQuality})
	return encoded.Bytes(), err
}
