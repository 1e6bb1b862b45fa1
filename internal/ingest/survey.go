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

// settleTime is how long a file must rest before a watch believes that it is complete.
const settleTime = 2 * time.Second

type place = identity.Place

func placeOf(record store.Record) place { return place{Folder: record.Folder, Key: record.Key} }

// surveyor compares the disk with the index, one directory at a time, and queues the files to read.
type surveyor struct {
	*run
	out   outlet[*task]
	skips map[place]store.Skip
	// dirs has the directories that the index knows in each folder.
	dirs map[store.FolderID][]string
	// inCloud has the pictures that were marked so when the run began.
	inCloud *store.IDTable[bool]
}

func (r *run) survey(ctx context.Context, scopes []scope, out outlet[*task]) error {
	skips, err := read(ctx, r.Store, func(view store.View) ([]store.Skip, error) { return view.Skips(0) })
	if err != nil {
		return err
	}
	s := surveyor{run: r, out: out, skips: map[place]store.Skip{}, dirs: map[store.FolderID][]string{}}
	for _, skip := range skips {
		s.skips[place{Folder: skip.Folder, Key: skip.Key}] = skip
	}
	if s.inCloud, err = read(ctx, r.Store, picturesInCloud); err != nil {
		return err
	}
	for _, scope := range scopes {
		if err := s.walk(ctx, scope); err != nil {
			return err
		}
	}
	return nil
}

func (s *surveyor) walk(ctx context.Context, scope scope) error {
	folder, _ := s.roots.Folder(scope.folder)
	unseen, err := s.knownDirs(ctx, scope)
	if err != nil {
		return err
	}
	tree := s.roots.Tree(folder)
	if s.hints != nil {
		tree.Entering = s.hints.Watch
	}
	err = tree.Walk(ctx, scope.dir, scope.shallow, func(listing crawl.Listing) error {
		if listing.Err == nil {
			known := unseen[listing.Dir]
			delete(unseen, listing.Dir)
			return s.compare(ctx, folder.ID, tree, listing, known)
		}
		if errors.Is(listing.Err, fs.ErrNotExist) {
			return nil
		}
		s.passOver(tree.Path(listing.Dir), listing.Err)
		// What was not listed is not known to be gone.
		for dir := range unseen {
			if !crawl.Within(dir, listing.Dir) {
				continue
			}
			delete(unseen, dir)
			if errors.Is(listing.Err, crawl.ErrPlaceholder) {
				if err := s.markDirInCloud(ctx, folder.ID, dir); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil || len(unseen) == 0 {
		return err
	}
	if empty, _ := crawl.Empty(folder.Path); empty && s.hasPictures(ctx, folder) {
		return nil // The drive went away during the walk, and the next run marks it offline.
	}
	for dir := range unseen {
		if err := s.compare(ctx, folder.ID, tree, crawl.Listing{Dir: dir}, true); err != nil {
			return err
		}
	}
	return nil
}

func (s *surveyor) hasPictures(ctx context.Context, folder store.Folder) bool {
	totals, err := read(ctx, s.Store, store.View.Totals)
	return err != nil || totals.Pictures[folder.ID] > 0
}

// passOver accounts for a directory that was not listed.
func (s *surveyor) passOver(path string, cause error) {
	switch {
	case errors.Is(cause, crawl.ErrMount):
		s.mounts = append(s.mounts, path)
	case errors.Is(cause, crawl.ErrPlaceholder):
		s.tally.count(placeholder, 1)
	default:
		s.tally.skip(skippedFor(path, cause))
	}
}

func (s *surveyor) knownDirs(ctx context.Context, scope scope) (known map[string]bool, err error) {
	dirs, loaded := s.dirs[scope.folder]
	if !loaded {
		dirs, err = read(ctx, s.Store, func(view store.View) ([]string, error) { return view.Dirs(scope.folder) })
		s.dirs[scope.folder] = dirs
	}
	known = map[string]bool{}
	for _, dir := range dirs {
		if scope.covers(dir) {
			known[dir] = true
		}
	}
	return known, err
}

// entry is what the index has under one name.
type entry struct {
	// stamp is that of the present picture, or of the skipped file.
	stamp   store.Stamp
	present store.ID
	missing []store.ID
	skipped bool
}

func (s *surveyor) entries(ctx context.Context, folder store.FolderID, dir string) (map[string]entry, error) {
	files, err := read(ctx, s.Store, func(view store.View) ([]store.File, error) { return view.Files(folder, dir) })
	entries := make(map[string]entry, len(files))
	for _, file := range files {
		e := entries[file.Name]
		switch {
		case file.Missing:
			e.missing = append(e.missing, file.ID)
		case file.ID == 0:
			e.skipped = true
			e.stamp = file.Stamp
		default:
			e.present = file.ID
			e.stamp = file.Stamp
		}
		entries[file.Name] = e
	}
	return entries, err
}

// compare handles one directory, of which the index has entries only if it is known.
func (s *surveyor) compare(
	ctx context.Context, folder store.FolderID, tree crawl.Tree, listing crawl.Listing, known bool,
) (err error) {
	var entries map[string]entry
	if known {
		if entries, err = s.entries(ctx, folder, listing.Dir); err != nil {
			return err
		}
	}
	dir := newDirectory(listing.Files)
	same := 0
	for _, file := range listing.Files {
		e := entries[file.Name]
		if file.Regular || file.Placeholder || file.Err != nil && !errors.Is(file.Err, fs.ErrNotExist) {
			delete(entries, file.Name)
		}
		if err := s.markInCloud(e.present, file.Placeholder); err != nil {
			return err
		}
		companions, stamp := dir.companionsOf(file)
		if e.present != 0 && file.Regular && crawl.Unchanged(e.stamp, stamp) {
			same++
			continue
		}
		at := place{Folder: folder, Key: crawl.Join(listing.Dir, file.Name)}
		if e.skipped && dir.hasJPEGInCloud(file) || !s.needsReading(at, file, stamp, e) {
			continue
		}
		t := s.newTask(at, file, e)
		t.companions, t.stamp = companions, stamp
		if name := dir.goneJPEG(file, entries); name != "" {
			t.Partner = &identity.Partner{Key: t.beside(name)}
			t.nameIsKnown = true
		}
		if err := s.out.queue(t); err != nil {
			return err
		}
	}
	s.tally.count(unchanged, same)
	for name, e := range entries {
		if err := s.vanish(place{Folder: folder, Key: crawl.Join(listing.Dir, name)}, tree, e); err != nil {
			return err
		}
	}
	return nil
}

// newTask also notes the missing records that the file may bring back.
func (s *surveyor) newTask(at place, file crawl.File, e entry) *task {
	for _, id := range e.missing {
		s.depart(id, at, identity.Missing)
	}
	return &task{
		File: identity.File{
			Place: at, FileIDs: [2]uint32{crawl.FileID(file.Stamp), file.InodeID}, WasSkipped: e.skipped,
		},
		owner: e.present, nameIsKnown: e.present != 0 || len(e.missing) > 0,
	}
}

// needsReading is for a file that is not an unchanged picture. It accounts for those that are not read.
func (s *surveyor) needsReading(at place, file crawl.File, stamp store.Stamp, e entry) bool {
	expected := e.present != 0 || picture.ClaimsPicture(file.Name)
	skip, reported := s.skips[at]
	switch {
	case file.Err != nil && expected:
		s.tally.skip(skippedFor(s.path(at.Folder, at.Key), file.Err))
	case file.Placeholder && expected:
		s.tally.count(placeholder, 1)
	case file.Directory:
		const reason = "links to folders are not followed; index that folder by itself"
		s.tally.skip(Skipped{Path: s.path(at.Folder, at.Key), Kind: "link to a folder", Reason: reason})
	case !file.Regular:
		// Pipes, sockets and devices are never opened.
	case e.skipped && crawl.Unchanged(e.stamp, s.skipStamp(stamp)) && (!s.retry || !isLimit(skip.Kind)):
		if reported {
			s.tally.skip(Skipped{Path: s.path(at.Folder, at.Key), Kind: skip.Kind, Reason: skip.Reason, Known: true})
		}
	case s.hints != nil && time.Since(file.Modified).Abs() < settleTime:
		s.hints.Add(s.path(at.Folder, at.Key))
	default:
		return true
	}
	return false
}

// vanish handles a name that the index has, and the walk did not meet.
func (s *surveyor) vanish(at place, tree crawl.Tree, e entry) error {
	state := identity.Left
	if (e.present != 0 || e.skipped) && !tree.Admits(at.Key) {
		state = identity.Hidden
	}
	if e.present != 0 {
		s.depart(e.present, at, state)
	}
	if !e.skipped {
		return nil
	}
	if len(e.missing) > 0 {
		s.depart(e.missing[len(e.missing)-1], at, state) // It was damaged, and only now is gone.
	}
	return s.out.commit(change{unskip: &store.Skip{Folder: at.Folder, Key: at.Key}})
}
