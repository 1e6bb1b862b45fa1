package ingest

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/huedex/huedex/internal/crawl"
	"github.com/huedex/huedex/internal/index"
	"github.com/huedex/huedex/picture"
)

// maxTwins bounds the pictures with equal content that are considered as a moved file's origin.
const maxTwins = 256

// examine reads a file, and works out whether it is touched, moved, edited or new.
func (r *run) examine(ctx context.Context, t *task) (change, error) {
	if t.edited && r.isClaimed(t.known) {
		t.known = 0 // the picture has moved on, and a new one has its name
	}
	var c change

	err := r.Decoder.Read(ctx, r.path(t.folder, t.key), func(data []byte) (err error) {
		hash := hashOf(data)
		if c, err = r.recognize(ctx, t, hash); err != nil || c.put != nil || t.known != 0 && !t.edited {
			return err
		}
		put, err := r.describe(ctx, index.Record{ID: t.known, Folder: t.folder, Key: t.key, Stamp: t.stamp, Hash: hash}, data)
		c = change{put: &put, count: countAdded}
		if t.known != 0 {
			c.count = countUpdated
		}
		return err
	})
	_, indexFailed := errors.AsType[storeError](err)
	switch {
	case err == nil && c.put != nil:
		return c, nil
	case indexFailed || ctx.Err() != nil:
		return change{}, cmp.Or(ctx.Err(), err)
	case t.known != 0 && !t.edited:
		t.edited = true
		r.mu.Lock()
		defer r.mu.Unlock()
		r.edits = append(r.edits, t)
		r.tally.update(func(_ *Report, progress *Progress) { progress.Done--; progress.Total-- })
		return change{}, nil
	}
	return r.skip(t, err), nil
}

// recognize returns the change for content that the index has under this name, or
// had under a name that has lost it. Otherwise the change is empty.
func (r *run) recognize(ctx context.Context, t *task, hash index.Hash) (change, error) {
	if r.fresh || t.edited {
		return change{}, nil
	}
	twins, err := read(ctx, r.Store, func(view index.View) ([]index.Record, error) {
		twins, err := view.WithHash(hash, maxTwins)
		if err != nil || len(twins) < maxTwins {
			return twins, err
		}
		own, found, err := view.Find(t.folder, t.key)
		if found && own.Hash == hash {
			twins = append(twins, own)
		}
		return twins, err
	})
	if err != nil {
		return change{}, err
	}
	// Among copies, tags must follow the right one.
	likelihood := func(twin index.Record) int {
		switch {
		case twin.Folder == t.folder && twin.Key == t.key && !twin.Missing:
			return 3
		case crawl.SameFile(twin.Stamp, t.stamp):
			return 2
		case twin.Folder == t.folder && twin.Key == t.key:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(twins, func(a, b index.Record) int { return likelihood(b) - likelihood(a) })
	for _, twin := range twins {
		count := countMoved
		inPlace := twin.Folder == t.folder && twin.Key == t.key
		switch {
		case inPlace && twin.Missing:
			count = countUpdated
		case inPlace:
			count = countUnchanged
		case !twin.Missing && !r.hasLeft(twin, t):
			continue
		}
		if r.claim(twin.ID, !inPlace || twin.Missing) {
			twin.Folder, twin.Key, twin.Stamp, twin.Tags, twin.Missing = t.folder, t.key, t.stamp, nil, false
			return change{put: &index.Put{Record: twin}, count: count}, nil
		}
	}
	return change{}, nil
}

// hasLeft reports whether a picture is no longer where the index has it.
func (r *run) hasLeft(twin index.Record, found *task) bool {
	folder, exists := r.roots.Folder(twin.Folder)
	if !exists || folder.Host != r.Host || r.isClaimed(twin.ID) {
		return false
	}
	path := r.path(twin.Folder, twin.Key)
	stat, err := crawl.StatFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		// On an unplugged drive the picture still exists, and what we found is its backup.
		empty, _ := crawl.Empty(folder.Path)
		return !empty || crawl.SameFile(twin.Stamp, found.stamp)
	case err != nil || crawl.Unchanged(twin.Stamp, stat.Stamp) && stat.Stamp != found.stamp:
		return false
	case stat.Stamp == found.stamp:
		// One file under two names: a link, or a rename that changed only the case.
		return !crawl.Listed(path)
	}
	return !stat.Regular || contentDiffers(path, twin.Hash)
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
	skip := index.Skip{Folder: t.folder, Key: t.key, Stamp: skipStamp(t.stamp)}
	if picture.ClaimsPicture(t.key) || !errors.Is(cause, picture.ErrNotPicture) {
		skipped := SkippedFor(path, cause)
		skip.Kind, skip.Reason = skipped.Kind, skipped.Reason
		r.tally.skip(skipped)
	}
	return change{skip: &skip, gone: t.known}
}
