// Package scope confines what a handle on an index can see.
//
// The read side reaches a store only through a [View]. It keeps the store's own view private,
// so a call that a store gains is out of reach until it is written here, with its confinement.
package scope

import (
	"slices"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
)

// Scope is a part of an index. The nil scope is all of it.
type Scope struct {
	// Paths are resolved paths on this host.
	Paths   []string
	Uploads bool
}

// Narrow returns the part of a scope that lies in the folders, or in the uploads if that is set.
func Narrow(outer *Scope, folders []string, uploads bool) (*Scope, error) {
	inner := &Scope{Uploads: uploads && (outer == nil || outer.Uploads)}
	for _, folder := range folders {
		if folder == "" {
			return nil, store.Invalidf("a folder's name cannot be empty")
		}
		path, err := crawl.Resolve(folder)
		if err != nil {
			return nil, err
		}
		if outer.holds(path) {
			inner.Paths = append(inner.Paths, path)
			continue
		}
		for _, allowed := range outer.Paths {
			if isUnder(allowed, path) {
				inner.Paths = append(inner.Paths, allowed)
			}
		}
	}
	return inner, nil
}

func (s *Scope) holds(path string) bool {
	return s == nil || slices.ContainsFunc(s.Paths, func(root string) bool { return isUnder(path, root) })
}

func isUnder(path, root string) bool {
	_, inside := crawl.Tree{Root: root}.Key(path)
	return inside
}
