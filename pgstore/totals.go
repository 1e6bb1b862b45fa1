package pgstore

import (
	"net/url"
	"slices"

	"github.com/huedex/huedex/internal/store"
)

func (v *view) Totals() (store.Totals, error) {
	l, err := v.layout()
	if err != nil {
		return store.Totals{}, err
	}
	totals := store.Totals{Pictures: map[store.FolderID]int{}, Described: map[store.Column]int{}}
	var folder store.FolderID
	var missing bool
	var lacks int64
	var count int
	pictures := l.onEachNode("SELECT folder, missing, lacks, count(*) FROM node.entries GROUP BY 1, 2, 3")
	v.each(pictures, nil, []any{&folder, &missing, &lacks, &count}, func() error {
		if missing {
			totals.Missing += count
			return nil
		}
		totals.Pictures[folder] += count
		for _, c := range l.columns {
			if lacks&c.bit() == 0 {
				totals.Described[c.Column] += count
			}
		}
		return nil
	})
	if err := v.send(); err != nil {
		return totals, err
	}
	err = v.CompleteTotals(&totals)
	return totals, err
}

func (v *view) CompleteTotals(totals *store.Totals) error {
	l, err := v.layout()
	if err != nil {
		return err
	}
	*totals = store.Totals{
		Pictures: totals.Pictures, Missing: totals.Missing, Described: totals.Described,
		ColumnBytes: map[store.Column]int64{}, Skipped: map[string]int{},
		LastID: l.lastID, Identity: l.identity,
	}
	for _, c := range l.columns {
		totals.ColumnBytes[c.Column] = int64(totals.Described[c.Column] * c.storedWidth())
	}
	if l.version == 1 {
		// Schema 1 has no feed. The writer of each new picture touches the state's row.
		v.one("SELECT xmin::text::bigint FROM huedex.state", nil, &totals.Revision)
	} else {
		v.one(selectRevision, nil, &totals.Revision)
	}
	var kind name
	var count int
	const skips = "SELECT kind, count(*) FROM huedex.skips WHERE kind <> '' GROUP BY kind"
	v.each(skips, nil, []any{&kind, &count}, func() error {
		totals.Skipped[string(kind)] = count
		return nil
	})
	var relation string
	var isTable bool
	var size int64
	sizes := l.onEachNode("SELECT name, is_table, bytes FROM node.sizes WHERE bytes IS NOT NULL")
	v.each(sizes, nil, []any{&relation, &isTable, &size}, func() error {
		if isTable {
			totals.Bytes += size
		}
		for _, c := range l.columns {
			if c.indexName() == relation {
				totals.ColumnBytes[c.Column] += size
			}
		}
		return nil
	})
	return v.send()
}

func (c column) storedWidth() int {
	if c.vectorSlot == noVector {
		return c.Width
	}
	return c.Width + 2*vectorSlots[c.vectorSlot]
}

func (v *view) Counts(selection store.Selection, keys []string) (store.Counts, error) {
	counts := store.Counts{Values: map[string]map[store.Value]int{}}
	for _, key := range keys {
		counts.Values[key] = map[store.Value]int{}
	}
	err := v.asFilters(selection, func(filter store.Filter) error {
		if ids, scored := filter.(store.IDs); scored && len(selection.Terms) > 0 && len(keys) == 0 {
			counts.Pictures += len(ids)
			return nil
		}
		return v.tally(filter, &counts)
	})
	return counts, err
}

// asFilters scores a selection, if it has terms, and passes it to use as one filter or several.
func (v *view) asFilters(selection store.Selection, use func(store.Filter) error) error {
	if len(selection.Terms) == 0 && selection.MinScore <= 1 {
		return use(selection.Filter)
	}
	var ids store.IDs
	err := v.Rows(selection, nil, func(id store.ID, _ [][]byte) error {
		ids = append(ids, id)
		return nil
	})
	for some := range slices.Chunk(ids, 1<<16) {
		if err == nil {
			err = use(some)
		}
	}
	return err
}

func (v *view) Values(selection store.Selection, keys []string, visit store.ValueVisitor) error {
	l, err := v.layout()
	if err != nil {
		return err
	}
	var id store.ID
	var hash [16]byte
	lists := make([][]tagValue, len(keys))
	values := make([][]store.Value, len(keys))
	return v.asFilters(selection, func(filter store.Filter) error {
		var args arguments
		query := "SELECT id, hash"
		fields := []any{(*int64)(&id), &hash}
		for i, key := range keys {
			query += ", tags -> " + args.add(escape(key), "text")
			fields = append(fields, &lists[i])
		}
		query += " FROM node.entries WHERE NOT missing AND " + l.condition(filter, &args)
		v.each(l.onEachNode(query), args, fields, func() (err error) {
			for i := range lists {
				if values[i], err = decodeValues(lists[i]); err != nil {
					return err
				}
				lists[i] = nil
			}
			visit(id, hash, values)
			return nil
		})
		return v.send()
	})
}

// tally adds the pictures that pass a filter to counts, for the keys that it has.
func (v *view) tally(filter store.Filter, counts *store.Counts) error {
	l, err := v.layout()
	if err != nil {
		return err
	}
	var args arguments
	var pictures, count int
	passing := " FROM node.entries WHERE NOT missing AND " + l.condition(filter, &args)
	v.count("SELECT count(*)"+passing, args, &pictures)
	for key, byValue := range counts.Values {
		args := args.clone()
		var list []tagValue
		query := "SELECT tags -> " + args.add(escape(key), "text") + ", count(*)" + passing +
			" AND " + tagsContain(key, "", &args) + " GROUP BY 1"
		v.each(l.onEachNode(query), args, []any{&list, &count}, func() error {
			values, err := decodeValues(list)
			for i, value := range values {
				if slices.Index(values, value) == i {
					byValue[value] += count
				}
			}
			list = nil
			return err
		})
	}
	err = v.send()
	counts.Pictures += pictures
	return err
}

func (v *view) TagNames() (names []string, err error) {
	l, err := v.layout()
	if err != nil {
		return nil, err
	}
	var escaped string
	v.each(l.onEachNode("SELECT name FROM node.tag_names"), nil, []any{&escaped}, func() error {
		name, err := url.PathUnescape(escaped)
		names = append(names, name)
		return err
	})
	err = v.send()
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), store.IsProperty), err
}
