// Package search is the read side. It turns a query into a selection for a store, and what
// the store finds into hits, counts and palettes.
package search

import (
	"context"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/search/scope"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/picture"
)

// Tools are what reading needs besides a store.
type Tools struct {
	Methods *ingest.Methods
	Decoder *picture.Decoder
	// Threads limits the goroutines of one call.
	Threads int
	// HidesPaths keeps queries and filters from telling anything of a file's path.
	HidesPaths bool
	NameCache  *NameCache
}

// Reader takes snapshots of an index, or of a part of it.
type Reader struct {
	Tools
	Store store.Store
	// Host and IndexDir are as in [crawl.Roots].
	Host, IndexDir string
	Scope          *scope.Scope
}

// Snapshot is one consistent view of what a reader may see.
type Snapshot struct {
	Tools
	*scope.View
}

// Read returns what get finds in the index as it is now. It may call get again.
func Read[T any](ctx context.Context, r *Reader, get func(*Snapshot) (T, error)) (T, error) {
	return store.Read(ctx, r.Store, func(view store.View) (value T, err error) {
		view, err = withConversions(view, r.Methods)
		if err != nil {
			return value, err
		}
		folders, err := view.Folders()
		if err != nil {
			return value, err
		}
		roots := crawl.Roots{Folders: folders, Host: r.Host, IndexDir: r.IndexDir}
		return get(&Snapshot{Tools: r.Tools, View: scope.NewView(view, roots, r.Scope)})
	})
}

// Column returns a method's column, or says how the index would get it.
func (s *Snapshot) Column(m method.Configured) (store.Column, error) {
	stored, err := s.Columns()
	if err != nil {
		return store.Column{}, err
	}
	return s.Methods.Require(stored, m)
}

// BuiltIn returns a built-in method in its default form.
func (t Tools) BuiltIn(definition method.Definition) method.Configured {
	m, _ := t.Methods.Known(definition.Name)
	return m
}

func (t Tools) colorMethod() method.Configured { return t.BuiltIn(color.Definition) }
