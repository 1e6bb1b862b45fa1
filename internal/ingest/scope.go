package ingest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
)

// scope is a part of a folder to bring up to date.
type scope struct {
	folder store.FolderID
	dir    string
	// shallow leaves out the directories under dir.
	shallow bool
}

func (s scope) covers(dir string) bool {
	return dir == s.dir || !s.shallow && crawl.Within(dir, s.dir)
}

// withoutOverlap drops each scope that another covers.
func withoutOverlap(scopes []scope) []scope {
	var kept []scope
	for _, s := range scopes {
		contains := func(outer, inner scope) bool {
			return outer.folder == inner.folder && outer.covers(inner.dir) && (!outer.shallow || inner.shallow)
		}
		if !slices.ContainsFunc(kept, func(other scope) bool { return contains(other, s) }) {
			kept = append(slices.DeleteFunc(kept, func(other scope) bool { return contains(s, other) }), s)
		}
	}
	return kept
}

// Request says what to index.
type Request struct {
	// Folders are added if they are new. With none, all of this machine's are updated.
	Folders []string
	// Exclude are globs to remember for these folders, after forgetting the old
	// ones if ClearExclude is set.
	Exclude      []string
	ClearExclude bool
	Progress     func(Progress)
}

// GlobError is the error for an exclusion that is not a valid glob.
type GlobError struct{ error }

// register records the request's new folders and exclusions, and returns what to walk.
func (p *Pipeline) register(ctx context.Context, request Request) ([]scope, error) {
	roots, err := p.roots(ctx)
	if err != nil {
		return nil, err
	}
	paths, err := requestedPaths(roots, request.Folders)
	if err != nil {
		return nil, err
	}
	known := slices.Clone(roots.Folders)
	for i, path := range paths {
		request := request
		// What an outer path has cleared must not be cleared again, with the globs that it then added.
		request.ClearExclude = request.ClearExclude && !slices.ContainsFunc(paths[:i], func(outer string) bool {
			_, inside := crawl.Tree{Root: outer}.Key(path)
			return inside
		})
		if roots.Folders, err = withFolder(roots, path, request); err != nil {
			return nil, err
		}
	}
	var batch store.Batch
	for i, folder := range roots.Folders {
		if i >= len(known) || !slices.Equal(folder.Exclude, known[i].Exclude) {
			batch.Folders = append(batch.Folders, folder)
		}
	}
	if len(batch.Folders) > 0 {
		if _, err := p.apply(ctx, &batch); err != nil {
			return nil, err
		}
		if roots, err = p.roots(ctx); err != nil {
			return nil, err
		}
	}
	var scopes []scope
	for _, path := range paths {
		folder, dir, _ := roots.Locate(path)
		scopes = append(scopes, scope{folder: folder.ID, dir: dir})
		for _, inner := range roots.Inside(path) {
			scopes = append(scopes, scope{folder: inner.ID})
		}
	}
	return withoutOverlap(scopes), nil
}

// requestedPaths returns the folders to index, outer ones first.
func requestedPaths(roots crawl.Roots, folders []string) ([]string, error) {
	var paths []string
	for _, folder := range folders {
		path, err := CheckFolder(roots, folder)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	if len(folders) == 0 {
		for _, folder := range roots.Local() {
			paths = append(paths, folder.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// CheckFolder resolves a path to index. Only a known root may be absent or unreadable.
func CheckFolder(roots crawl.Roots, folder string) (string, error) {
	if folder == "" {
		return "", errors.New("a folder's name cannot be empty")
	}
	path, err := crawl.Resolve(folder)
	if err != nil {
		return "", err
	}
	if _, key, found := roots.Locate(path); found && key == "" {
		return path, nil
	}
	stat, err := crawl.StatFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("there is no folder %s", folder)
	case err != nil:
		return "", err
	case !stat.Directory:
		return "", fmt.Errorf("%s is a file; give the folder that holds it", folder)
	case path == roots.IndexDir:
		return "", fmt.Errorf("%s is the index itself", folder)
	}
	_, err = crawl.Empty(path)
	return path, err
}

// withFolder returns the folders once one of them reaches the path and has the request's exclusions.
func withFolder(roots crawl.Roots, path string, request Request) ([]store.Folder, error) {
	folder, dir, found := roots.Locate(path)
	if !found || !roots.Tree(folder).Reaches(dir) {
		folder, dir = store.Folder{Path: path, Host: roots.Host}, ""
		roots.Folders = append(roots.Folders, folder)
	}
	tree := roots.Tree(folder)
	patterns := make([]string, len(request.Exclude))
	for i, glob := range request.Exclude {
		var err error
		if patterns[i], err = tree.Pattern(dir, glob); err != nil {
			return nil, GlobError{err}
		}
	}
	// The roots inside the path have exclusions of their own, which the request covers too.
	for i, other := range roots.Folders {
		key, inside := tree.Key(other.Path)
		if other.Host != roots.Host || !inside || key != "" && !crawl.Within(key, dir) {
			continue
		}
		exclude := slices.Clone(other.Exclude)
		if request.ClearExclude {
			exclude = slices.DeleteFunc(exclude, func(pattern string) bool { return key != "" || crawl.Within(pattern, crawl.Literal(dir)) })
		}
		for _, pattern := range patterns {
			for _, below := range crawl.Below(pattern, key) {
				if !slices.Contains(exclude, below) {
					exclude = append(exclude, below)
				}
			}
		}
		roots.Folders[i].Exclude = exclude
	}
	return roots.Folders, nil
}
