package ingest

import (
	"os"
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

func (s scope) contains(inner scope) bool {
	return s.folder == inner.folder && s.covers(inner.dir) && (!s.shallow || inner.shallow)
}

// in returns a test for the scopes of a folder.
func in(folder store.Folder) func(scope) bool {
	return func(s scope) bool { return s.folder == folder.ID }
}

// withoutOverlap drops each scope that another contains.
func withoutOverlap(scopes []scope) []scope {
	var kept []scope
	for _, s := range scopes {
		if !slices.ContainsFunc(kept, func(other scope) bool { return other.contains(s) }) {
			kept = append(slices.DeleteFunc(kept, s.contains), s)
		}
	}
	return kept
}

// scopesOf returns the whole of each root at or under one of the paths.
func scopesOf(roots crawl.Roots, paths []string) []scope {
	var scopes []scope
	for _, path := range paths {
		for _, folder := range roots.Inside(path) {
			scopes = append(scopes, scope{folder: folder.ID})
		}
	}
	return withoutOverlap(scopes)
}

// hinted returns the scopes that cover changed paths.
func hinted(roots crawl.Roots, paths map[string]bool) []scope {
	var scopes []scope
	for path := range paths {
		folder, key, found := roots.Locate(path)
		tree := roots.Tree(folder)
		if !found || !tree.Reaches(crawl.Parent(key)) {
			continue
		}
		scopes = append(scopes, scope{folder: folder.ID, dir: crawl.Parent(key), shallow: true})
		// What is not a file is a directory, or may have been one.
		info, err := os.Lstat(path)
		if (err != nil || info.IsDir()) && tree.Reaches(key) {
			scopes = append(scopes, scope{folder: folder.ID, dir: key})
		}
	}
	return withoutOverlap(scopes)
}
