package pgstore

import (
	"net/url"
	"slices"
	"strings"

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
		v.count("SELECT count(*) FROM node.newcomers", nil, &totals.AwaitingVectorIndex)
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

func (v *view) Counts(selection store.Selection, tallies ...store.Tally) (pictures int, err error) {
	l, err := v.layout()
	if err != nil {
		return 0, err
	}
	var filters []store.Filter
	err = v.asFilters(selection, func(filter store.Filter) error {
		filters = append(filters, filter)
		if ids, scored := filter.(store.IDs); scored && len(selection.Terms) > 0 {
			pictures += len(ids)
			return nil
		}
		var args arguments
		var passing int
		v.count("SELECT count(*) FROM node.entries WHERE NOT missing AND "+l.condition(filter, &args), args, &passing)
		err := v.send()
		pictures += passing
		return err
	})
	// The values of only one tag are in memory at a time.
	for i := 0; i < len(tallies) && err == nil; i++ {
		err = v.tally(l, filters, tallies[i])
	}
	return pictures, err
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

func (v *view) Hashes(selection store.Selection, visit func(store.ID, store.Hash)) error {
	l, err := v.layout()
	if err != nil {
		return err
	}
	var id store.ID
	var hash [16]byte
	return v.asFilters(selection, func(filter store.Filter) error {
		var args arguments
		query := "SELECT id, hash FROM node.entries WHERE NOT missing AND " + l.condition(filter, &args)
		v.each(l.onEachNode(query), args, []any{(*int64)(&id), &hash}, func() error {
			visit(id, hash)
			return nil
		})
		return v.send()
	})
}

// tally answers for the pictures that pass any of some filters, of which no two pass the same one.
func (v *view) tally(l *layout, filters []store.Filter, tally store.Tally) error {
	if len(tally.Keys) == 0 {
		return nil
	}
	idList := "NULL::bigint[]"
	if tally.WithIDs {
		idList = "array_agg(id)"
	}
	postings := store.Postings{}
	var list []tagValue
	var count int
	var ids []store.ID
	for _, filter := range filters {
		var args arguments
		var lists, hasKey []string
		for _, key := range tally.Keys {
			lists = append(lists, "coalesce(tags -> "+args.add(escape(key), "text")+", '[]')")
			hasKey = append(hasKey, tagsContain(key, "", &args))
		}
		query := "SELECT " + strings.Join(lists, " || ") + ", count(*), " + idList +
			" FROM node.entries WHERE NOT missing AND " + l.condition(filter, &args) +
			" AND (" + strings.Join(hasKey, " OR ") + ") GROUP BY 1"
		v.each(l.onEachNode(query), args, []any{&list, &count, &ids}, func() error {
			values, err := decodeValues(list)
			postings.Add(values, count, ids...)
			list = nil
			return err
		})
	}
	if err := v.send(); err != nil {
		return err
	}
	postings.Each(tally.Visit)
	return nil
}

// tagNames are those of an index at a revision.
type tagNames struct {
	revision int64
	names    []string
}

// TagNames remembers its answer until the next write, since it reads every picture and each filter by tags needs it.
func (v *view) TagNames() ([]string, error) {
	l, err := v.layout()
	if err != nil {
		return nil, err
	}
	if l.version == 1 {
		return v.readTagNames()
	}
	var revision int64
	v.one(selectRevision, nil, &revision)
	if err := v.send(); err != nil {
		return nil, err
	}
	known := v.lastTagNames.Load()
	if known == nil || known.revision != revision {
		names, err := v.readTagNames()
		if err != nil {
			return nil, err
		}
		known = &tagNames{revision, names}
		v.lastTagNames.Store(known)
	}
	return slices.Clone(known.names), nil
}

func (v *view) readTagNames() (names []string, err error) {
	var escaped string
	v.each(v.known.onEachNode("SELECT name FROM node.tag_names"), nil, []any{&escaped}, func() error {
		name, err := url.PathUnescape(escaped)
		names = append(names, name)
		return err
	})
	err = v.send()
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), store.IsProperty), err
}
