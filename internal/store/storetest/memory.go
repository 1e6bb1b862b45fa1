package storetest

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/store"
)

// Memory is a [Model] that serves as a store, for tests of indexing that make very many commits.
// It answers only the calls that a sync without methods makes.
type Memory struct {
	store.Store
	mu    sync.Mutex
	model *Model
}

// NewMemory returns an empty store.
func NewMemory() *Memory { return &Memory{model: NewModel()} }

// Apply implements [store.Store].
func (s *Memory) Apply(_ context.Context, batch *store.Batch) (applied store.Applied, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.model, applied = s.model.After(batch, store.Applied{})
	return applied, nil
}

// View implements [store.Store].
func (s *Memory) View(_ context.Context, read func(store.View) error) error {
	s.mu.Lock()
	view := memoryView{m: s.model}
	s.mu.Unlock()
	return read(view)
}

type memoryView struct {
	store.View
	m *Model
}

func (v memoryView) Totals() (store.Totals, error) { return v.m.totals(), nil }

func (v memoryView) Skips(int) ([]store.Skip, error) { return v.m.reportedSkips(), nil }

func (v memoryView) Descriptors(store.ID, []store.Column) ([][]byte, error) { return nil, nil }

func (v memoryView) Folders() (folders []store.Folder, _ error) {
	for _, id := range slices.Sorted(maps.Keys(v.m.folders)) {
		folders = append(folders, v.m.folders[id])
	}
	return folders, nil
}

func (v memoryView) Records(ids []store.ID) (records []store.Record, _ error) {
	for _, id := range ids {
		if e, exists := v.m.pictures[id]; exists {
			records = append(records, e.Record)
		}
	}
	return records, nil
}

func (v memoryView) List(listing store.Listing) ([]store.Record, error) {
	return limited(v.m.records(func(e entry) bool {
		return e.ID > listing.After && e.Missing == listing.Missing && e.passes(listing.Filter)
	}), listing.Limit), nil
}

// Counts takes no terms.
func (v memoryView) Counts(selection store.Selection, tallies ...store.Tally) (int, error) {
	records, _ := v.List(store.Listing{Filter: selection.Filter})
	hits := lists.Map(records, func(record store.Record) store.Hit { return store.Hit{ID: record.ID} })
	for _, tally := range tallies {
		for _, posting := range v.m.postings(hits, tally.Keys) {
			tally.Visit(posting)
		}
	}
	return len(hits), nil
}

func (v memoryView) WithHash(hash store.Hash, limit int) ([]store.Record, error) {
	return limited(v.m.withHash(hash), limit), nil
}

func (v memoryView) Dirs(folder store.FolderID) ([]string, error) {
	return slices.Sorted(maps.Keys(v.m.filesByDir(folder))), nil
}

func (v memoryView) Files(folder store.FolderID, dir string) ([]store.File, error) {
	return v.m.filesByDir(folder)[dir], nil
}

func (v memoryView) Notes(kind string, keys []string) (map[string][]byte, error) {
	values := map[string][]byte{}
	for _, key := range keys {
		if note, exists := v.m.notes[noteKey{kind, key}]; exists {
			values[key] = note.Value
		}
	}
	return values, nil
}
