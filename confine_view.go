package huedex

import (
	"slices"

	"github.com/huedex/huedex/internal/crawl"
	"github.com/huedex/huedex/internal/index"
)

// confinedView hides all that is outside a scope. The calls that it inherits take an id that it gave out.
type confinedView struct {
	index.View
	paths []string
	// folders are all of the index's, and parts has an Under for each piece of the scope.
	folders []index.Folder
	parts   index.Or
}

func (v *confinedView) has(folder index.FolderID, key string) bool {
	return slices.ContainsFunc(v.parts, func(part index.Filter) bool {
		under := part.(index.Under)
		return under.Folder == folder && crawl.Within(crawl.Parent(key), under.Dir)
	})
}

func (v *confinedView) hides(record index.Record) bool { return !v.has(record.Folder, record.Key) }

func (v *confinedView) hasEveryFolder() bool {
	return !slices.ContainsFunc(v.folders, func(folder index.Folder) bool { return !v.has(folder.ID, "") })
}

func (v *confinedView) within(filter index.Filter) index.Filter {
	if filter == nil {
		return v.parts
	}
	return index.And{v.parts, filter}
}

func (v *confinedView) Folders() ([]index.Folder, error) {
	return slices.DeleteFunc(slices.Clone(v.folders), func(folder index.Folder) bool {
		return !slices.ContainsFunc(v.parts, func(part index.Filter) bool { return part.(index.Under).Folder == folder.ID })
	}), nil
}

func (v *confinedView) Search(plan index.Plan) (index.Result, error) {
	plan.Filter = v.within(plan.Filter)
	return v.View.Search(plan)
}

func (v *confinedView) Rows(selection index.Selection, columns []index.Column, visit func(index.ID, [][]byte) error) error {
	selection.Filter = v.within(selection.Filter)
	return v.View.Rows(selection, columns, visit)
}

func (v *confinedView) Counts(selection index.Selection, keys []string) (index.Counts, error) {
	selection.Filter = v.within(selection.Filter)
	return v.View.Counts(selection, keys)
}

func (v *confinedView) List(listing index.Listing) ([]index.Record, error) {
	listing.Filter = v.within(listing.Filter)
	return v.View.List(listing)
}

func (v *confinedView) Records(ids []index.ID) ([]index.Record, error) {
	records, err := v.View.Records(ids)
	return slices.DeleteFunc(records, v.hides), err
}

func (v *confinedView) Find(folder index.FolderID, key string) (index.Record, bool, error) {
	if !v.has(folder, key) {
		return index.Record{}, false, nil
	}
	return v.View.Find(folder, key)
}

func firstOf[T any](list []T, limit int) []T {
	if limit > 0 && len(list) > limit {
		return list[:limit]
	}
	return list
}

func (v *confinedView) WithHash(hash index.Hash, limit int) ([]index.Record, error) {
	records, err := v.View.WithHash(hash, 0)
	return firstOf(slices.DeleteFunc(records, v.hides), limit), err
}

func (v *confinedView) Dirs(index.FolderID) ([]string, error)              { return nil, errConfined }
func (v *confinedView) Files(index.FolderID, string) ([]index.File, error) { return nil, errConfined }

func (v *confinedView) Skips(limit int) ([]index.Skip, error) {
	if v.hasEveryFolder() {
		return v.View.Skips(limit)
	}
	skips, err := v.View.Skips(0)
	return firstOf(slices.DeleteFunc(skips, func(skip index.Skip) bool { return !v.has(skip.Folder, skip.Key) }), limit), err
}

func (v *confinedView) TagNames() ([]string, error) {
	names, err := v.View.TagNames()
	if err != nil {
		return nil, err
	}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		var tagged []index.Record
		if err == nil {
			tagged, err = v.List(index.Listing{Filter: index.HasTag{Key: name}, Limit: 1})
		}
		return len(tagged) == 0
	})
	return names, err
}

// Totals leaves the sizes those of the whole index.
func (v *confinedView) Totals() (index.Totals, error) {
	totals, err := v.View.Totals()
	count := func(filter index.Filter) int {
		var counts index.Counts
		if err == nil {
			counts, err = v.Counts(index.Selection{Filter: filter}, nil)
		}
		return counts.Pictures
	}
	pictures, described := map[index.FolderID]int{}, map[index.Column]int{}
	for folder := range totals.Pictures {
		pictures[folder] = count(index.Under{Folder: folder})
	}
	for column := range totals.Described {
		described[column] = count(index.Not{Filter: index.Lacks{Column: column}})
	}
	if totals.Pictures, totals.Described = pictures, described; err != nil || v.hasEveryFolder() {
		return totals, err
	}
	missing, err := v.List(index.Listing{Missing: true})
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
