package huedex

import (
	"fmt"
	"math"
	"path/filepath"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/search/where"
	"github.com/huedex/huedex/internal/store"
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

func (f Filter) compile(s snapshot) (store.Filter, error) {
	var all store.And
	var firstErr error
	// require adds the condition that a picture passes the filter of one of the values.
	require := func(filterOf func(value string) (store.Filter, error), values ...string) {
		var either store.Or
		for _, value := range values {
			if value == "" || firstErr != nil {
				continue
			}
			var filter store.Filter
			if filter, firstErr = filterOf(value); filter != nil {
				either = append(either, filter)
			}
		}
		if len(either) > 0 {
			all = append(all, either)
		}
	}
	folder := func(path string) (store.Filter, error) { return f.under(s.roots, path) }
	property := func(name string) func(string) (store.Filter, error) {
		return func(value string) (store.Filter, error) { return where.Property(name, "=", value) }
	}
	if f.Where != "" {
		tags, err := s.TagNames()
		if err != nil {
			return nil, err
		}
		require(func(text string) (store.Filter, error) {
			return where.Parse(text, where.Names{Folder: folder, Tags: tags})
		}, f.Where)
	}
	require(folder, f.Folders...)
	require(property("type"), f.Types...)
	require(property("orientation"), f.Orientation)
	require(property("taken"), f.Taken)
	if f.MinWidth > 0 {
		all = append(all, store.AttributeRange{Attribute: store.Width, Min: int64(f.MinWidth), Max: math.MaxInt64})
	}
	if f.MinHeight > 0 {
		all = append(all, store.AttributeRange{Attribute: store.Height, Min: int64(f.MinHeight), Max: math.MaxInt64})
	}
	if firstErr != nil || len(all) == 0 {
		return nil, mark(ErrInvalid, firstErr)
	}
	return all, nil
}

func (f Filter) under(roots crawl.Roots, path string) (_ store.Filter, err error) {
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
