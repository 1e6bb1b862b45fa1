// Package crawl walks folders and notices changes in them.
package crawl

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
)

// Errors of a [Listing] for directories that a walk does not enter.
var (
	ErrMount       = errors.New("another drive is mounted here")
	ErrPlaceholder = errors.New("the folder is only in the cloud")
)

// Listing is one directory's files, by name.
type Listing struct {
	Dir   string
	Files []File
	// Err is set when the directory was not read, so that nothing is known of it.
	Err error
}

// File is an entry that is not a directory. It may be a link to one.
type File struct {
	Name string
	Stat
	// Err is set when the file could not be examined, as with a broken link.
	Err error
}

// Walk lists a directory and, unless it is shallow, all those under it. It follows
// links to files but never to directories, so it cannot loop.
func (t Tree) Walk(ctx context.Context, dir string, shallow bool, visit func(Listing) error) error {
	root, _ := StatFile(t.Root) // If this fails, so does the listing.
	var walk func(dir string) error
	walk = func(dir string) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		listing, subdirs := t.list(dir, root.device)
		if err := visit(listing); err != nil || shallow {
			return err
		}
		for _, subdir := range subdirs {
			if err := walk(subdir); err != nil {
				return err
			}
		}
		return nil
	}
	return walk(dir)
}

func (t Tree) list(dir string, device uint64) (listing Listing, subdirs []string) {
	opened, err := t.enter(t.Path(dir), device)
	if err != nil {
		return Listing{Dir: dir, Err: err}, nil
	}
	defer opened.Close()
	entries, err := opened.ReadDir(-1)
	if err != nil {
		return Listing{Dir: dir, Err: err}, nil
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	listing = Listing{Dir: dir, Files: make([]File, 0, len(entries))}
	for _, entry := range entries {
		if entry.IsDir() {
			if key := Join(dir, entry.Name()); !t.skipsDir(key) {
				subdirs = append(subdirs, key)
			}
			continue
		}
		file := File{Name: unstubbed(entry.Name())}
		key := Join(dir, file.Name)
		if t.skipsFile(key) {
			continue
		}
		if file.Name != entry.Name() || listedAsPlaceholder(entry) {
			file.Placeholder = true
		} else {
			file.Stat, file.Err = statIn(opened, file.Name)
		}
		if !file.Directory || !t.skipsDir(key) {
			listing.Files = append(listing.Files, file)
		}
	}
	return listing, subdirs
}

// enter opens a directory of the drive that is being walked.
func (t Tree) enter(path string, device uint64) (*os.File, error) {
	stat, err := StatFile(path)
	switch {
	case err != nil:
		return nil, err
	case stat.Placeholder:
		return nil, ErrPlaceholder
	case !stat.Directory:
		return nil, fs.ErrNotExist
	case stat.device != device:
		return nil, ErrMount
	}
	if t.Entering != nil {
		t.Entering(path)
	}
	dir, err := os.Open(path)
	return dir, explain(err, runtime.GOOS)
}

// Empty reports whether a root has nothing but what systems leave behind, as the
// mount point of an unplugged drive does.
func Empty(root string) (bool, error) {
	stat, err := StatFile(root)
	if err != nil || !stat.Directory || stat.Placeholder {
		return true, err // Opening a pipe would block.
	}
	dir, err := os.Open(root)
	if err != nil {
		return true, explain(err, runtime.GOOS)
	}
	defer dir.Close()
	for {
		entries, err := dir.ReadDir(64)
		if slices.ContainsFunc(entries, isContent) {
			return false, nil
		}
		if errors.Is(err, io.EOF) {
			return true, nil
		}
		if err != nil {
			return true, err
		}
	}
}

func isContent(entry fs.DirEntry) bool {
	name := unstubbed(entry.Name())
	return !isClutter(name) && name != "Thumbs.db" && name != "desktop.ini"
}
