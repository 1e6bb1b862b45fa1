package ingest

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"time"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
)

// settleTime is how long a file must rest before a watch believes that it is complete.
const settleTime = 2 * time.Second

// survey compares the disk with the index, one directory at a time, and queues the files to read.
func (r *run) survey(ctx context.Context, scopes []scope, queue func(*task) error, commit func(change) error) error {
	skips, err := read(ctx, r.Store, func(view store.View) ([]store.Skip, error) { return view.Skips(0) })
	if err != nil {
		return err
	}
	s := surveyor{run: r, queue: queue, commit: commit, skips: map[place]store.Skip{}, dirs: map[store.FolderID][]string{}}
	for _, skip := range skips {
		s.skips[place{skip.Folder, skip.Key}] = skip
	}
	for _, scope := range scopes {
		if err := s.walk(ctx, scope); err != nil {
			return err
		}
	}
	return nil
}

type place struct {
	folder store.FolderID
	key    string
}

func placeOf(record store.Record) place { return place{record.Folder, record.Key} }

type surveyor struct {
	*run
	queue  func(*task) error
	commit func(change) error
	skips  map[place]store.Skip
	dirs   map[store.FolderID][]string
}

func (s *surveyor) walk(ctx context.Context, scope scope) error {
	folder, exists := s.roots.Folder(scope.folder)
	if !exists {
		return nil // removed since the watch began
	}
	unseen, err := s.knownDirs(ctx, scope)
	if err != nil {
		return err
	}
	tree := s.roots.Tree(folder)
	if s.hints != nil {
		tree.Entering = s.hints.Watch
	}
	err = tree.Walk(ctx, scope.dir, scope.shallow, func(listing crawl.Listing) error {
		switch {
		case errors.Is(listing.Err, fs.ErrNotExist):
			return nil
		case listing.Err != nil:
			// What cannot be listed is not known to be gone.
			maps.DeleteFunc(unseen, func(dir string, _ bool) bool { return crawl.Within(dir, listing.Dir) })
			s.tally.skip(SkippedFor(tree.Path(listing.Dir), listing.Err))
			return nil //nolint:nilerr // It is reported, and the walk goes on.
		}
		known := unseen[listing.Dir]
		delete(unseen, listing.Dir)
		return s.compare(ctx, folder.ID, listing, known)
	})
	if err != nil {
		return err
	}
	if _, err := crawl.Empty(folder.Path); err != nil {
		return nil //nolint:nilerr // The drive went away during the walk; the next run marks it offline.
	}
	for dir := range unseen {
		if err := s.compare(ctx, folder.ID, crawl.Listing{Dir: dir}, true); err != nil {
			return err
		}
	}
	return nil
}

func (s *surveyor) knownDirs(ctx context.Context, scope scope) (map[string]bool, error) {
	dirs, loaded := s.dirs[scope.folder]
	if !loaded {
		var err error
		if dirs, err = read(ctx, s.Store, func(view store.View) ([]string, error) { return view.Dirs(scope.folder) }); err != nil {
			return nil, err
		}
		s.dirs[scope.folder] = dirs
	}
	known := map[string]bool{}
	for _, dir := range dirs {
		if scope.covers(dir) {
			known[dir] = true
		}
	}
	return known, nil
}

// entry is what the index has under one name.
type entry struct {
	stamp            store.Stamp
	present, missing store.ID
	skipped          bool
}

func (s *surveyor) entries(ctx context.Context, folder store.FolderID, dir string) (map[string]entry, error) {
	files, err := read(ctx, s.Store, func(view store.View) ([]store.File, error) { return view.Files(folder, dir) })
	entries := make(map[string]entry, len(files))
	for _, file := range files {
		e := entries[file.Name]
		switch {
		case file.Missing:
			e.missing = max(e.missing, file.ID)
		case file.ID == 0:
			e.skipped, e.stamp = true, skipStamp(file.Stamp)
		default:
			e.present, e.stamp = file.ID, file.Stamp
		}
		entries[file.Name] = e
	}
	return entries, err
}

func (s *surveyor) compare(ctx context.Context, folder store.FolderID, listing crawl.Listing, known bool) (err error) {
	var entries map[string]entry
	if known {
		if entries, err = s.entries(ctx, folder, listing.Dir); err != nil {
			return err
		}
	}
	unchanged := 0
	for _, file := range listing.Files {
		e := entries[file.Name]
		if file.Regular || file.Err != nil && !errors.Is(file.Err, fs.ErrNotExist) {
			delete(entries, file.Name)
		}
		if e.present != 0 && file.Regular && crawl.Unchanged(e.stamp, file.Stamp) {
			unchanged++
		} else if err := s.consider(place{folder, crawl.Join(listing.Dir, file.Name)}, file, e); err != nil {
			return err
		}
	}
	s.tally.update(func(report *Report, _ *Progress) { report.Unchanged += unchanged })
	for name, e := range entries {
		if e.present != 0 {
			s.vanished[e.present] = place{folder, crawl.Join(listing.Dir, name)}
		}
		if e.skipped {
			if err := s.commit(change{unskip: &store.Skip{Folder: folder, Key: crawl.Join(listing.Dir, name)}}); err != nil {
				return err
			}
		}
	}
	return nil
}

// consider handles a file that is not an unchanged picture.
func (s *surveyor) consider(at place, file crawl.File, e entry) error {
	switch {
	case file.Err != nil:
		if picture.ClaimsPicture(file.Name) || e.present != 0 {
			s.tally.skip(SkippedFor(s.path(at.folder, at.key), file.Err))
		}
	case file.Directory:
		s.tally.skip(Skipped{Path: s.path(at.folder, at.key), Kind: "link to a folder", Reason: "links to folders are not followed; index that folder by itself"})
	case !file.Regular:
		// Pipes, sockets and devices are never opened.
	case e.skipped && crawl.Unchanged(e.stamp, file.Stamp):
		if skip, reported := s.skips[at]; reported {
			s.tally.skip(Skipped{Path: s.path(at.folder, at.key), Kind: skip.Kind, Reason: skip.Reason, Known: true})
		}
	case s.hints != nil && time.Since(file.Modified).Abs() < settleTime:
		s.hints.Add(s.path(at.folder, at.key))
	default:
		known := e.present
		if known == 0 && e.skipped {
			known = e.missing // the picture was damaged for a while, and may be whole again
		}
		return s.queue(&task{place: at, stamp: file.Stamp, known: known})
	}
	return nil
}

// skipStamp converts between a file's stamp and its skip's, both ways. A skip
// holds only for one version of the decoders, so a better huedex tries the file again.
func skipStamp(stamp store.Stamp) store.Stamp { return stamp ^ picture.Version }
