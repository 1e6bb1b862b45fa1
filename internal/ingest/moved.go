package ingest

import (
	"context"
	"errors"
	"io/fs"
	"path"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
)

// claimMoved finds the record of a file that has only changed its directory: no other record has
// its content, it is the very same file under the same name, and its former place is empty.
//
// Package identity would match these two before all else, whatever other files turn up. To do it at
// once spares holding a task for each picture of a folder that was renamed.
func (r *run) claimMoved(ctx context.Context, t *task) (_ store.Record, claimed bool, _ error) {
	if t.nameIsKnown || t.Partner != nil {
		return store.Record{}, false, nil
	}
	if _, repeated := r.repeated.Load(t.Hash); repeated {
		return store.Record{}, false, nil
	}
	equal, err := read(ctx, r.Store, func(view store.View) ([]store.Record, error) { return view.WithHash(t.Hash, 2) })
	if err != nil || len(equal) != 1 {
		return store.Record{}, false, err
	}
	record := equal[0]
	folder, inFolder := r.roots.Folder(record.Folder)
	isSameFile := t.FileIDs[0] != 0 && t.FileIDs[0] == crawl.FileID(record.Stamp)
	if !inFolder || folder.Host != r.Host || !isSameFile || path.Base(record.Key) != path.Base(t.Key) {
		return store.Record{}, false, nil
	}
	if _, err := crawl.StatFile(r.path(record.Folder, record.Key)); !errors.Is(err, fs.ErrNotExist) {
		return store.Record{}, false, nil
	}
	// Several links may lead to the one file.
	r.mu.Lock()
	defer r.mu.Unlock()
	return record, r.claimed.Add(record.ID), nil
}
