package huedex

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
)

// bulkPage is the number of pictures that maintenance handles in one commit.
const bulkPage = 4096

// Problem is a finding of [Index.Check]: its Description, and whether it was Repaired.
type Problem = store.Problem

// Check verifies the index's checksums and consistency, and changes nothing.
func (ix *Index) Check(ctx context.Context) ([]Problem, error) { return ix.store.Check(ctx, false) }

// Repair is [Index.Check] that also rebuilds damaged descriptors, from the files
// and from the copies of added pictures. It never drops a picture or a tag.
func (ix *Index) Repair(ctx context.Context) ([]Problem, error) {
	problems, err := ix.store.Check(ctx, true)
	if err != nil {
		return problems, err
	}
	pipeline, err := ix.pipeline(ctx)
	if err != nil {
		return problems, err
	}
	return problems, pipeline.Fill(ctx)
}

// Prune forgets the pictures whose files are gone, with their tags, and returns
// their number. It leaves alone offline folders, those of other hosts, and files that are back.
func (ix *Index) Prune(ctx context.Context) (int, error) {
	roots, err := store.Read(ctx, ix.store, ix.roots)
	if err != nil {
		return 0, err
	}
	online := store.Or{}
	for _, folder := range roots.Local() {
		if _, err := crawl.Empty(folder.Path); err == nil && !folder.Offline {
			online = append(online, store.Under{Folder: folder.ID})
		}
	}
	return ix.deleteAll(ctx, store.Listing{Filter: online, Missing: true}, func(page []store.Record) ([]store.Record, error) {
		return store.Read(ctx, ix.store, func(view store.View) ([]store.Record, error) { return ingest.StillGone(view, roots, page) })
	})
}

// deleteAll deletes the listed pictures or, if narrow is not nil, those of each page that it returns.
func (ix *Index) deleteAll(ctx context.Context, listing store.Listing, narrow func([]store.Record) ([]store.Record, error)) (int, error) {
	deleted := 0
	listing.Limit = bulkPage
	for page, err := range store.Pages(ctx, ix.store, listing) {
		if err == nil && narrow != nil {
			page, err = narrow(page)
		}
		if err == nil {
			err = ix.apply(ctx, &store.Batch{Delete: store.RecordIDs(page)})
		}
		if err != nil {
			return deleted, err
		}
		deleted += len(page)
	}
	return deleted, nil
}

// Remove takes a folder out of the index, with its pictures' tags, and returns the
// number of pictures. A part of an indexed folder is also excluded from later syncs.
func (ix *Index) Remove(ctx context.Context, folder string) (int, error) {
	path, roots, err := ix.locate(ctx, folder)
	if err != nil {
		return 0, err
	}
	totals, err := store.Read(ctx, ix.store, store.View.Totals)
	if err != nil {
		return 0, err
	}
	var batch store.Batch
	removed := 0
	for _, inner := range roots.Inside(path) {
		batch.DropFolders = append(batch.DropFolders, inner.ID)
		removed += totals.Pictures[inner.ID]
	}
	roots.Folders = slices.DeleteFunc(roots.Folders, func(f store.Folder) bool { return slices.Contains(batch.DropFolders, f.ID) })
	outer, dir, inOuter := roots.Locate(path)
	if inOuter && len(batch.DropFolders) == 0 {
		if inOuter, err = ix.holdsDir(ctx, outer, dir); err != nil {
			return 0, err
		}
	}
	if !inOuter && len(batch.DropFolders) == 0 {
		return 0, fmt.Errorf("the folder %s is %w", folder, ErrNotFound)
	}
	if inOuter && roots.Tree(outer).Reaches(dir) {
		outer.Exclude = append(slices.Clone(outer.Exclude), crawl.Literal(dir))
		batch.Folders = []store.Folder{outer}
	}
	if err := ix.apply(ctx, &batch); err != nil || !inOuter {
		return removed, err
	}
	part := store.Under{Folder: outer.ID, Dir: dir}
	if _, err := ix.deleteAll(ctx, store.Listing{Filter: part, Missing: true}, nil); err != nil {
		return removed, err
	}
	deleted, err := ix.deleteAll(ctx, store.Listing{Filter: part}, nil)
	return removed + deleted, err
}

// holdsDir fails for a directory that cannot be excluded alone.
func (ix *Index) holdsDir(ctx context.Context, folder store.Folder, dir string) (bool, error) {
	dirs, err := store.Read(ctx, ix.store, func(view store.View) ([]string, error) { return view.Dirs(folder.ID) })
	holds := slices.ContainsFunc(dirs, func(known string) bool { return crawl.Within(known, dir) })
	for _, known := range dirs {
		if holds && !crawl.Within(known, dir) && crawl.Within(strings.ToLower(known), strings.ToLower(dir)) {
			return false, fmt.Errorf("exclusions ignore case, so removing %s would take out %s too; rename one of them, and index again first", dir, known)
		}
	}
	return holds, err
}

func (ix *Index) locate(ctx context.Context, folder string) (string, crawl.Roots, error) {
	if folder == "" {
		return "", crawl.Roots{}, invalidf("a folder's name cannot be empty")
	}
	path, err := crawl.Resolve(folder)
	if err != nil {
		return "", crawl.Roots{}, err
	}
	roots, err := store.Read(ctx, ix.store, ix.roots)
	return path, roots, err
}

// Relocate points the indexed folders at or under one path to another, keeping
// ids and tags, and returns their new paths. No picture is read.
func (ix *Index) Relocate(ctx context.Context, from, to string) ([]string, error) {
	oldPath, roots, err := ix.locate(ctx, from)
	if err != nil {
		return nil, err
	}
	newPath, err := ingest.CheckFolder(crawl.Roots{IndexDir: ix.dir}, to)
	if err != nil {
		return nil, err
	}
	moved := roots.Inside(oldPath)
	if len(moved) == 0 {
		// The old place may have become a link to the new one.
		if oldPath, err = crawl.ResolveParent(from); err != nil {
			return nil, err
		}
		if moved = roots.Inside(oldPath); len(moved) == 0 {
			return nil, mark(ErrNotFound, fmt.Errorf("no indexed folder is at or under %s; moves inside a folder are noticed when it is indexed", from))
		}
	}
	paths := make([]string, len(moved))
	for i := range moved {
		key, _ := crawl.Tree{Root: oldPath}.Key(moved[i].Path)
		paths[i] = crawl.Tree{Root: newPath}.Path(key)
		if other, rest, found := roots.Locate(paths[i]); found && rest == "" && other.ID != moved[i].ID {
			return nil, fmt.Errorf("%s is already indexed; remove it first, so that its pictures are not there twice", paths[i])
		}
		empty, _ := crawl.Empty(paths[i])
		moved[i].Path, moved[i].Offline = paths[i], empty
	}
	return paths, ix.apply(ctx, &store.Batch{Folders: moved})
}
