package ingest

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"iter"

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
	changes := make([]change, len(uploads))
	var workers errgroup.Group
	workers.SetLimit(p.Workers)
	for i, upload := range uploads {
		workers.Go(func() error {
			outcome := &outcomes[i]
			changes[i], outcome.ID, outcome.Err = p.prepare(ctx, upload)
			outcome.Unchanged = outcome.Err == nil && changes[i].put == nil
			if ctx.Err() != nil {
				return nil
			}
			return endOfRun(ctx, outcome.Err)
		})
	}
	if err := workers.Wait(); err != nil && ctx.Err() == nil {
		return nil, err
	}
	applied, err := p.apply(context.WithoutCancel(ctx), changes)
	if err != nil {
		return nil, err
	}
	written := applied.Puts
	for i, c := range changes {
		if c.put != nil {
			outcomes[i] = Outcome{ID: written[0].ID, Added: written[0].Added}
			written = written[1:]
		}
	}
	return outcomes, ctx.Err()
}

// Import stores any number of uploads, committing as a sync does while the next are decoded.
// One that cannot be read or decoded is reported under its key.
func (p *Pipeline) Import(ctx context.Context, uploads iter.Seq[Upload], progress func(Progress)) (Report, error) {
	r := &run{Pipeline: p, progress: progress}
	work := func(ctx context.Context, upload Upload) (change, error) {
		c, _, failure := p.prepare(ctx, upload)
		err := endOfRun(ctx, failure)
		if failure != nil && err == nil {
			r.tally.skip(skippedFor(upload.Key, failure))
		}
		return c, err
	}
	err := process(ctx, r, work, queueAll(uploads))
	return r.tally.final(), err
}

// prepare returns what an upload does to the index, and the picture that has its key, if any.
// The change has no put if the key already has this very file.
func (p *Pipeline) prepare(ctx context.Context, upload Upload) (c change, _ store.ID, _ error) {
	if err := ctx.Err(); err != nil {
		return change{}, 0, err
	}
	var stored store.Record
	err := upload.Read(ctx, func(data []byte) error {
		record := store.Record{Folder: store.Uploads, Key: upload.Key, Hash: hashOf(data), Tags: upload.Tags}
		current, err := read(ctx, p.Store, func(view store.View) (_ bool, err error) {
			if stored, _, err = view.Find(store.Uploads, upload.Key); err != nil {
				return false, err
			}
			return isIntact(view, stored, record.Hash)
		})
		c.outcome = updated
		if stored.ID == 0 {
			c.outcome = added
		}
		switch {
		case err != nil:
		case !current:
			if stored.Missing {
				record.ID = stored.ID
			}
			c.put, err = p.describeWithCopy(ctx, record, data)
		case record.Tags != nil && !stored.Tags.Equal(record.Tags):
			c.tags = &store.TagChange{ID: stored.ID, Clear: true, Set: record.Tags}
		default:
			c.outcome = unchanged
		}
		return err
	})
	if err != nil {
		return change{}, 0, err
	}
	return c, stored.ID, nil
}

// isIntact reports whether a stored upload has some content, can be found, and has a sound copy.
func isIntact(view store.View, stored store.Record, hash store.Hash) (bool, error) {
	if stored.Hash != hash || stored.Missing {
		return false, nil
	}
	data, err := view.ReducedCopy(stored.ID)
	if errors.Is(err, store.ErrDamaged) {
		return false, nil
	}
	return data != nil, err
}

// describeWithCopy takes the descriptors from the file, as a search does, and not from the reduced copy.
func (p *Pipeline) describeWithCopy(ctx context.Context, record store.Record, data []byte) (*store.Put, error) {
	put, err := p.describe(ctx, record, data)
	if err != nil {
		return nil, err
	}
	if len(data) <= keptWholeBytes && max(put.Record.Width, put.Record.Height) <= keptWholeSide {
		put.ReducedCopy = bytes.Clone(data)
		return put, nil
	}
	reduced, _, err := p.Decoder.Decode(ctx, data, copySide)
	if err == nil {
		put.ReducedCopy, err = encodeCopy(reduced)
	}
	return put, err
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
