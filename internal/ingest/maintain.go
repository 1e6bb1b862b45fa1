package ingest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
)

// Remove takes the pictures under a path out of the index, and returns their number.
// The path may hold indexed folders, lie inside one, or both.
func (p *Pipeline) Remove(ctx context.Context, folder string) (int, error) {
	path, roots, err := p.locate(ctx, folder)
	if err != nil {
		return 0, err
	}
	totals, err := store.Read(ctx, p.Store, store.View.Totals)
	if err != nil {
		return 0, err
	}
	var batch store.Batch
	removed := 0
	for _, inner := range roots.Inside(path) {
		batch.DropFolders = append(batch.DropFolders, inner.ID)
		removed += totals.Pictures[inner.ID]
	}
	roots.Folders = slices.DeleteFunc(roots.Folders, func(f store.Folder) bool {
		return slices.Contains(batch.DropFolders, f.ID)
	})
	outer, dir, inOuter := roots.Locate(path)
	if len(batch.DropFolders) == 0 {
		if inOuter {
			inOuter, err = p.holdsDir(ctx, outer, dir)
		}
		if err != nil {
			return 0, err
		}
		if !inOuter {
			return 0, fmt.Errorf("the folder %s is %w", folder, store.ErrNotFound)
		}
	}
	if inOuter && roots.Tree(outer).Reaches(dir) {
		outer.Exclude = append(slices.Clone(outer.Exclude), crawl.Literal(dir))
		batch.Folders = []store.Folder{outer}
	}
	if _, err := p.Store.Apply(ctx, &batch); err != nil || !inOuter {
		return removed, err
	}
	part := store.Under{Folder: outer.ID, Dir: dir}
	inPart, err := store.Read(ctx, p.Store, func(view store.View) (int, error) {
		return view.Counts(store.Selection{Filter: part})
	})
	if err != nil {
		return removed, err
	}
	err = p.rewrite(ctx, part, func(_ store.View, record store.Record) (change, error) {
		return change{deleted: []store.ID{record.ID}}, nil
	})
	return removed + inPart, err
}

// holdsDir reports whether a folder has files under a directory. It fails for a directory
// that cannot be excluded alone.
func (p *Pipeline) holdsDir(ctx context.Context, folder store.Folder, dir string) (bool, error) {
	dirs, err := store.Read(ctx, p.Store, func(view store.View) ([]string, error) {
		return view.Dirs(folder.ID)
	})
	if !slices.ContainsFunc(dirs, func(known string) bool { return crawl.Within(known, dir) }) {
		return false, err
	}
	for _, known := range dirs {
		if !crawl.Within(known, dir) && crawl.Within(strings.ToLower(known), strings.ToLower(dir)) {
			return false, fmt.Errorf("exclusions ignore case, so removing %s would take out %s too; "+
				"rename one of them, and index again first", dir, known)
		}
	}
	return true, nil
}

func (p *Pipeline) locate(ctx context.Context, folder string) (string, crawl.Roots, error) {
	if folder == "" {
		return "", crawl.Roots{}, store.Invalidf("a folder's name cannot be empty")
	}
	path, err := crawl.Resolve(folder)
	if err != nil {
		return "", crawl.Roots{}, err
	}
	roots, err := p.readRoots(ctx)
	return path, roots, err
}

// Relocate points the indexed folders at or under one path to another, and returns their new paths.
func (p *Pipeline) Relocate(ctx context.Context, from, to string) ([]string, error) {
	oldPath, roots, err := p.locate(ctx, from)
	if err != nil {
		return nil, err
	}
	newPath, err := checkFolder(crawl.Roots{IndexDir: p.IndexDir}, to)
	if err != nil {
		return nil, err
	}
	if len(roots.Inside(oldPath)) == 0 {
		// The old place may have become a link to the new one.
		if oldPath, err = crawl.ResolveParent(from); err != nil {
			return nil, err
		}
	}
	moved := roots.Inside(oldPath)
	if len(moved) == 0 {
		return nil, store.Mark(store.ErrNotFound, fmt.Errorf("no indexed folder is at or under %s; "+
			"moves inside a folder are noticed when it is indexed", from))
	}
	paths := make([]string, len(moved))
	for i := range moved {
		key, _ := crawl.Tree{Root: oldPath}.Key(moved[i].Path)
		paths[i] = crawl.Tree{Root: newPath}.Path(key)
		other, rest, found := roots.Locate(paths[i])
		if found && rest == "" && other.ID != moved[i].ID {
			return nil, fmt.Errorf("%s is already indexed; "+
				"remove it first, so that its pictures are not there twice", paths[i])
		}
		moved[i].Path = paths[i]
		moved[i].Offline, _ = crawl.Empty(paths[i])
	}
	_, err = p.Store.Apply(ctx, &store.Batch{Folders: moved})
	return paths, err
}
