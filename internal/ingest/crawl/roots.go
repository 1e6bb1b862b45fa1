package crawl

import (
	"slices"

	"github.com/huedex/huedex/internal/store"
)

// Roots are an index's folders, as one machine sees them.
type Roots struct {
	Folders []store.Folder
	// Host is this machine. Folders of other hosts are never walked.
	Host string
	// IndexDir is the embedded index's own directory.
	IndexDir string
}

// Folder returns the folder with an id.
func (r Roots) Folder(id store.FolderID) (store.Folder, bool) {
	at := slices.IndexFunc(r.Folders, func(folder store.Folder) bool { return folder.ID == id })
	if at < 0 {
		return store.Folder{}, false
	}
	return r.Folders[at], true
}

// Local returns this machine's folders.
func (r Roots) Local() []store.Folder {
	return slices.DeleteFunc(slices.Clone(r.Folders), func(folder store.Folder) bool { return folder.Host != r.Host })
}

// Tree returns what a walk of the folder covers. It leaves out the roots inside
// it, so that no file is indexed twice and each drive can go offline by itself.
func (r Roots) Tree(folder store.Folder) Tree {
	tree := Tree{Root: folder.Path, Exclude: folder.Exclude, Foreign: []string{r.IndexDir}}
	for _, other := range r.Local() {
		tree.Foreign = append(tree.Foreign, other.Path)
	}
	return tree
}

// Locate returns the nearest local root at or above a path, and the path's key there.
func (r Roots) Locate(path string) (nearest store.Folder, key string, found bool) {
	for _, folder := range r.Local() {
		rest, inside := Tree{Root: folder.Path}.Key(path)
		if inside && len(folder.Path) > len(nearest.Path) {
			nearest, key, found = folder, rest, true
		}
	}
	return nearest, key, found
}

// Outer returns the nearest local root above a folder, and the folder's key there.
func (r Roots) Outer(folder store.Folder) (outer store.Folder, key string, found bool) {
	r.Folders = slices.DeleteFunc(r.Local(), func(other store.Folder) bool { return other.Path == folder.Path })
	return r.Locate(folder.Path)
}

// Inside returns the local roots at or under a path.
func (r Roots) Inside(path string) []store.Folder {
	return slices.DeleteFunc(r.Local(), func(folder store.Folder) bool {
		_, inside := Tree{Root: path}.Key(folder.Path)
		return !inside
	})
}

// Under returns the filter for the pictures under a path, on any host. It is
// empty when no folder holds the path or lies in it.
func (r Roots) Under(path string) store.Or {
	var parts store.Or
	for _, folder := range r.Folders {
		if _, inside := (Tree{Root: path}).Key(folder.Path); inside {
			parts = append(parts, store.Under{Folder: folder.ID})
		} else if dir, holds := (Tree{Root: folder.Path}).Key(path); holds {
			parts = append(parts, store.Under{Folder: folder.ID, Dir: dir})
		}
	}
	return parts
}
