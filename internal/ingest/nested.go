package ingest

import (
	"context"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
)

// A file belongs to the nearest root above it. This file keeps that true as roots come and go inside others.

// adopt hands a root the records that the root around it has in its directory.
func (p *Pipeline) adopt(ctx context.Context, roots crawl.Roots, inner store.Folder) error {
	outer, dir, nested := roots.Outer(inner)
	if !nested {
		return nil
	}
	return p.transfer(ctx, store.Under{Folder: outer.ID, Dir: dir}, inner.ID)
}

// transfer moves the records under a directory to the root of another folder, which is the same directory.
func (p *Pipeline) transfer(ctx context.Context, from store.Under, to store.FolderID) error {
	return p.rewrite(ctx, from, func(view store.View, record store.Record) (change, error) {
		record.Folder = to
		record.Key = strings.TrimPrefix(record.Key[len(from.Dir):], "/")
		twin, found, err := view.Find(to, record.Key)
		if found && !twin.Missing && !record.Missing {
			if c, ok := merge(twin, twin.Tags, []store.Record{record}); ok && twin.Hash == record.Hash {
				return c, err
			}
			record.Missing = true
		}
		return change{put: &store.Put{Record: record, Restore: true}}, err
	})
}

// respell gives the roots the spelling that the disk has, where it ignores case.
// Two roots that turn out to be one directory are joined.
func (p *Pipeline) respell(ctx context.Context) (crawl.Roots, error) {
	roots, err := p.readRoots(ctx)
	if err != nil {
		return roots, err
	}
	for _, folder := range roots.Local() {
		path := crawl.Spelled(folder.Path)
		if path == folder.Path {
			continue
		}
		folder.Path = path
		batch := store.Batch{Folders: []store.Folder{folder}}
		if twin, key, found := roots.Locate(path); found && key == "" {
			if err := p.transfer(ctx, store.Under{Folder: folder.ID}, twin.ID); err != nil {
				return roots, err
			}
			batch = store.Batch{DropFolders: []store.FolderID{folder.ID}}
		}
		if _, err := p.Store.Apply(ctx, &batch); err != nil {
			return roots, err
		}
		if roots, err = p.readRoots(ctx); err != nil {
			return roots, err
		}
	}
	return roots, nil
}

// dropVacatedRoots forgets the offline roots inside others that have no record left, as after a rename.
func (r *run) dropVacatedRoots(ctx context.Context) error {
	for _, folder := range r.roots.Local() {
		outer, key, nested := r.roots.Outer(folder)
		inherited := withPatterns(nil, outer.Exclude, key)
		hasOwnExclusions := len(withPatterns(inherited, folder.Exclude, "")) > len(inherited)
		if !nested || !folder.Offline || hasOwnExclusions {
			continue
		}
		vacant, err := read(ctx, r.Store, func(view store.View) (bool, error) { return isVacant(view, folder) })
		if vacant && err == nil {
			_, err = r.Store.Apply(ctx, &store.Batch{DropFolders: []store.FolderID{folder.ID}})
			offline := &r.tally.report.Offline
			*offline = slices.DeleteFunc(*offline, func(path string) bool { return path == folder.Path })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isVacant(view store.View, folder store.Folder) (bool, error) {
	for _, missing := range []bool{false, true} {
		records, err := view.List(store.Listing{Filter: store.Under{Folder: folder.ID}, Missing: missing, Limit: 1})
		if err != nil || len(records) > 0 {
			return false, err
		}
	}
	return true, nil
}
