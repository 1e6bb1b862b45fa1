package ingest

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
)

// maxTwins bounds the pictures with equal content that are considered as a moved file's origin.
const maxTwins = 256

// evidence is why a file seems to be a known picture, strongest first. A run has a
// round for each kind, so that among copies the tags follow the right one.
type evidence int

const (
	sameFile evidence = iota
	sameContentAndPlace
	sameContentAndName
	sameContent
	// sameNameOnly is an edit. It comes last because a name with new content may
	// have lost its picture to another name, as when files are renumbered.
	sameNameOnly
)

func (t *task) evidenceFor(twin store.Record) evidence {
	switch inPlace := placeOf(twin) == t.place; {
	case inPlace && !twin.Missing, crawl.SameFile(twin.Stamp, t.stamp):
		return sameFile
	case inPlace:
		return sameContentAndPlace
	case path.Base(twin.Key) == path.Base(t.key):
		return sameContentAndName
	}
	return sameContent
}

// recognize returns the change for content that the index has under this name, or
// had under a name that has lost it. For a new picture the change is empty.
func (r *run) recognize(ctx context.Context, t *task) (change, error) {
	twins, err := r.twins(ctx, t)
	if err != nil {
		return change{}, err
	}
	for _, twin := range twins {
		count := countMoved
		inPlace := placeOf(twin) == t.place
		switch {
		case inPlace && twin.Missing:
			count = countUpdated
		case inPlace:
			count = countUnchanged
		case t.known != 0 && isBackup(placeOf(twin), t.place):
			continue // Restoring a backup is one more edit.
		case !twin.Missing && !r.hasLeft(twin, t):
			continue
		}
		if round := t.evidenceFor(twin); round > r.round {
			r.postpone(t, round)
			return change{}, errPostponed
		}
		if r.claim(twin.ID, !inPlace || twin.Missing) {
			return change{put: moveTo(twin, t.place, t.stamp), count: count}, nil
		}
	}
	if t.known != 0 {
		r.postpone(t, sameNameOnly)
		return change{}, errPostponed
	}
	if len(twins) > 0 && r.copies != nil {
		r.copies.add(t.place)
	}
	return change{}, nil
}

// twins returns the pictures with a file's content, the likeliest first.
func (r *run) twins(ctx context.Context, t *task) ([]store.Record, error) {
	if r.fresh {
		return nil, nil
	}
	twins, err := read(ctx, r.Store, func(view store.View) ([]store.Record, error) {
		twins, err := view.WithHash(t.hash, maxTwins)
		if err != nil || len(twins) < maxTwins {
			return twins, err
		}
		own, found, err := view.Find(t.folder, t.key)
		if found && own.Hash == t.hash {
			twins = append(twins, own)
		}
		return twins, err
	})
	rank := func(twin store.Record) evidence {
		if placeOf(twin) == t.place && !twin.Missing {
			return sameFile - 1 // before its hard links
		}
		return t.evidenceFor(twin)
	}
	slices.SortStableFunc(twins, func(a, b store.Record) int { return cmp.Compare(rank(a), rank(b)) })
	return twins, err
}

// moveTo returns the put that gives a picture another file, and keeps its tags and descriptors.
func moveTo(record store.Record, to place, stamp store.Stamp) *store.Put {
	record.Folder, record.Key, record.Stamp, record.Tags, record.Missing = to.folder, to.key, stamp, nil, false
	return &store.Put{Record: record}
}

// hasLeft reports whether a picture is no longer where the index has it.
func (r *run) hasLeft(twin store.Record, found *task) bool {
	folder, exists := r.roots.Folder(twin.Folder)
	if !exists || folder.Host != r.Host || r.isClaimed(twin.ID) {
		return false
	}
	file := r.path(twin.Folder, twin.Key)
	stat, err := crawl.StatFile(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		// On an unplugged drive the picture still exists, and what we found is its backup.
		empty, _ := crawl.Empty(folder.Path)
		return !empty || crawl.SameFile(twin.Stamp, found.stamp)
	case err != nil || crawl.Unchanged(twin.Stamp, stat.Stamp) && stat.Stamp != found.stamp:
		return false
	case stat.Stamp == found.stamp:
		// One file under two names: a link, or a rename that changed only the case.
		return !crawl.Listed(file)
	}
	return !stat.Regular || !isBackup(found.place, placeOf(twin)) && contentDiffers(file, twin.Hash)
}

// StillGone returns the missing pictures but those whose files are back in their places, for the next sync to find.
func StillGone(view store.View, roots crawl.Roots, missing []store.Record) (gone []store.Record, _ error) {
	for _, record := range missing {
		folder, _ := roots.Folder(record.Folder)
		tree := roots.Tree(folder)
		file := tree.Path(record.Key)
		if stat, err := crawl.StatFile(file); err == nil && stat.Regular && tree.Admits(record.Key) {
			occupant, found, err := view.Find(record.Folder, record.Key)
			if err != nil {
				return nil, err
			}
			if (!found || occupant.Missing) && !contentDiffers(file, record.Hash) {
				continue
			}
		}
		gone = append(gone, record)
	}
	return gone, nil
}

// isBackup reports whether a name is one that editors give to a picture's former
// content, such as a.jpg~, a.jpg.bak or ExifTool's a.jpg_original.
func isBackup(backup, of place) bool {
	suffix, extends := strings.CutPrefix(backup.key, of.key)
	return extends && backup.folder == of.folder && !strings.Contains(suffix, "/") &&
		picture.ClaimsPicture(of.key) && !picture.ClaimsPicture(backup.key)
}
