package ingest

import (
	"context"
	"errors"
	"io/fs"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
)

// errPostponed ends the look at a file that has been left to a later round.
var errPostponed = errors.New("postponed")

// examine works out whether a file is touched, moved, edited or new.
func (r *run) examine(ctx context.Context, t *task) (change, error) {
	c, err := r.identify(ctx, t)
	if err == nil || errors.Is(err, errPostponed) {
		return c, nil
	}
	if err := endOfRun(ctx, err); err != nil {
		return change{}, err
	}
	if t.known != 0 && r.round != sameNameOnly {
		r.postpone(t, sameNameOnly)
		return change{}, nil
	}
	return r.skip(t, err), nil
}

func (r *run) identify(ctx context.Context, t *task) (c change, err error) {
	switch r.round {
	case sameFile:
	case sameNameOnly:
		err = r.confirmKnown(ctx, t)
	default:
		c, err = r.recognize(ctx, t) // The first round left the hash.
	}
	if err != nil || c.put != nil {
		return c, err
	}
	err = r.Decoder.Read(ctx, r.path(t.folder, t.key), func(data []byte) (err error) {
		if t.hash = hashOf(data); r.round == sameFile {
			if c, err = r.recognize(ctx, t); err != nil || c.put != nil {
				return err
			}
		}
		put, err := r.describe(ctx, store.Record{ID: t.known, Folder: t.folder, Key: t.key, Stamp: t.stamp, Hash: t.hash}, data)
		c = change{put: &put, count: countAdded}
		if t.known != 0 {
			c.count = countUpdated
		}
		return err
	})
	return c, err
}

// confirmKnown makes an edited file a new one if its picture has moved on, in this run or another writer's.
func (r *run) confirmKnown(ctx context.Context, t *task) error {
	records, err := read(ctx, r.Store, func(view store.View) ([]store.Record, error) { return view.Records([]store.ID{t.known}) })
	if len(records) == 0 || placeOf(records[0]) != t.place {
		t.known = 0
	}
	return err
}

// skip reports a file that gave no picture, and remembers it if the fault is the file's own.
func (r *run) skip(t *task, cause error) change {
	path := r.path(t.folder, t.key)
	if !picture.IsFault(cause) {
		if !errors.Is(cause, fs.ErrNotExist) {
			r.tally.skip(SkippedFor(path, cause))
		}
		return change{}
	}
	skip := store.Skip{Folder: t.folder, Key: t.key, Stamp: skipStamp(t.stamp)}
	if picture.ClaimsPicture(t.key) || !errors.Is(cause, picture.ErrNotPicture) {
		skipped := SkippedFor(path, cause)
		skip.Kind, skip.Reason = skipped.Kind, skipped.Reason
		r.tally.skip(skipped)
	}
	return change{skip: &skip, gone: t.known}
}
