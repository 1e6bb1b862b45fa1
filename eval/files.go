package eval

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// listFiles returns the paths under dir that are not hidden. It follows links,
// from which data sets are often put together, except those that lead in a circle.
func listFiles(dir string) ([]string, error) {
	var files []string
	var visit func(name string, parents []fs.FileInfo) error
	visit = func(name string, parents []fs.FileInfo) error {
		info, err := os.Stat(filepath.Join(dir, name))
		isThis := func(parent fs.FileInfo) bool { return os.SameFile(parent, info) }
		switch {
		case name == "" && err != nil:
			return err
		case name == "" && !info.IsDir():
			return fmt.Errorf("%s is not a folder", dir)
		case err != nil || info.Mode().IsRegular():
			files = append(files, name)
			return nil //nolint:nilerr // A broken link is reported when it is read.
		case !info.IsDir() || slices.ContainsFunc(parents, isThis):
			return nil
		}
		entries, err := os.ReadDir(filepath.Join(dir, name))
		for _, entry := range entries {
			if err == nil && !strings.HasPrefix(entry.Name(), ".") {
				err = visit(path.Join(name, entry.Name()), append(parents, info))
			}
		}
		return err
	}
	err := visit("", nil)
	return files, err
}

// fileFinder finds the file that a cell of a table means.
type fileFinder struct {
	dir string
	// bases are the folders that a relative path may start from.
	bases []string
	files []string
	exact map[string]int
	// loose has the files by their looseName, for tables that spell a name a little differently.
	loose map[string][]int
}

func newFileFinder(dir, tablePath string, files []string) (*fileFinder, error) {
	f := &fileFinder{files: files, exact: map[string]int{}, loose: map[string][]int{}}
	for _, base := range []string{dir, filepath.Dir(tablePath), "."} {
		base, err := filepath.Abs(base)
		if err != nil {
			return nil, err
		}
		f.bases = append(f.bases, base)
	}
	f.dir = f.bases[0]
	for file, name := range files {
		f.exact[name] = file
		f.loose[looseName(name)] = append(f.loose[looseName(name)], file)
	}
	return f, nil
}

func looseName(name string) string {
	return strings.ToLower(normalize(strings.ReplaceAll(name, `\`, "/")))
}

// normalize evens out what nobody can see in a name: its spacing, and how its letters are encoded.
func normalize(name string) string { return strings.Join(strings.Fields(norm.NFKC.String(name)), " ") }

func (f *fileFinder) find(cell string) (int, error) {
	for _, base := range f.bases {
		name := filepath.FromSlash(cell)
		if !filepath.IsAbs(name) {
			name = filepath.Join(base, name)
		}
		name, err := filepath.Rel(f.dir, name)
		if err != nil {
			continue
		}
		if file, found := f.exact[filepath.ToSlash(name)]; found {
			return file, nil
		}
		if alike := f.loose[looseName(name)]; len(alike) == 1 {
			return alike[0], nil
		} else if len(alike) > 1 {
			return 0, fmt.Errorf("%q could be %q or %q", cell, f.files[alike[0]], f.files[alike[1]])
		}
	}
	return 0, fmt.Errorf("there is no file %q in %s", cell, f.dir)
}
