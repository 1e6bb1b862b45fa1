package store

import (
	"context"
	"iter"
)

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
	return func(yield func([]Record, error) bool) {
		for {
			page, err := Read(ctx, store, func(view View) ([]Record, error) { return view.List(listing) })
			if err == nil && len(page) == 0 || !yield(page, err) || err != nil || len(page) < listing.Limit {
				return
			}
			listing.After = page[len(page)-1].ID
		}
	}
}

// RecordIDs returns the ids of records.
func RecordIDs(records []Record) []ID {
	ids := make([]ID, len(records))
	for i, record := range records {
		ids[i] = record.ID
	}
	return ids
}

// RecordsByID returns those of the pictures that exist.
func RecordsByID(view View, ids []ID) (map[ID]Record, error) {
	records, err := view.Records(ids)
	byID := make(map[ID]Record, len(records))
	for _, record := range records {
		byID[record.ID] = record
	}
	return byID, err
}
