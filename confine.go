package huedex

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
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
	db := &confinedStore{Store: ix.store, host: ix.host, uploads: scope.Uploads}
	for _, folder := range scope.Folders {
		path, err := crawl.Resolve(folder)
		if err != nil {
			return nil, err
		}
		db.paths = append(db.paths, path)
	}
	confined := *ix
	confined.store, confined.close = db, func() error { return nil }
	return &confined, nil
}

var errConfined = mark(ErrReadOnly, errors.New("a confined index can only tag, add and delete pictures in its scope"))

type confinedStore struct {
	store.Store
	host    string
	paths   []string
	uploads bool
}

func (s *confinedStore) View(ctx context.Context, read func(store.View) error) error {
	return s.Store.View(ctx, func(whole store.View) error {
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
			view.parts = append(view.parts, store.Under{Folder: store.Uploads})
		}
		return read(view)
	})
}

// Apply trusts the ids in a batch, which can only have come from a confined view.
func (s *confinedStore) Apply(ctx context.Context, batch *store.Batch) (store.Applied, error) {
	rest := *batch
	rest.AddColumns, rest.DropColumns, rest.ReserveIDs, rest.Tags, rest.Delete = nil, nil, 0, nil, nil
	if s.uploads && !slices.ContainsFunc(rest.Puts, func(put store.Put) bool { return put.Record.Folder != store.Uploads }) {
		rest.Puts = nil
	}
	if !reflect.ValueOf(rest).IsZero() {
		return store.Applied{}, errConfined
	}
	return s.Store.Apply(ctx, batch)
}

func (s *confinedStore) Check(context.Context, bool) ([]store.Problem, error) {
	return nil, errConfined
}

// reaches reports whether a path lies in the view's scope, if it has one.
func reaches(view store.View, path string) bool {
	confined, isConfined := view.(*confinedView)
	return !isConfined || slices.ContainsFunc(confined.paths, func(root string) bool {
		_, inside := crawl.Tree{Root: root}.Key(path)
		return inside
	})
}
