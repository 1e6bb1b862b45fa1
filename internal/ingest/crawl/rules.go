package crawl

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Tree is a root with the rules for what to leave out of it. Its keys are paths
// inside the root, with slashes; the root's own key is "".
type Tree struct {
	Root string
	// Exclude are globs as [Tree.Pattern] returns them.
	Exclude []string
	// Foreign are directories that belong to something else: other roots, and the index.
	Foreign []string
	// Entering, if set, is called with each directory's path before it is listed.
	Entering func(path string)
}

// Path returns the absolute path of a key.
func (t Tree) Path(key string) string { return filepath.Join(t.Root, filepath.FromSlash(key)) }

// Key returns the key of an absolute, clean path, or false if it lies outside the root.
func (t Tree) Key(absolute string) (string, bool) {
	if absolute == t.Root {
		return "", true
	}
	rest, inside := strings.CutPrefix(absolute, strings.TrimSuffix(t.Root, string(filepath.Separator))+string(filepath.Separator))
	return filepath.ToSlash(rest), inside
}

// Reaches reports whether a walk from the root gets to a directory.
func (t Tree) Reaches(dir string) bool {
	for ; dir != ""; dir = Parent(dir) {
		if t.skipsDir(dir) {
			return false
		}
	}
	return true
}

// Admits reports whether a walk from the root would take a file.
func (t Tree) Admits(key string) bool { return t.Reaches(Parent(key)) && !t.skipsFile(key) }

// Parent returns the key of the directory that holds a key.
func Parent(key string) string { return key[:max(0, strings.LastIndexByte(key, '/'))] }

// Join returns the key of a name in a directory.
func Join(dir, name string) string {
	if dir == "" {
		return name
	}
	return dir + "/" + name
}

// Within reports whether a key is dir or lies under it.
func Within(key, dir string) bool {
	return dir == "" || key == dir || strings.HasPrefix(key, dir) && key[len(dir)] == '/'
}

// Pattern turns a glob that a user gave for a directory into one that holds from
// the root. As in .gitignore, a glob with no slash matches names at any depth.
func (t Tree) Pattern(dir, glob string) (string, error) {
	pattern := strings.TrimRight(filepath.ToSlash(glob), "/")
	if key, isPath := t.keyOfTyped(dir, glob); isPath {
		pattern = t.escapeExisting("", key)
	} else if strings.Contains(pattern, "/") {
		pattern = Join(Literal(dir), t.escapeExisting(dir, strings.TrimPrefix(path.Clean(pattern), "/")))
	} else if pattern != "" {
		pattern = Join(Literal(dir), "**/"+t.escapeExisting(dir, pattern))
	}
	if pattern == "" || !doublestar.ValidatePattern(pattern) {
		return "", fmt.Errorf("%q is not a valid glob", glob)
	}
	return pattern, nil
}

// keyOfTyped returns the key of a glob that leads into the root from outside, as a shell completes it.
func (t Tree) keyOfTyped(dir, glob string) (string, bool) {
	glob = filepath.Clean(glob)
	if !filepath.IsAbs(glob) && !strings.HasPrefix(filepath.ToSlash(glob), "../") {
		here, err := Resolve(".")
		if _, inside := (Tree{Root: t.Path(dir)}).Key(here); err != nil || inside || filepath.Base(glob) == glob {
			return "", false
		}
	}
	absolute, err := ResolveParent(glob)
	key, inside := t.Key(absolute)
	return key, err == nil && inside && key != "" && Within(key, dir)
}

// escapeExisting takes a glob literally if it names something in a directory, as "Trip [2020]" may.
func (t Tree) escapeExisting(dir, glob string) string {
	if _, err := os.Lstat(t.Path(Join(dir, glob))); err == nil {
		return Literal(glob)
	}
	return glob
}

// Below returns what a pattern says about the keys under a directory, as patterns that hold from there.
func Below(pattern, dir string) []string {
	first, rest, more := strings.Cut(pattern, "/")
	name, deeper, _ := strings.Cut(dir, "/")
	switch {
	case dir == "":
		return []string{pattern}
	case first == "**":
		return slices.Concat(Below(pattern, deeper), Below(rest, dir))
	case more && matches(first, name):
		return Below(rest, deeper)
	}
	return nil
}

// Literal returns the glob that matches only this key.
func Literal(key string) string {
	return strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`).Replace(key)
}

// matches ignores case: cameras write .JPG, and people type *.jpg.
func matches(pattern, key string) bool {
	return doublestar.MatchUnvalidated(strings.ToLower(pattern), strings.ToLower(key))
}

func (t Tree) excludes(key string) bool {
	return slices.ContainsFunc(t.Exclude, func(pattern string) bool { return matches(pattern, key) })
}

func (t Tree) skipsFile(key string) bool {
	return strings.HasPrefix(path.Base(key), "._") || t.excludes(key)
}

func (t Tree) skipsDir(key string) bool {
	return isClutter(t.Path(key)) || t.excludes(key) || slices.Contains(t.Foreign, t.Path(key))
}

// isClutter reports whether a directory holds what other programs made: caches, previews and trash.
func isClutter(dir string) bool {
	name, parent := strings.ToLower(filepath.Base(dir)), strings.ToLower(filepath.Dir(dir))
	switch name {
	case "@eadir", "#recycle", "#snapshot", "@recycle", "$recycle.bin", "system volume information", "lost+found", "__macosx":
		return true
	}
	switch filepath.Ext(parent) {
	case ".photoslibrary", ".photolibrary", ".aplibrary":
		return name != "originals" && name != "masters"
	case ".lrlibrary":
		return name == "previews" || name == "proxies"
	}
	return strings.HasPrefix(name, ".") || filepath.Ext(name) == ".lrdata"
}
