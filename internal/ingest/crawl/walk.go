// Package crawl walks folders and notices changes in them.
package crawl

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Listing is one directory's files, by name.
type Listing struct {
	Dir   string
	Files []File
	// Err is set when the directory could not be read, so that nothing is known of it.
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
	if err := ctx.Err(); err != nil {
		return err
	}
	listing, subdirs := t.list(dir)
	if err := visit(listing); err != nil || shallow {
		return err
	}
	for _, subdir := range subdirs {
		if err := t.Walk(ctx, subdir, false, visit); err != nil {
			return err
		}
	}
	return nil
}

func (t Tree) list(dir string) (Listing, []string) {
	path := t.Path(dir)
	if t.Entering != nil {
		t.Entering(path)
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return Listing{Dir: dir, Err: err}, nil
	}
	listing := Listing{Dir: dir, Files: make([]File, 0, len(entries))}
	var subdirs []string
	for _, entry := range entries {
		key := Join(dir, entry.Name())
		switch {
		case entry.IsDir():
			if !t.skipsDir(key) {
				subdirs = append(subdirs, key)
			}
		case !t.skipsFile(key):
			stat, err := StatFile(path + string(filepath.Separator) + entry.Name())
			if !stat.Directory || !t.skipsDir(key) {
				listing.Files = append(listing.Files, File{Name: entry.Name(), Stat: stat, Err: err})
			}
		}
	}
	return listing, subdirs
}

// Empty reports whether a root has nothing but what systems leave behind, as the
// mount point of an unplugged drive does.
func Empty(root string) (bool, error) {
	if stat, err := StatFile(root); err != nil || !stat.Directory {
		return true, err // opening a pipe would block
	}
	dir, err := os.Open(root)
	if err != nil {
		return true, err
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
	return !isClutter(entry.Name()) && entry.Name() != "Thumbs.db" && entry.Name() != "desktop.ini"
}

// Resolve makes a path absolute, and follows the links in as much of it as exists.
func Resolve(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved, nil
	}
	if filepath.Dir(absolute) == absolute {
		return absolute, nil
	}
	return ResolveParent(absolute)
}

// ResolveParent is [Resolve], except that it does not follow a link at the path itself.
func ResolveParent(path string) (string, error) {
	path = filepath.Clean(path)
	parent, err := Resolve(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

// Listed reports whether an existing path is spelled as its directory spells it.
// It is not where the file system ignores case, and the name's case has changed.
func Listed(path string) bool {
	name := filepath.Base(path)
	otherCase := strings.ToUpper(name)
	if otherCase == name {
		otherCase = strings.ToLower(name)
	}
	if _, err := os.Lstat(filepath.Join(filepath.Dir(path), otherCase)); err != nil {
		return true
	}
	entries, err := os.ReadDir(filepath.Dir(path))
	return err != nil || slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
}
