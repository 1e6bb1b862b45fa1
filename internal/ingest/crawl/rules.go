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
	const separator = string(filepath.Separator)
	rest, inside := strings.CutPrefix(absolute, strings.TrimSuffix(t.Root, separator)+separator)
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

// Pattern turns a glob that a user gave into one that holds from the root. As in
// .gitignore, a glob with no slash matches names at any depth.
func (t Tree) Pattern(glob string) (string, error) {
	pattern := strings.TrimRight(filepath.ToSlash(glob), "/")
	key, isPath := t.keyOfTyped(glob)
	switch {
	case isPath:
		pattern = t.escapeExisting(key)
	case strings.Contains(pattern, "/"):
		pattern = t.escapeExisting(strings.TrimPrefix(path.Clean(pattern), "/"))
	case pattern != "":
		pattern = "**/" + t.escapeExisting(pattern)
	}
	if pattern == "" || !doublestar.ValidatePattern(pattern) {
		return "", fmt.Errorf("%q is not a valid glob", glob)
	}
	return pattern, nil
}

// keyOfTyped returns the key of a glob that leads into the root from outside, as a shell completes it.
func (t Tree) keyOfTyped(glob string) (string, bool) {
	glob = filepath.Clean(glob)
	if !filepath.IsAbs(glob) && !strings.HasPrefix(filepath.ToSlash(glob), "../") {
		here, err := Resolve(".")
		_, inside := t.Key(here)
		if err != nil || inside || filepath.Base(glob) == glob {
			return "", false
		}
	}
	absolute, err := ResolveParent(glob)
	key, inside := t.Key(Spelled(absolute))
	return key, err == nil && inside && key != ""
}

// escapeExisting takes a glob literally if it names something in the root, as "Trip [2020]" may.
func (t Tree) escapeExisting(glob string) string {
	if _, err := os.Lstat(t.Path(glob)); err == nil {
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
	case !matches(first, name):
		return nil
	case more:
		return Below(rest, deeper)
	}
	return []string{Everything}
}

// Everything is the pattern of a root that is excluded as a whole.
const Everything = "**"

// Literal returns the glob that matches only this key.
func Literal(key string) string {
	escaper := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`)
	return escaper.Replace(key)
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

// clutter has the names, in lower case, of the directories that systems and storage servers make.
var clutter = []string{
	"$recycle.bin", "system volume information", "lost+found", "__macosx", "network trash folder",
	"@eadir", "#recycle", "#snapshot", "@sharesnap", // Synology
	"@recycle", "@recently-snapshot", // QNAP
	"~snapshot", // NetApp
}

// isClutter reports whether a directory holds what other programs made: caches, previews, snapshots and trash.
func isClutter(dir string) bool {
	name := strings.ToLower(filepath.Base(dir))
	parent := strings.ToLower(filepath.Dir(dir))
	if slices.Contains(clutter, name) || strings.HasPrefix(name, "@gmt-") { // Samba's snapshots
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
