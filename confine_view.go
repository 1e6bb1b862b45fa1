package huedex

import (
	"slices"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
)

// confinedView hides all that is outside a scope. The calls that it inherits take an id that it gave out.
type confinedView struct {
	store.View
	paths []string
	// folders are all of the index's, and parts has an Under for each piece of the scope.
	folders []store.Folder
	parts   store.Or
}

func (v *confinedView) has(folder store.FolderID, key string) bool {
	return slices.ContainsFunc(v.parts, func(part store.Filter) bool {
		under := part.(store.Under)
		return under.Folder == folder && crawl.Within(crawl.Parent(key), under.Dir)
	})
}

func (v *confinedView) hides(record store.Record) bool { return !v.has(record.Folder, record.Key) }

func (v *confinedView) hasEveryFolder() bool {
	return !slices.ContainsFunc(v.folders, func(folder store.Folder) bool { return !v.has(folder.ID, "") })
}

func (v *confinedView) within(filter store.Filter) store.Filter {
	if filter == nil {
		return v.parts
	}
	return store.And{v.parts, filter}
}

func (v *confinedView) Folders() ([]store.Folder, error) {
	return slices.DeleteFunc(slices.Clone(v.folders), func(folder store.Folder) bool {
		return !slices.ContainsFunc(v.parts, func(part store.Filter) bool { return part.(store.Under).Folder == folder.ID })
	}), nil
}

func (v *confinedView) Search(plan store.Plan) (store.Result, error) {
	plan.Filter = v.within(plan.Filter)
	return v.View.Search(plan)
}

func (v *confinedView) Rows(selection store.Selection, columns []store.Column, visit func(store.ID, [][]byte) error) error {
	selection.Filter = v.within(selection.Filter)
	return v.View.Rows(selection, columns, visit)
}

func (v *confinedView) Counts(selection store.Selection, keys []string) (store.Counts, error) {
	selection.Filter = v.within(selection.Filter)
	return v.View.Counts(selection, keys)
}

func (v *confinedView) List(listing store.Listing) ([]store.Record, error) {
	listing.Filter = v.within(listing.Filter)
	return v.View.List(listing)
}

func (v *confinedView) Records(ids []store.ID) ([]store.Record, error) {
	records, err := v.View.Records(ids)
	return slices.DeleteFunc(records, v.hides), err
}

func (v *confinedView) Find(folder store.FolderID, key string) (store.Record, bool, error) {
	if !v.has(folder, key) {
		return store.Record{}, false, nil
	}
	return v.View.Find(folder, key)
}

func firstOf[T any](list []T, limit int) []T {
	if limit > 0 && len(list) > limit {
		return list[:limit]
	}
	return list
}

func (v *confinedView) WithHash(hash store.Hash, limit int) ([]store.Record, error) {
	records, err := v.View.WithHash(hash, 0)
	return firstOf(slices.DeleteFunc(records, v.hides), limit), err
}

func (v *confinedView) Dirs(store.FolderID) ([]string, error)              { return nil, errConfined }
func (v *confinedView) Files(store.FolderID, string) ([]store.File, error) { return nil, errConfined }

func (v *confinedView) Skips(limit int) ([]store.Skip, error) {
	if v.hasEveryFolder() {
		return v.View.Skips(limit)
	}
	skips, err := v.View.Skips(0)
	return firstOf(slices.DeleteFunc(skips, func(skip store.Skip) bool { return !v.has(skip.Folder, skip.Key) }), limit), err
}

func (v *confinedView) TagNames() ([]string, error) {
	names, err := v.View.TagNames()
	if err != nil {
		return nil, err
	}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		var tagged []store.Record
		if err == nil {
			tagged, err = v.List(store.Listing{Filter: store.HasTag{Key: name}, Limit: 1})
		}
		return len(tagged) == 0
	})
	return names, err
}

// Totals leaves the sizes those of the whole index.
func (v *confinedView) Totals() (store.Totals, error) {
	totals, err := v.View.Totals()
	count := func(filter store.Filter) int {
		var counts store.Counts
		if err == nil {
			counts, err = v.Counts(store.Selection{Filter: filter}, nil)
		}
		return counts.Pictures
	}
	pictures, described := map[store.FolderID]int{}, map[store.Column]int{}
	for folder := range totals.Pictures {
		pictures[folder] = count(store.Under{Folder: folder})
	}
	for column := range totals.Described {
		described[column] = count(store.Not{Filter: store.Lacks{Column: column}})
	}
	if totals.Pictures, totals.Described = pictures, described; err != nil || v.hasEveryFolder() {
		return totals, err
	}
	missing, err := v.List(store.Listing{Missing: true})
	if err != nil {
		return totals, err
	}
	skips, err := v.Skips(0)
	totals.Missing, totals.Skipped = len(missing), map[string]int{}
	for _, skip := range skips {
		totals.Skipped[skip.Kind]++
	}
	return totals, err
}
