package crawl

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Resolve makes a path absolute, follows the links in as much of it as exists, and spells it as the disk does.
func Resolve(path string) (string, error) {
	resolved, err := followLinks(path)
	if err != nil {
		return "", err
	}
	return Spelled(resolved), nil
}

// ResolveParent makes a path absolute, and follows its links except for one at the path itself.
func ResolveParent(path string) (string, error) {
	path = filepath.Clean(path)
	parent, err := followLinks(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

func followLinks(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	// A link whose drive is away still says where it leads. The limit ends a loop of links.
	const mostLinks = 8
	for range mostLinks {
		if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
			return resolved, nil
		}
		target, err := os.Readlink(absolute)
		if err != nil {
			break
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(absolute)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		absolute = filepath.Clean(target)
	}
	if filepath.Dir(absolute) == absolute {
		return absolute, nil
	}
	if _, err := os.Lstat(path); err == nil { // a link, whose target may lie under the link itself
		return absolute, nil
	}
	return ResolveParent(absolute)
}

// Spelled returns an absolute path with each name as its directory lists it. That differs
// from what was typed where a file system ignores case, or how accents are composed.
func Spelled(path string) string {
	if filepath.Dir(path) == path {
		return path
	}
	dir := Spelled(filepath.Dir(path))
	return filepath.Join(dir, listedName(dir, filepath.Base(path)))
}

func listedName(dir, name string) string {
	opens := func(spelling string) bool {
		_, err := os.Lstat(filepath.Join(dir, spelling))
		return err == nil
	}
	// Listing a large directory is slow, so first see whether spelling matters at all.
	spellings := []string{strings.ToUpper(name), strings.ToLower(name), norm.NFC.String(name), norm.NFD.String(name)}
	alsoOpens := func(other string) bool { return other != name && opens(other) }
	if !slices.ContainsFunc(spellings, alsoOpens) || !opens(name) {
		return name
	}
	entries, _ := os.ReadDir(dir)
	listed := name
	for _, entry := range entries {
		if entry.Name() == name {
			return name
		}
		if strings.EqualFold(norm.NFC.String(entry.Name()), norm.NFC.String(name)) {
			listed = entry.Name()
		}
	}
	return listed
}
