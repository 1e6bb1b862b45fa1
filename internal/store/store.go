// Package store is the contract between the engine and a store, and what a batch of changes
// means in any store. A store knows records and columns of bytes; it knows nothing of colors.
package store

import (
	"context"
	"iter"
)

// Options are what the engine passes when it opens a store.
type Options struct {
	// Create makes the index if there is none; otherwise that is ErrNoIndex.
	Create  bool
	Resolve Resolver
	// Waiting, if set, is told who holds the index when a write has to wait long.
	Waiting func(holder string)
}

// Opener opens the store at a location.
type Opener func(ctx context.Context, location string, options Options) (Store, error)

// Store is an index. It is safe for concurrent use, by goroutines and by processes.
type Store interface {
	// View calls read with a snapshot that has every commit acknowledged so far.
	// It may call read again, with a newer snapshot, if the first one goes away.
	View(ctx context.Context, read func(View) error) error
	// Apply commits a batch, whole or not at all. It is durable when Apply returns.
	Apply(ctx context.Context, batch *Batch) (Applied, error)
	// Tidy does the upkeep that commits have made due, such as merging segments.
	// It is cheap when none is, and blocks neither searches nor, for long, commits.
	Tidy(ctx context.Context) error
	// Check verifies checksums and consistency. With repair, it rebuilds what it
	// can and drops damaged descriptors, which leaves their pictures lacking them.
	// It never drops a record, a tag or a reduced copy that can still be read.
	Check(ctx context.Context, repair bool) ([]Problem, error)
	Close() error
}

// Problem is one finding of a check.
type Problem struct {
	Description string
	Repaired    bool
}

// Read returns what get finds in a snapshot.
func Read[T any](ctx context.Context, store Store, get func(View) (T, error)) (value T, err error) {
	err = store.View(ctx, func(view View) (err error) {
		value, err = get(view)
		return err
	})
	return value, err
}

// Pages yields a listing page by page, each from a snapshot of its own, so that
// the caller may commit between them. It ends after an error.
func Pages(ctx context.Context, store Store, listing Listing) iter.Seq2[[]Record, error] {
	list := func(view View) ([]Record, error) { return view.List(listing) }
	return func(yield func([]Record, error) bool) {
		for {
			page, err := Read(ctx, store, list)
			if err != nil {
				yield(nil, err)
				return
			}
			if len(page) == 0 || !yield(page, nil) || len(page) < listing.Limit {
				return
			}
			listing.After = page[len(page)-1].ID
		}
	}
}
