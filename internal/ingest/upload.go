package ingest

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"iter"
	"maps"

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
	// KeepOtherTags makes Tags replace only the names that it has.
	KeepOtherTags bool
	// Properties are set beside those that the file gives. A name with no values is removed.
	Properties store.Tags
	// Read calls use with the file's bytes. It is nil if the stored picture is known to be current.
	Read func(ctx context.Context, use func(data []byte) error) error
	// Note, if set, returns what to commit with the picture, whose content has this hash.
	Note func(store.Hash) store.Note
}

// The properties of an imported picture: the URL or the path that it came from, and the name
// of its feed. The path is private, so no filter or count takes it.
const (
	SourceURL  = "file.source"
	SourcePath = "file.origin"
	FeedName   = "file.feed"
)

// ErrNotDownloaded marks the failure of an upload's read that is a download.
var ErrNotDownloaded = errors.New("not downloaded")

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
	if err := p.markOutdated(ctx); err != nil {
		return Report{}, err
	}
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
func (p *Pipeline) prepare(ctx context.Context, upload Upload) (c change, _ store.ID, err error) {
	if err := ctx.Err(); err != nil {
		return change{}, 0, err
	}
	stored, err := read(ctx, p.Store, func(view store.View) (store.Record, error) {
		stored, _, err := view.Find(store.Uploads, upload.Key)
		return stored, err
	})
	if err == nil && upload.Read != nil {
		err = upload.Read(ctx, func(data []byte) (err error) {
			c, err = p.prepareContent(ctx, upload, stored, data)
			return err
		})
	}
	if err != nil {
		return change{}, 0, err
	}
	if c.put != nil && stored.ID == 0 {
		c.put.Record.Tags = withChanges(nil, upload.Tags)
		c.outcome = added
		return c, 0, nil
	}
	tags := withChanges(stored.Tags, upload.Tags)
	replaces := upload.Tags != nil && !upload.KeepOtherTags
	if replaces {
		tags = withChanges(nil, upload.Tags)
	}
	if !tags.Equal(stored.Tags) {
		c.tags = &store.TagChange{ID: stored.ID, Clear: replaces, Set: upload.Tags}
	}
	if c.put == nil && !withChanges(stored.Properties, upload.Properties).Equal(stored.Properties) {
		c.properties = &store.TagChange{ID: stored.ID, Set: upload.Properties}
	}
	c.outcome = unchanged
	if c.put != nil || c.tags != nil || c.properties != nil {
		c.outcome = updated
	}
	return c, stored.ID, nil
}

// prepareContent describes an upload's file, unless the stored picture is this very one.
func (p *Pipeline) prepareContent(
	ctx context.Context, upload Upload, stored store.Record, data []byte,
) (change, error) {
	var c change
	record := store.Record{Folder: store.Uploads, Key: upload.Key, Hash: hashOf(data)}
	if upload.Note != nil {
		c.note = new(upload.Note(record.Hash))
	}
	if stored.Missing {
		record.ID = stored.ID
	} else if stored.Hash == record.Hash && !isOutdated(stored) {
		intact, err := read(ctx, p.Store, func(view store.View) (bool, error) { return HasSoundCopy(view, stored) })
		if intact || err != nil {
			return c, err
		}
	}
	var err error
	if c.put, err = p.describeWithCopy(ctx, record, data); err == nil {
		c.put.Record.Properties = withChanges(c.put.Record.Properties, upload.Properties)
	}
	return c, err
}

// withChanges returns a copy of tags with some names set, or removed if they have no values.
func withChanges(tags, changes store.Tags) store.Tags {
	changed := store.Tags{}
	maps.Copy(changed, tags)
	maps.Copy(changed, changes)
	maps.DeleteFunc(changed, func(_ string, values []store.Value) bool { return len(values) == 0 })
	return changed
}

// HasSoundCopy reports whether a stored upload's reduced copy can be read.
func HasSoundCopy(view store.View, stored store.Record) (bool, error) {
	data, err := view.ReducedCopy(stored.ID)
	if errors.Is(err, store.ErrDamaged) {
		return false, nil
	}
	return data != nil, err
}

// describeWithCopy takes the descriptors from the file, as a search does, and not from the reduced copy.
func (p *Pipeline) describeWithCopy(ctx context.Context, record store.Record, data []byte) (*store.Put, error) {
	if len(data) <= keptWholeBytes {
		working, info, err := p.Decoder.Decode(ctx, data, picture.WorkingSide)
		if err != nil {
			return nil, err
		}
		if max(info.Width, info.Height) <= keptWholeSide {
			put := p.describe(record, working, info)
			put.ReducedCopy = bytes.Clone(data)
			return put, nil
		}
	}
	working, reduced, info, err := p.Decoder.DecodeTwo(ctx, data, picture.WorkingSide, copySide)
	if err != nil {
		return nil, err
	}
	put := p.describe(record, working, info)
	put.ReducedCopy, err = encodeCopy(reduced)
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
