package ingest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
)

// Request says what to index.
type Request struct {
	// Folders are added if they are new. With none, all of this machine's are updated.
	Folders []string
	// Exclude are globs to remember for these folders, after forgetting the old
	// ones if ClearExclude is set.
	Exclude      []string
	ClearExclude bool
	// Vips, unless it is nil, turns the use of vips on or off for the index.
	Vips     *bool
	Progress func(Progress)
}

// register records the request's new folders and exclusions, and returns the paths of its roots.
func (p *Pipeline) register(ctx context.Context, request Request) ([]string, error) {
	roots, err := p.respell(ctx)
	if err != nil {
		return nil, err
	}
	paths, err := requestedPaths(roots, request.Folders)
	if err != nil {
		return nil, err
	}
	if request.Vips != nil {
		if err := p.rememberVips(ctx, *request.Vips); err != nil {
			return nil, err
		}
	}
	if err := p.markOutdated(ctx); err != nil {
		return nil, err
	}
	known := slices.Clone(roots.Folders)
	if roots.Folders, err = withRequest(roots, paths, request); err != nil {
		return nil, err
	}
	var batch store.Batch
	for i, folder := range roots.Folders {
		if i >= len(known) || !slices.Equal(folder.Exclude, known[i].Exclude) {
			batch.Folders = append(batch.Folders, folder)
		}
	}
	if len(batch.Folders) > 0 {
		if _, err := p.Store.Apply(ctx, &batch); err != nil {
			return nil, err
		}
		if roots, err = p.readRoots(ctx); err != nil {
			return nil, err
		}
	}
	// Outer roots go first. Every root is checked, since an earlier run may have been cut off here.
	local := roots.Local()
	slices.SortFunc(local, func(a, b store.Folder) int { return len(a.Path) - len(b.Path) })
	for _, folder := range local {
		if err := p.adopt(ctx, roots, folder); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// requestedPaths returns the folders to index, outer ones first.
func requestedPaths(roots crawl.Roots, folders []string) ([]string, error) {
	var paths []string
	for _, folder := range folders {
		path, err := checkFolder(roots, folder)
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

// checkFolder resolves a path to index. Only a known root may be absent or unreadable.
func checkFolder(roots crawl.Roots, folder string) (string, error) {
	if folder == "" {
		return "", errors.New("a folder's name cannot be empty")
	}
	if err := RefuseURL(folder); err != nil {
		return "", err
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

// RefuseURL says what to do instead when a URL is given as a folder. The message leaves out the
// rest of the URL, which may hold a secret.
func RefuseURL(folder string) error {
	scheme, _, isURL := strings.Cut(folder, "://")
	if !isURL {
		return nil
	}
	var remedy string
	switch strings.ToLower(scheme) {
	case "s3", "s3a", "gs", "az", "abfs", "abfss", "r2", "b2":
		remedy = "mount the bucket, as with rclone mount, and index that folder; or import a table of its URLs"
	case "smb", "nfs", "afp", "ftp", "sftp":
		remedy = "mount the share, and index that folder"
	case "http", "https":
		remedy = "import a feed, or a table of the pictures' URLs"
	default:
		return nil
	}
	return fmt.Errorf("only folders can be indexed, not %s:// URLs; %s", scheme, remedy)
}

// withRequest returns the folders once each path is a root, and the roots under it have the request's exclusions.
func withRequest(roots crawl.Roots, paths []string, request Request) ([]store.Folder, error) {
	for _, path := range paths {
		outer, key, found := roots.Locate(path)
		if found && key == "" {
			continue
		}
		folder := store.Folder{Path: path, Host: roots.Host}
		if found && roots.Tree(outer).Reaches(key) {
			folder.Exclude = withPatterns(nil, outer.Exclude, key)
		}
		roots.Folders = append(roots.Folders, folder)
	}
	// eachUnder visits the local roots at or under a path, with their keys there.
	eachUnder := func(path string, visit func(folder *store.Folder, key string)) {
		for i, folder := range roots.Folders {
			key, inside := crawl.Tree{Root: path}.Key(folder.Path)
			if inside && folder.Host == roots.Host {
				visit(&roots.Folders[i], key)
			}
		}
	}
	if request.ClearExclude {
		for _, path := range paths {
			eachUnder(path, func(folder *store.Folder, _ string) { folder.Exclude = nil })
		}
	}
	for _, path := range paths {
		for _, glob := range request.Exclude {
			pattern, err := crawl.Tree{Root: path}.Pattern(glob)
			if err != nil {
				return nil, store.Mark(store.ErrInvalid, err)
			}
			eachUnder(path, func(folder *store.Folder, key string) {
				folder.Exclude = withPatterns(folder.Exclude, []string{pattern}, key)
			})
		}
	}
	// A root that is asked for by name is indexed, even if one around it excludes it.
	for i, folder := range roots.Folders {
		_, _, nested := roots.Outer(folder)
		if nested && len(request.Folders) > 0 && slices.Contains(paths, folder.Path) {
			isAll := func(pattern string) bool { return pattern == crawl.Everything }
			roots.Folders[i].Exclude = slices.DeleteFunc(slices.Clone(folder.Exclude), isAll)
		}
	}
	return roots.Folders, nil
}

// withPatterns adds to a root's exclusions what the patterns of a root above say about it, which lies at key.
func withPatterns(exclude, patterns []string, key string) []string {
	exclude = slices.Clone(exclude)
	for _, pattern := range patterns {
		for _, below := range crawl.Below(pattern, key) {
			if !slices.Contains(exclude, below) {
				exclude = append(exclude, below)
			}
		}
	}
	return exclude
}
