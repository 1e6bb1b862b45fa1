package ingest

import (
	"context"
	"errors"
	"io/fs"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/ingest/identity"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
)

// task is a file to read.
type task struct {
	identity.File
	stamp store.Stamp
	// companions is nil if there are none, and facts until they are gathered.
	companions *companions
	facts      *facts
	// owner is the picture that is present under this name, or 0.
	owner store.ID
	// nameIsKnown is set when any record, present or missing, has this name.
	nameIsKnown bool
}

// examine reads a file whose stamp has changed. Unless it is merely touched, or new in both
// name and content, it is left undecided.
func (r *run) examine(ctx context.Context, t *task) (c change, _ error) {
	other := r.readPartner(ctx, t)
	err := r.files.Read(ctx, r.path(t.Folder, t.Key), func(data []byte) (err error) {
		c, err = r.examineContent(ctx, t, data, other)
		return err
	})
	if err == nil {
		return c, nil
	}
	c, err = r.skip(ctx, t, err)
	if c.skip != nil && t.owner != 0 {
		r.depart(t.owner, t.Place, identity.Hidden)
	}
	return c, err
}

func (r *run) examineContent(ctx context.Context, t *task, data []byte, other *partner) (change, error) {
	t.Hash = hashOf(data)
	owner, contentIsKnown, err := r.lookUp(ctx, t, other)
	if err != nil {
		return change{}, err
	}
	isNew := !contentIsKnown && !t.nameIsKnown
	if isNew && t.companions == nil {
		// This is nearly every file of a first run, so its headers are read only once.
		put, err := r.describeFile(ctx, t.place(store.Record{}), data)
		return change{put: put, outcome: added}, err
	}
	info, err := r.files.Inspect(ctx, data)
	if err != nil {
		return change{}, err
	}
	if picture.IsRAWName(t.Key) && other.isSameShot(info) {
		if t.owner != 0 {
			r.depart(t.owner, t.Place, identity.Left)
		}
		return change{skip: &store.Skip{Folder: t.Folder, Key: t.Key, Stamp: r.skipStamp(t.stamp)}}, nil
	}
	r.gather(t, info, other)
	touched := owner.Hash == t.Hash && placeOf(owner) == t.Place && !owner.Missing && !contentIsKnown
	switch {
	case isNew:
		return r.describeTask(ctx, t, 0, data)
	case touched && isOutdated(owner):
		return r.describeTask(ctx, t, owner.ID, data)
	case touched:
		return t.takeOver(owner), nil
	}
	record, isPlainMove, err := r.claimMoved(ctx, t)
	if isPlainMove {
		return t.takeOver(record), nil
	}
	r.postpone(t)
	return change{}, err
}

// lookUp returns the record under a task's name, and whether another may have its content or its partner's.
func (r *run) lookUp(ctx context.Context, t *task, other *partner) (owner store.Record, known bool, _ error) {
	if r.fresh {
		return owner, false, nil
	}
	if t.owner == 0 && other == nil {
		if isNew, err := r.inventory.lacks(ctx, r.Store, t.Hash); isNew || err != nil {
			return owner, false, err
		}
	}
	known, err := read(ctx, r.Store, func(view store.View) (known bool, err error) {
		if t.owner == 0 {
			known, err = r.isKnown(view, t.Hash)
		} else {
			var records map[store.ID]store.Record
			records, err = store.RecordsByID(view, []store.ID{t.owner})
			owner = records[t.owner]
		}
		if other != nil && !known && err == nil {
			return r.isKnown(view, other.hash)
		}
		return known, err
	})
	return owner, known, err
}

func (r *run) isKnown(view store.View, hash store.Hash) (bool, error) {
	if _, known := r.repeated.Load(hash); known {
		return true, nil
	}
	equal, err := view.WithHash(hash, 2)
	if len(equal) > 1 {
		r.repeated.Store(hash, true)
	}
	return len(equal) > 0, err
}

// place gives a record this task's file.
func (t *task) place(record store.Record) store.Record {
	record.Folder, record.Key = t.Folder, t.Key
	record.Hash = t.Hash
	record.Stamp = t.stamp
	record.Missing = false
	record.Tags = nil // They stay as they are, even if they are being changed.
	return record
}

// takeOver returns the change that gives this task's file to a record that has its content.
func (t *task) takeOver(record store.Record) change {
	c := change{put: &store.Put{Record: t.place(record)}, outcome: unchanged}
	if t.applyFacts(&c.put.Record) || record.Missing {
		c.outcome = updated
	}
	delete(c.put.Record.Properties, InCloud)
	if placeOf(record) != t.Place {
		c.outcome = moved
	}
	return c
}

func (r *run) describeFile(ctx context.Context, record store.Record, data []byte) (*store.Put, error) {
	working, info, err := r.files.Decode(ctx, data, picture.WorkingSide)
	if err != nil {
		return nil, err
	}
	return r.describe(record, working, info), nil
}

// describeTask decodes a file whose facts have been gathered, as a new picture or over an earlier one.
func (r *run) describeTask(ctx context.Context, t *task, earlier store.ID, data []byte) (change, error) {
	put, err := r.describeFile(ctx, t.place(store.Record{ID: earlier}), data)
	if err != nil {
		return change{}, err
	}
	t.applyFacts(&put.Record)
	if earlier != 0 {
		return change{put: put, outcome: updated}, nil
	}
	return change{put: put, outcome: added}, nil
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
	unsupported, isUnsupported := errors.AsType[*picture.UnsupportedError](cause)
	if isUnsupported && unsupported.TryVips && !r.usesVips() {
		skipped.Reason += "; try index --with-vips"
	}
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

// skipStamp makes a skip hold for only one set of decoders, so that a better huedex tries the file again.
func (r *run) skipStamp(stamp store.Stamp) store.Stamp {
	if r.usesVips() {
		stamp = crawl.Salted(stamp, 0)
	}
	return crawl.Salted(stamp, picture.Version)
}
