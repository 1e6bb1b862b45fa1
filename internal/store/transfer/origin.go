package transfer

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/huedex/huedex/internal/store"
)

// All indexes count their ids from the same start, so an id alone does not show that two records
// are one picture. This file keeps a copy from overwriting pictures that are not the source's.

// originNote is the kind of the note that a whole copy leaves in its destination.
// The key is the source's identity, and the value is its last id.
const originNote = "copy"

var errOtherOrigin = errors.New("the destination has other pictures under the same ids; copy into an empty index")

// checkOrigin fails unless the destination is empty or an earlier copy of the source.
func (c *copier) checkOrigin(ctx context.Context) error {
	var sample []store.Record
	var folders []store.Folder
	var notes map[string][]byte
	err := c.destination.View(ctx, func(view store.View) (err error) {
		if notes, err = view.Notes(originNote, []string{c.totals.Identity}); err != nil {
			return err
		}
		if folders, err = view.Folders(); err != nil {
			return err
		}
		sample, err = view.List(store.Listing{Limit: 2 * PageSize})
		return err
	})
	if err != nil || len(sample) == 0 {
		return err
	}
	// A source with fewer ids than it once had was put back to an older state, and may give them again.
	last, err := strconv.ParseInt(string(notes[c.totals.Identity]), 10, 64)
	if err == nil && store.ID(last) <= c.totals.LastID {
		c.copiedThrough = store.ID(last)
		return nil
	}

	// Without a note, one id must have the same content or the same full path on both sides.
	// A key is no proof, since unrelated indexes both start with the likes of IMG_0001.JPG.
	originals, err := store.Read(ctx, c.source, func(view store.View) (map[store.ID]store.Record, error) {
		return store.RecordsByID(view, store.RecordIDs(sample))
	})
	if err != nil {
		return err
	}
	for _, record := range sample {
		original, found := originals[record.ID]
		path := fullPath(folders, record)
		if found && (original.Hash == record.Hash || path != "" && path == fullPath(c.folders, original)) {
			return nil
		}
	}
	return errOtherOrigin
}

// fullPath is empty for an upload.
func fullPath(folders []store.Folder, record store.Record) string {
	for _, folder := range folders {
		if folder.ID == record.Folder {
			return filepath.Join(folder.Path, record.Key)
		}
	}
	return ""
}

// mayReplace reports whether the source's record may overwrite the destination's of the same id.
func (c *copier) mayReplace(old, record store.Record) bool {
	switch {
	case old.Key == record.Key || old.Hash == record.Hash:
		return true
	case old.Folder == store.Uploads:
		// An upload never changes its key, so this is another one.
		return false
	case old.ID <= c.copiedThrough:
		return true
	}
	// The file may have been renamed and edited since a copy that left no note. Taking it so must lose no tag.
	for name, values := range old.Tags {
		if !slices.Equal(values, record.Tags[name]) {
			return false
		}
	}
	return old.Folder == record.Folder
}
