package mirror

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/huedex/huedex/internal/store"
)

var errOutdated = errors.New("the index changed while its mirror was being read")

// view reads the copy, and asks the database for what that leaves out: reduced copies, skips and sizes.
type view struct {
	store.View
	ctx      context.Context
	db       store.Followed
	revision int64
	// outdated is set when the two do not agree, so that the read must be made again in the database.
	outdated atomic.Bool
}

func (v *view) outdate() error {
	v.outdated.Store(true)
	return errOutdated
}

// Release is for a caller that reads the whole index once.
func (v *view) Release() { v.View.(interface{ Release() }).Release() }

// ListNotes hides the one note that is the copy's own.
func (v *view) ListNotes(kind string) ([]store.Note, error) {
	notes, err := v.View.ListNotes(kind)
	return slices.DeleteFunc(notes, func(note store.Note) bool { return note.Kind == positionNote }), err
}

func (v *view) Totals() (store.Totals, error) {
	totals, err := v.View.Totals()
	if err != nil {
		return totals, err
	}
	err = v.db.ViewFeed(v.ctx, func(db store.FeedView) error { return db.CompleteTotals(&totals) })
	// Whoever sees a revision must also see its pictures.
	totals.Revision = v.revision
	return totals, err
}

func (v *view) ReducedCopy(id store.ID) ([]byte, error) {
	ours, err := v.Records([]store.ID{id})
	if err != nil || len(ours) == 0 {
		return nil, err
	}
	return store.Read(v.ctx, v.db, func(db store.View) ([]byte, error) {
		theirs, err := db.Records([]store.ID{id})
		if err != nil {
			return nil, err
		}
		if len(theirs) == 0 || !sameContent(ours[0], theirs[0]) {
			return nil, v.outdate()
		}
		return db.ReducedCopy(id)
	})
}

func sameContent(a, b store.Record) bool {
	return a.Hash == b.Hash && a.Width == b.Width && a.Height == b.Height
}

// atRevision reads from the database, which must not have changed since the view began.
func atRevision[T any](v *view, get func(store.View) (T, error)) (value T, err error) {
	err = v.db.ViewFeed(v.ctx, func(db store.FeedView) error {
		position, err := db.Position()
		if err != nil {
			return err
		}
		if position.Revision() != v.revision {
			return v.outdate()
		}
		value, err = get(db)
		return err
	})
	return value, err
}

func (v *view) Dirs(folder store.FolderID) ([]string, error) {
	return atRevision(v, func(db store.View) ([]string, error) { return db.Dirs(folder) })
}

func (v *view) Files(folder store.FolderID, dir string) ([]store.File, error) {
	return atRevision(v, func(db store.View) ([]store.File, error) { return db.Files(folder, dir) })
}

func (v *view) Skips(limit int) ([]store.Skip, error) {
	return atRevision(v, func(db store.View) ([]store.Skip, error) { return db.Skips(limit) })
}
