package storetest

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/huedex/huedex/internal/store"
)

// Verify returns the first way in which a store's answers differ from the model's.
// It compares everything that is stored, and asks questions drawn from r.
func (m *Model) Verify(ctx context.Context, db store.Store, r *Random) error {
	return db.View(ctx, func(view store.View) error {
		v := &verifier{Model: m, view: view, random: r}
		v.summary()
		v.contents()
		v.compareNotes()
		for range 6 {
			v.lookups()
			v.selection()
		}
		return v.err
	})
}

type verifier struct {
	*Model
	view   store.View
	random *Random
	err    error
}

// same compares as text, to which nil and empty are alike and maps are sorted.
func (v *verifier) same(got, want any, err error, call string, args ...any) {
	if v.err != nil || err == nil && reflect.DeepEqual(got, want) {
		return
	}
	if err != nil {
		v.err = fmt.Errorf("%s%v: %w", call, args, err)
	} else if got, want := fmt.Sprint(got), fmt.Sprint(want); got != want {
		from := 0
		for from < min(len(got), len(want)) && got[from] == want[from] {
			from++
		}
		from = max(0, from-200)
		v.err = fmt.Errorf("%s%#v, from byte %d:\n got %.500q\nwant %.500q", call, args, from, got[from:], want[from:])
	}
}

func withoutZeros[K comparable](counts map[K]int) map[K]int {
	maps.DeleteFunc(counts, func(_ K, count int) bool { return count == 0 })
	return counts
}

func (v *verifier) summary() {
	folders, err := v.view.Folders()
	byID := func(a, b store.Folder) int { return cmp.Compare(a.ID, b.ID) }
	slices.SortFunc(folders, byID)
	v.same(folders, slices.SortedFunc(maps.Values(v.folders), byID), err, "Folders")
	columns, err := v.view.Columns()
	v.same(columns, v.columns, err, "Columns")
	names, err := v.view.TagNames()
	v.same(names, v.tagNames(), err, "TagNames")

	totals, err := v.view.Totals()
	v.same(store.Totals{
		Pictures: withoutZeros(totals.Pictures), Missing: totals.Missing,
		Described: withoutZeros(totals.Described), Skipped: withoutZeros(totals.Skipped),
	}, v.totals(), err, "Totals")
	v.same(totals.LastID >= v.lastID, true, nil, "Totals.LastID covers", v.lastID)
	for column, count := range totals.Described {
		v.same(totals.ColumnBytes[column] >= int64(count*column.Width), true, nil, "Totals.ColumnBytes covers", column)
	}
	limit := v.random.IntN(3)
	skips, err := v.view.Skips(limit)
	v.same(skips, limited(v.reportedSkips(), limit), err, "Skips", limit)
}

func (v *verifier) contents() {
	for _, missing := range []bool{false, true} {
		records, err := v.view.List(store.Listing{Missing: missing})
		v.same(records, v.records(func(e entry) bool { return e.Missing == missing }), err, "List", missing)
	}
	for id, e := range v.pictures {
		cells, err := v.view.Descriptors(id, v.columns)
		if want := e.cells(v.columns); err != nil || !slices.EqualFunc(cells, want, bytes.Equal) {
			v.same(cells, want, err, "Descriptors", id)
		}
		if e.reducedCopy != nil {
			reduced, err := v.view.ReducedCopy(id)
			v.same(reduced, e.reducedCopy, err, "ReducedCopy", id)
		}
	}
	folder := v.random.folder(v.Model)
	want := v.filesByDir(folder)
	dirs, err := v.view.Dirs(folder)
	v.same(slices.Sorted(slices.Values(dirs)), slices.Sorted(maps.Keys(want)), err, "Dirs", folder)
	for _, dir := range append(dirs, v.random.dir()) {
		files, err := v.view.Files(folder, dir)
		v.same(sortFiles(files), sortFiles(want[dir]), err, "Files", folder, dir)
	}
}

func (v *verifier) compareNotes() {
	kind := v.random.note().Kind
	for _, listed := range []string{"", kind} {
		notes, err := v.view.ListNotes(listed)
		v.same(notes, v.listNotes(listed), err, "ListNotes", listed)
	}
	keys := several(v.random, 5, v.random.dir)
	want := map[string][]byte{}
	for _, note := range v.listNotes(kind) {
		if slices.Contains(keys, note.Key) {
			want[note.Key] = note.Value
		}
	}
	values, err := v.view.Notes(kind, keys)
	v.same(values, want, err, "Notes", kind, keys)
}

func sortFiles(files []store.File) []store.File {
	slices.SortFunc(files, func(a, b store.File) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	return files
}

func (v *verifier) lookups() {
	r := v.random
	all := v.ids()
	ids := several(r, 4, func() store.ID { return r.id(all) })
	var want []store.Record
	for _, id := range ids {
		if e, exists := v.pictures[id]; exists {
			want = append(want, e.Record)
		}
		reduced, err := v.view.ReducedCopy(id)
		v.same(reduced, v.pictures[id].reducedCopy, err, "ReducedCopy", id)
	}
	records, err := v.view.Records(ids)
	v.same(records, want, err, "Records", ids)

	folder, key := r.folder(v.Model), r.key()
	if len(want) > 0 {
		folder, key = want[0].Folder, want[0].Key
	}
	record, found, err := v.view.Find(folder, key)
	records = nil
	if found {
		records = append(records, record)
	}
	v.same(records, v.find(folder, key), err, "Find", folder, key)

	hash := r.hash()
	limit := r.IntN(5)
	records, err = v.view.WithHash(hash, limit)
	v.same(records, limited(v.withHash(hash), limit), err, "WithHash", hash, limit)

	listing := store.Listing{Filter: r.filter(v.Model, all, 2), After: pick(r, 0, r.id(all)), Limit: 1 + r.IntN(9)}
	listing.Missing = r.oneIn(4)
	records, err = v.view.List(listing)
	v.same(records, limited(v.records(func(e entry) bool {
		return e.ID > listing.After && e.Missing == listing.Missing && e.passes(listing.Filter)
	}), listing.Limit), err, "List", listing)
}

func (v *verifier) selection() {
	r := v.random
	plan := store.Plan{Selection: r.selection(v.Model, v.ids()), Top: 1 + r.IntN(20), Threads: r.IntN(3)}
	plan.Workers = plan.Threads
	all := v.selected(plan.Selection)
	page := all
	if len(all.Hits) > 0 && r.oneIn(2) {
		last := r.IntN(len(all.Hits))
		plan.After, page.Hits = &all.Hits[last], all.Hits[last+1:]
	}
	page.Hits = limited(page.Hits, plan.Top)
	result, err := v.view.Search(plan)
	v.same(result, page, err, "Search", plan)

	v.compareCounts(plan.Selection, slices.Compact(several(r, 2, r.anyKey)), all.Hits)
	v.compareHashes(plan.Selection, all.Hits)

	columns := several(r, 2, r.column)
	got, want := map[store.ID][][]byte{}, map[store.ID][][]byte{}
	for _, hit := range all.Hits {
		cells := v.pictures[hit.ID].cells(columns)
		if !slices.ContainsFunc(cells, func(cell []byte) bool { return cell == nil }) {
			want[hit.ID] = cells
		}
	}
	err = v.view.Rows(plan.Selection, columns, func(id store.ID, cells [][]byte) error {
		if _, twice := got[id]; twice {
			return fmt.Errorf("picture %v was visited twice", id)
		}
		got[id] = nil
		for _, cell := range cells {
			got[id] = append(got[id], bytes.Clone(cell))
		}
		return nil
	})
	v.same(got, want, err, "Rows", plan.Selection, columns)
}

func (v *verifier) compareCounts(selection store.Selection, keys []string, hits []store.Hit) {
	var got []store.Posting
	var counts, wantCounts []int
	listed := store.Tally{Keys: keys, WithIDs: true, Visit: func(p store.Posting) {
		p.IDs = slices.Sorted(slices.Values(p.IDs))
		got = append(got, p)
	}}
	counted := store.Tally{Keys: keys, Visit: func(p store.Posting) { counts = append(counts, p.Pictures) }}
	pictures, err := v.view.Counts(selection, listed, counted)
	want := v.postings(hits, keys)
	for _, p := range want {
		wantCounts = append(wantCounts, p.Pictures)
	}
	v.same([]any{pictures, got, counts}, []any{len(hits), want, wantCounts}, err, "Counts", selection, keys)
}

func (v *verifier) compareHashes(selection store.Selection, hits []store.Hit) {
	got, want := map[store.ID][]store.Hash{}, map[store.ID][]store.Hash{}
	for _, hit := range hits {
		want[hit.ID] = []store.Hash{v.pictures[hit.ID].Hash}
	}
	err := v.view.Hashes(selection, func(id store.ID, hash store.Hash) { got[id] = append(got[id], hash) })
	v.same(got, want, err, "Hashes", selection)
}
