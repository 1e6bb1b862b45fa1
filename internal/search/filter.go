package search

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/search/where"
	"github.com/huedex/huedex/internal/store"
)

// Filter has the fields of huedex.Filter, which documents them.
type Filter struct {
	Where               string
	And                 []string
	IDs                 []string
	Folders             []string
	Types               []string
	MinWidth, MinHeight int
	Orientation         string
	Taken               string
	LiteralFolders      bool
}

// Compile puts a filter in the store's terms. It returns nil if every picture passes.
func (s *Snapshot) Compile(f Filter) (store.Filter, error) {
	folder := func(path string) (store.Filter, error) { return s.under(path, f.LiteralFolders) }
	all, err := s.parseConditions(append([]string{f.Where}, f.And...), folder)
	if err != nil {
		return nil, err
	}
	// A picture must pass one of the values of each field that has any.
	for _, field := range []struct {
		values []string
		parse  func(string) (store.Filter, error)
	}{
		{f.Folders, folder},
		{f.Types, propertyIs("type")},
		{ifGiven(f.Orientation), propertyIs("orientation")},
		{ifGiven(f.Taken), propertyIs("taken")},
	} {
		var either store.Or
		for _, value := range field.values {
			filter, err := field.parse(value)
			if err != nil {
				return nil, store.Mark(store.ErrInvalid, err)
			}
			either = append(either, filter)
		}
		if len(either) > 0 {
			all = append(all, either)
		}
	}
	if len(f.IDs) > 0 {
		ids := store.IDs{}
		for _, text := range f.IDs {
			if id, valid := ParseID(text); valid {
				ids = append(ids, id)
			}
		}
		all = append(all, ids)
	}
	if f.MinWidth > 0 {
		all = append(all, atLeast(store.Width, f.MinWidth))
	}
	if f.MinHeight > 0 {
		all = append(all, atLeast(store.Height, f.MinHeight))
	}
	if len(all) == 0 {
		return nil, nil
	}
	return all, nil
}

// parseConditions parses each text alone, so that no parenthesis in one can undo another.
func (s *Snapshot) parseConditions(texts []string, folder func(string) (store.Filter, error)) (store.And, error) {
	if strings.Join(texts, "") == "" {
		return nil, nil
	}
	tags, err := s.TagNames()
	if err != nil {
		return nil, err
	}
	var all store.And
	for _, text := range texts {
		filter, err := where.Parse(text, where.Names{Folder: folder, Tags: tags, HidesPaths: s.HidesPaths})
		if err != nil {
			return nil, store.Mark(store.ErrInvalid, err)
		}
		if filter != nil {
			all = append(all, filter)
		}
	}
	return all, nil
}

func (s *Snapshot) under(path string, literal bool) (store.Filter, error) {
	if s.HidesPaths {
		return nil, where.ErrHiddenPath
	}
	if path == "" {
		return nil, store.Invalidf("a folder's name cannot be empty")
	}
	resolved := filepath.Clean(path)
	if !literal {
		var err error
		if resolved, err = crawl.Resolve(path); err != nil {
			return nil, err
		}
	}
	parts := s.Roots.Under(resolved)
	if len(parts) == 0 {
		return nil, fmt.Errorf("the folder %s is %w", path, store.ErrNotFound)
	}
	return parts, nil
}

func propertyIs(name string) func(string) (store.Filter, error) {
	return func(value string) (store.Filter, error) { return where.Property(name, "=", value) }
}

func ifGiven(value string) []string {
	if value == "" {
		return nil
	}
	return []string{value}
}

func atLeast(attribute store.Attribute, least int) store.Filter {
	return store.AttributeRange{Attribute: attribute, Min: int64(least), Max: math.MaxInt64}
}
