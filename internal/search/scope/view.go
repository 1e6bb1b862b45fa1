package scope

import (
	"slices"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
)

// View reads the part of a snapshot that lies in a scope. Its calls are those of [store.View].
type View struct {
	// Roots has only the folders that the scope reaches into.
	Roots crawl.Roots

	whole store.View
	scope *Scope
	// parts make up the scope.
	parts []store.Under
	// allFolders is set when no file of any folder is hidden.
	allFolders bool
}

// NewView confines a snapshot, whose folders are given, to a scope.
func NewView(whole store.View, roots crawl.Roots, scope *Scope) *View {
	v := &View{Roots: roots, whole: whole, scope: scope, allFolders: true}
	if scope == nil {
		return v
	}
	local := crawl.Roots{Folders: roots.Local()}
	for _, path := range scope.Paths {
		for _, part := range local.Under(path) {
			v.parts = append(v.parts, part.(store.Under))
		}
	}
	if scope.Uploads {
		v.parts = append(v.parts, store.Under{Folder: store.Uploads})
	}
	v.Roots.Folders = nil
	for _, folder := range roots.Folders {
		v.allFolders = v.allFolders && v.has(folder.ID, "")
		if slices.ContainsFunc(v.parts, func(part store.Under) bool { return part.Folder == folder.ID }) {
			v.Roots.Folders = append(v.Roots.Folders, folder)
		}
	}
	return v
}

func (v *View) has(folder store.FolderID, key string) bool {
	return v.scope == nil || slices.ContainsFunc(v.parts, func(part store.Under) bool {
		return part.Folder == folder && crawl.Within(crawl.Parent(key), part.Dir)
	})
}

// confine narrows a filter to the scope.
func (v *View) confine(filter store.Filter) store.Filter {
	if v.scope == nil {
		return filter
	}
	parts := store.Or{}
	for _, part := range v.parts {
		parts = append(parts, part)
	}
	if filter == nil {
		return parts
	}
	return store.And{parts, filter}
}

// Reaches reports whether a resolved path lies both in an indexed folder and in the scope.
func (v *View) Reaches(path string) bool {
	if _, _, indexed := v.Roots.Locate(path); !indexed {
		return false
	}
	return v.scope.holds(path)
}

// Columns lists what the index stores.
func (v *View) Columns() ([]store.Column, error) { return v.whole.Columns() }

// LastID is the highest id that the whole index has given.
func (v *View) LastID() (store.ID, error) {
	totals, err := v.whole.Totals()
	return totals.LastID, err
}

// Release drops from this process's memory what the store has read, where it maps files.
func (v *View) Release() {
	if mapped, isMapped := v.whole.(interface{ Release() }); isMapped {
		mapped.Release()
	}
}

// Search returns the best hits.
func (v *View) Search(plan store.Plan) (store.Result, error) {
	plan.Filter = v.confine(plan.Filter)
	return v.whole.Search(plan)
}

// Rows visits the descriptors of the selected pictures.
func (v *View) Rows(selection store.Selection, columns []store.Column, visit func(store.ID, [][]byte) error) error {
	selection.Filter = v.confine(selection.Filter)
	return v.whole.Rows(selection, columns, visit)
}

// Counts counts the selected pictures, and answers each tally.
func (v *View) Counts(selection store.Selection, tallies ...store.Tally) (int, error) {
	selection.Filter = v.confine(selection.Filter)
	return v.whole.Counts(selection, tallies...)
}

// Hashes visits the hashes of the selected pictures.
func (v *View) Hashes(selection store.Selection, visit func(store.ID, store.Hash)) error {
	selection.Filter = v.confine(selection.Filter)
	return v.whole.Hashes(selection, visit)
}

// WithHash returns the pictures that have some content.
func (v *View) WithHash(hash store.Hash) ([]store.ID, error) {
	records, err := v.whole.WithHash(hash, 0)
	return store.RecordIDs(slices.DeleteFunc(records, v.hides)), err
}

func (v *View) hides(record store.Record) bool { return !v.has(record.Folder, record.Key) }

// List returns pictures in order of id.
func (v *View) List(listing store.Listing) ([]store.Record, error) {
	listing.Filter = v.confine(listing.Filter)
	return v.whole.List(listing)
}

// Records returns those of the pictures that exist, in the order asked.
func (v *View) Records(ids []store.ID) ([]store.Record, error) {
	records, err := v.whole.Records(ids)
	return slices.DeleteFunc(records, v.hides), err
}

// Find returns the picture under a key.
func (v *View) Find(folder store.FolderID, key string) (store.Record, bool, error) {
	if !v.has(folder, key) {
		return store.Record{}, false, nil
	}
	return v.whole.Find(folder, key)
}

// Descriptor returns a picture's descriptor in a column, or nil if it has none.
// It takes a record, because only a view gives those out.
func (v *View) Descriptor(record store.Record, column store.Column) ([]byte, error) {
	descriptors, err := v.whole.Descriptors(record.ID, []store.Column{column})
	if len(descriptors) == 0 {
		return nil, err
	}
	return descriptors[0], err
}

// ReducedCopy returns what was stored with an upload, or nil.
func (v *View) ReducedCopy(record store.Record) ([]byte, error) {
	return v.whole.ReducedCopy(record.ID)
}

// Notes returns the values of those keys that have a note. Notes belong to the whole index,
// so a caller must not put in one what a scope should hide.
func (v *View) Notes(kind string, keys []string) (map[string][]byte, error) {
	return v.whole.Notes(kind, keys)
}

// ListNotes lists the notes of a kind, by key.
func (v *View) ListNotes(kind string) ([]store.Note, error) { return v.whole.ListNotes(kind) }

// Skips lists up to limit of the files that gave no picture; 0 means all.
func (v *View) Skips(limit int) ([]store.Skip, error) {
	if v.allFolders {
		return v.whole.Skips(limit)
	}
	skips, err := v.whole.Skips(0)
	skips = slices.DeleteFunc(skips, func(skip store.Skip) bool { return !v.has(skip.Folder, skip.Key) })
	if limit > 0 && len(skips) > limit {
		skips = skips[:limit]
	}
	return skips, err
}

// TagNames lists the names of the tags that some picture has.
func (v *View) TagNames() ([]string, error) {
	all, err := v.whole.TagNames()
	if err != nil || v.scope == nil {
		return all, err
	}
	var names []string
	for _, name := range all {
		tagged, err := v.List(store.Listing{Filter: store.HasTag{Key: name}, Limit: 1})
		if err != nil {
			return nil, err
		}
		if len(tagged) > 0 {
			names = append(names, name)
		}
	}
	return names, nil
}

// Totals sums up the scope. The sizes in bytes are those of the whole index.
func (v *View) Totals() (store.Totals, error) {
	totals, err := v.whole.Totals()
	if err != nil || v.scope == nil {
		return totals, err
	}
	totals.Pictures, err = recount(v, totals.Pictures, func(folder store.FolderID) store.Filter {
		return store.Under{Folder: folder}
	})
	if err != nil {
		return totals, err
	}
	totals.Described, err = recount(v, totals.Described, func(column store.Column) store.Filter {
		return store.Not{Filter: store.Lacks{Column: column}}
	})
	if err != nil || v.allFolders {
		return totals, err
	}
	missing, err := v.List(store.Listing{Missing: true})
	if err != nil {
		return totals, err
	}
	totals.Missing = len(missing)
	skips, err := v.Skips(0)
	totals.Skipped = map[string]int{}
	for _, skip := range skips {
		totals.Skipped[skip.Kind]++
	}
	return totals, err
}

// recount counts, for each key of whole, the pictures in the scope that pass its filter.
func recount[K comparable](v *View, whole map[K]int, filterOf func(K) store.Filter) (map[K]int, error) {
	counts := map[K]int{}
	for key := range whole {
		found, err := v.Counts(store.Selection{Filter: filterOf(key)})
		if err != nil {
			return nil, err
		}
		counts[key] = found
	}
	return counts, nil
}
