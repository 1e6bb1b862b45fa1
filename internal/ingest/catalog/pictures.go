package catalog

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/ingest/fetch"
	"github.com/huedex/huedex/tag"
)

// productKey is what a row's product is kept under. Without a key, that is its first file.
func (r row) productKey() string {
	files := slices.Concat(r.gallery, r.files)
	if r.key != "" || len(files) == 0 {
		return r.key
	}
	return fetch.WithoutCredentials(files[0])
}

// count notes a row of an import.
func (t *Table) count(r row) {
	if t.rowsOfKey == nil {
		return
	}
	key := strings.Clone(r.productKey())
	t.rowsOfKey[key]++
	t.grouped = t.grouped || t.rowsOfKey[key] > 1 || len(r.files) > 1
}

// Pictures yields the pictures to import. The first picture of a product has the product's key,
// and the others KEY#2, KEY#3 and so on. A product with no picture gives one entry with no file.
func (t *Table) Pictures() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		// A product's rows wait here until its last one comes.
		waiting := map[string][]row{}
		for r := range t.rows {
			key := r.productKey()
			rows := append(waiting[key], r)
			waiting[key] = rows
			if len(rows) < int(t.rowsOfKey[key]) {
				continue
			}
			delete(waiting, key)
			for _, entry := range t.picturesOf(key, rows) {
				if !yield(entry) {
					return
				}
			}
		}
	}
}

// picturesOf gives each picture of a product its tags. One that shows some of the rows has their
// values, and the main row's where they have none. Any other has the values of all rows.
func (t *Table) picturesOf(key string, rows []row) []Entry {
	main := rows[max(0, slices.IndexFunc(rows, func(r row) bool { return !r.variant }))]
	var entries []Entry
	shown := map[string][]row{}
	list := func(r row, files []string) {
		for _, file := range files {
			if _, listed := shown[file]; !listed {
				shown[file] = nil
				entries = append(entries, Entry{Line: r.line, File: file, Link: r.link})
			}
		}
	}
	for _, r := range rows {
		list(r, r.gallery)
	}
	for _, r := range rows {
		list(r, r.files)
		for _, file := range r.files {
			shown[file] = append(shown[file], r)
		}
	}
	if len(entries) == 0 {
		return []Entry{{Line: main.line, Key: key}}
	}
	var whole tag.Set
	number := 1
	for i := range entries {
		entries[i].Key = key
		if i > 0 {
			entries[i].Key = t.nextKey(key, &number)
		}
		if some := shown[entries[i].File]; some != nil {
			entries[i].Tags = t.tagsOf(key, some, main)
			continue
		}
		if whole == nil {
			whole = t.tagsOf(key, rows, main)
		}
		entries[i].Tags = maps.Clone(whole)
	}
	return entries
}

// nextKey skips the numbers that would give the key of another product.
func (t *Table) nextKey(product string, number *int) string {
	for {
		*number++
		if key := fmt.Sprintf("%s#%d", product, *number); t.rowsOfKey[key] == 0 {
			return key
		}
	}
}

func (t *Table) tagsOf(key string, rows []row, main row) tag.Set {
	tags := t.newTags()
	for _, r := range rows {
		t.addTags(tags, r, nil)
	}
	if t.rowsOfKey[key] > 1 {
		inherited := tag.Set{}
		t.addTags(inherited, main, func(c cell) bool { return !c.own && tags[c.name] == nil })
		maps.Copy(tags, inherited)
	}
	if t.grouped && t.keyHeading != "" {
		tags[t.keyHeading] = []tag.Value{{Text: key}}
	}
	return tags
}
