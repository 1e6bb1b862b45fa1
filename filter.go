package huedex

import (
	"fmt"
	"math"
	"path/filepath"

	"github.com/huedex/huedex/internal/crawl"
	"github.com/huedex/huedex/internal/index"
	"github.com/huedex/huedex/internal/where"
)

// Filter passes the pictures that meet all its conditions. The zero value passes every picture.
type Filter struct {
	// Where is a condition on tags and files, such as "category=shoes and price<50".
	Where string
	// Folders passes the files under any of these paths.
	Folders []string
	// Types passes any of these formats, such as "jpeg" and "png".
	Types []string
	// MinWidth and MinHeight are in pixels.
	MinWidth, MinHeight int
	// Orientation is "landscape", "portrait" or "square".
	Orientation string
	// Taken is a year, month or day, or a range of them: "2024", "2023-06..2024-02-15", "2020..".
	Taken string
	// LiteralFolders compares folders, in Where too, as text with the paths that records
	// have. No link is followed, so a stranger's filter learns nothing of the disk.
	LiteralFolders bool
}

func (f Filter) compile(s snapshot) (index.Filter, error) {
	var all index.And
	var firstErr error
	// require adds the condition that a picture passes the filter of one of the values.
	require := func(filterOf func(value string) (index.Filter, error), values ...string) {
		var either index.Or
		for _, value := range values {
			if value == "" || firstErr != nil {
				continue
			}
			var filter index.Filter
			if filter, firstErr = filterOf(value); filter != nil {
				either = append(either, filter)
			}
		}
		if len(either) > 0 {
			all = append(all, either)
		}
	}
	folder := func(path string) (index.Filter, error) { return f.under(s.roots, path) }
	property := func(name string) func(string) (index.Filter, error) {
		return func(value string) (index.Filter, error) { return where.Property(name, "=", value) }
	}
	if f.Where != "" {
		tags, err := s.TagNames()
		if err != nil {
			return nil, err
		}
		require(func(text string) (index.Filter, error) {
			return where.Parse(text, where.Names{Folder: folder, Tags: tags})
		}, f.Where)
	}
	require(folder, f.Folders...)
	require(property("type"), f.Types...)
	require(property("orientation"), f.Orientation)
	require(property("taken"), f.Taken)
	if f.MinWidth > 0 {
		all = append(all, index.AttributeRange{Attribute: index.Width, Min: int64(f.MinWidth), Max: math.MaxInt64})
	}
	if f.MinHeight > 0 {
		all = append(all, index.AttributeRange{Attribute: index.Height, Min: int64(f.MinHeight), Max: math.MaxInt64})
	}
	if firstErr != nil || len(all) == 0 {
		return nil, mark(ErrInvalid, firstErr)
	}
	return all, nil
}

func (f Filter) under(roots crawl.Roots, path string) (_ index.Filter, err error) {
	resolved := filepath.Clean(path)
	if !f.LiteralFolders {
		if resolved, err = crawl.Resolve(path); err != nil {
			return nil, err
		}
	}
	parts := roots.Under(resolved)
	if len(parts) == 0 {
		return nil, fmt.Errorf("the folder %s is %w", path, ErrNotFound)
	}
	return parts, nil
}
