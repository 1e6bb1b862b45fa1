package ingest

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/ingest/identity"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
)

// task is a file to read.
type task struct {
	identity.File
	stamp store.Stamp
	// owner is the picture that is present under this name, or 0.
	owner store.ID
	// nameIsKnown is set when any record, present or missing, has this name.
	nameIsKnown bool
}

// record returns what is known of a task's file before it is decoded.
func (t *task) record() store.Record {
	return store.Record{Folder: t.Folder, Key: t.Key, Stamp: t.stamp, Hash: t.Hash}
}

// examine reads a file whose stamp has changed. Unless it is merely touched, or new in both
// name and content, it is left undecided.
func (r *run) examine(ctx context.Context, t *task) (c change, _ error) {
	err := r.Decoder.Read(ctx, r.path(t.Folder, t.Key), func(data []byte) error {
		t.Hash = hashOf(data)
		owner, contentIsKnown, err := r.lookUp(ctx, t)
		switch {
		case err != nil:
			return err
		case owner.Hash == t.Hash && placeOf(owner) == t.Place && !owner.Missing:
			c = change{put: &store.Put{Record: t.relocate(owner)}, outcome: unchanged}
			return nil
		case !contentIsKnown && !t.nameIsKnown:
			c.outcome = added
			c.put, err = r.describe(ctx, t.record(), data)
			return err
		}
		var info picture.Info
		if t.nameIsKnown {
			_, info, err = r.Decoder.Decode(ctx, data, 1)
		}
		if err == nil {
			t.Taken = seconds(info.Taken)
			r.postpone(t)
		}
		return err
	})
	if err == nil {
		return c, nil
	}
	if c, err = r.skip(ctx, t, err); c.skip != nil && t.owner != 0 {
		r.depart(t.owner, t.Place, identity.Hidden)
	}
	return c, err
}

func seconds(taken time.Time) int64 {
	if taken.IsZero() {
		return 0
	}
	return taken.Unix()
}

// lookUp returns the record under a task's name, and whether any record has its content.
func (r *run) lookUp(ctx context.Context, t *task) (owner store.Record, contentIsKnown bool, _ error) {
	if r.fresh {
		return owner, false, nil
	}
	contentIsKnown, err := read(ctx, r.Store, func(view store.View) (bool, error) {
		if t.owner != 0 {
			records, err := view.Records([]store.ID{t.owner})
			if len(records) > 0 {
				owner = records[0]
			}
			return false, err
		}
		if _, known := r.repeated.Load(t.Hash); known {
			return true, nil
		}
		equal, err := view.WithHash(t.Hash, 2)
		if len(equal) > 1 {
			r.repeated.Store(t.Hash, true)
		}
		return len(equal) > 0, err
	})
	return owner, contentIsKnown, err
}

// relocate gives a record this task's file, which has the same content.
func (t *task) relocate(record store.Record) store.Record {
	record.Folder, record.Key = t.Folder, t.Key
	record.Stamp = t.stamp
	record.Missing = false
	record.Tags = nil // They stay as they are, even if they are being changed.
	return record
}

func (r *run) postpone(t *task) {
	if t.owner != 0 {
		r.depart(t.owner, t.Place, identity.Left)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.undecided = append(r.undecided, t)
}

// skip reports a file that gave no picture, and remembers it if the fault is the file's own.
// It fails only if the cause ends the whole run.
func (r *run) skip(ctx context.Context, t *task, cause error) (change, error) {
	if err := endOfRun(ctx, cause); err != nil || errors.Is(cause, fs.ErrNotExist) {
		return change{}, err
	}
	skipped := skippedFor(r.path(t.Folder, t.Key), cause)
	if skipped.Kind == notPicture && !picture.ClaimsPicture(t.Key) {
		skipped = Skipped{}
	} else {
		r.tally.skip(skipped)
	}
	if !picture.IsFault(cause) {
		return change{}, nil
	}
	return change{skip: &store.Skip{
		Folder: t.Folder, Key: t.Key, Stamp: r.skipStamp(t.stamp), Kind: skipped.Kind, Reason: skipped.Reason,
	}}, nil
}

// skipStamp makes a skip hold for only one version of the decoders, so that a better huedex tries the file again.
func (r *run) skipStamp(stamp store.Stamp) store.Stamp { return crawl.Salted(stamp, picture.Version) }
