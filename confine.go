package huedex

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/huedex/huedex/internal/crawl"
	"github.com/huedex/huedex/internal/index"
)

// Scope is a part of an index.
type Scope struct {
	// Folders have the files under them on this host. They need not be indexed yet.
	Folders []string
	// Uploads has the pictures that were added under keys.
	Uploads bool
}

// Confine returns a handle on the same index that knows only the pictures in a
// scope, even by id. It can search, tag, add and delete, but not sync, check or change
// folders, and it needs no Close of its own.
func (ix *Index) Confine(scope Scope) (*Index, error) {
	store := &confinedStore{Store: ix.store, host: ix.host, uploads: scope.Uploads}
	for _, folder := range scope.Folders {
		path, err := crawl.Resolve(folder)
		if err != nil {
			return nil, err
		}
		store.paths = append(store.paths, path)
	}
	confined := *ix
	confined.store, confined.close = store, func() error { return nil }
	return &confined, nil
}

var errConfined = mark(ErrReadOnly, errors.New("a confined index can only tag, add and delete pictures in its scope"))

type confinedStore struct {
	index.Store
	host    string
	paths   []string
	uploads bool
}

func (s *confinedStore) View(ctx context.Context, read func(index.View) error) error {
	return s.Store.View(ctx, func(whole index.View) error {
		folders, err := whole.Folders()
		if err != nil {
			return err
		}
		view := &confinedView{View: whole, paths: s.paths, folders: folders}
		local := crawl.Roots{Folders: crawl.Roots{Folders: folders, Host: s.host}.Local()}
		for _, path := range s.paths {
			view.parts = append(view.parts, local.Under(path)...)
		}
		if s.uploads {
			view.parts = append(view.parts, index.Under{Folder: index.Uploads})
		}
		return read(view)
	})
}

// Apply trusts the ids in a batch, which can only have come from a confined view.
func (s *confinedStore) Apply(ctx context.Context, batch *index.Batch) (index.Applied, error) {
	rest := *batch
	rest.AddColumns, rest.DropColumns, rest.ReserveIDs, rest.Tags, rest.Delete = nil, nil, 0, nil, nil
	if s.uploads && !slices.ContainsFunc(rest.Puts, func(put index.Put) bool { return put.Record.Folder != index.Uploads }) {
		rest.Puts = nil
	}
	if !reflect.ValueOf(rest).IsZero() {
		return index.Applied{}, errConfined
	}
	return s.Store.Apply(ctx, batch)
}

func (s *confinedStore) Check(context.Context, bool) ([]index.Problem, error) {
	return nil, errConfined
}

// reaches reports whether a path lies in the view's scope, if it has one.
func reaches(view index.View, path string) bool {
	confined, isConfined := view.(*confinedView)
	return !isConfined || slices.ContainsFunc(confined.paths, func(root string) bool {
		_, inside := crawl.Tree{Root: root}.Key(path)
		return inside
	})
}
