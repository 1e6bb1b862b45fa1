package storetest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/store"
)

// These are the model's answers to the calls of a view.

func (m *Model) ids() []store.ID { return slices.Sorted(maps.Keys(m.pictures)) }

func (m *Model) records(keep func(entry) bool) (records []store.Record) {
	for _, id := range m.ids() {
		if keep(m.pictures[id]) {
			records = append(records, m.pictures[id].Record)
		}
	}
	return records
}

func limited[T any](list []T, limit int) []T {
	if limit > 0 && limit < len(list) {
		return list[:limit]
	}
	return list
}

func (e entry) values(name string) []store.Value {
	return slices.Concat(e.Tags[name], e.Properties[name])
}

func (m *Model) listNotes(kind string) []store.Note {
	notes := slices.SortedFunc(maps.Values(m.notes), func(a, b store.Note) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Key, b.Key))
	})
	return slices.DeleteFunc(notes, func(note store.Note) bool { return kind != "" && note.Kind != kind })
}

func (e entry) passes(filter store.Filter) bool {
	switch f := filter.(type) {
	case store.And:
		return !slices.ContainsFunc(f, func(part store.Filter) bool { return !e.passes(part) })
	case store.Or:
		return slices.ContainsFunc(f, e.passes)
	case store.Not:
		return !e.passes(f.Filter)
	case store.HasTag:
		return len(e.values(f.Key)) > 0
	case store.TagText:
		return slices.ContainsFunc(e.values(f.Key), func(v store.Value) bool { return v.Text == f.Text })
	case store.TagRange:
		return slices.ContainsFunc(e.values(f.Key), func(v store.Value) bool {
			number, ok := v.Number()
			return ok && f.Min <= number && number <= f.Max
		})
	case store.AttributeRange:
		value := e.attribute(f.Attribute)
		return f.Min <= value && value <= f.Max && (f.Attribute != store.Taken || !e.Taken.IsZero())
	case store.Under:
		return e.Folder == f.Folder && (f.Dir == "" || strings.HasPrefix(e.Key, f.Dir+"/"))
	case store.HasWord:
		has := false
		e.EachWord(func(word string, inPath bool) {
			has = has || (f.InPaths || !inPath) && slices.Contains(strings.Fields(f.AnyOf), word)
		})
		return has
	case store.TagContains:
		return slices.ContainsFunc(e.values(f.Key), func(v store.Value) bool {
			return store.Contains(f.Text)([]byte(v.Text))
		})
	case store.NameContains:
		return store.Contains(f.Text)([]byte(store.Name(e.Folder, e.Key)))
	case store.IDs:
		return slices.Contains(f, e.ID)
	case store.Lacks:
		return e.descriptors[f.Column] == nil
	}
	return true
}

func (e entry) attribute(attribute store.Attribute) int64 {
	return [...]int64{
		store.Width: int64(e.Width), store.Height: int64(e.Height),
		store.Landscape: int64(cmp.Compare(e.Width, e.Height)),
		store.Bytes:     e.Bytes, store.Format: int64(slices.Index(store.Formats, e.Format)),
		store.Taken: e.Taken.Unix(),
	}[attribute]
}

// selected returns all the hits, best first.
func (m *Model) selected(selection store.Selection) (result store.Result) {
	for _, e := range m.pictures {
		if e.Missing || !e.passes(selection.Filter) {
			continue
		}
		if slices.ContainsFunc(selection.Terms, func(t store.Term) bool { return e.descriptors[t.Column] == nil }) {
			result.Uncovered++
			continue
		}
		hit := store.Hit{ID: e.ID, Score: 1}
		rejected := false
		for i, term := range selection.Terms {
			score := term.Scorer.Score(e.descriptors[term.Column])
			hit.Score *= score.Value
			rejected = rejected || score.Rejected
			if i == 0 {
				hit.Raw = score.Raw
			}
		}
		if !rejected && hit.Score >= selection.MinScore {
			result.Hits = append(result.Hits, hit)
		}
	}
	slices.SortFunc(result.Hits, func(a, b store.Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.ID, b.ID))
	})
	return result
}

func (e entry) cells(columns []store.Column) (cells [][]byte) {
	for _, column := range columns {
		cells = append(cells, e.descriptors[column])
	}
	return cells
}

// postings has the ids in order.
func (m *Model) postings(hits []store.Hit, keys []string) (postings []store.Posting) {
	with := map[store.Value][]store.ID{}
	for _, hit := range hits {
		for _, key := range keys {
			for _, value := range m.pictures[hit.ID].values(key) {
				with[value] = append(with[value], hit.ID)
			}
		}
	}
	for _, value := range slices.SortedFunc(maps.Keys(with), store.CompareValues) {
		ids := slices.Compact(slices.Sorted(slices.Values(with[value])))
		postings = append(postings, store.Posting{Value: value, Pictures: len(ids), IDs: ids})
	}
	return postings
}

func (m *Model) tagNames() []string {
	var names []string
	for _, e := range m.pictures {
		if !e.Missing {
			names = slices.AppendSeq(names, maps.Keys(e.Tags))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// totals leaves out the sizes.
func (m *Model) totals() store.Totals {
	totals := store.Totals{
		Pictures: map[store.FolderID]int{}, Described: map[store.Column]int{}, Skipped: map[string]int{},
	}
	for _, e := range m.pictures {
		if e.Missing {
			totals.Missing++
			continue
		}
		totals.Pictures[e.Folder]++
		for column := range e.descriptors {
			totals.Described[column]++
		}
	}
	for _, skip := range m.reportedSkips() {
		totals.Skipped[skip.Kind]++
	}
	return totals
}

func (m *Model) reportedSkips() []store.Skip {
	skips := slices.SortedFunc(maps.Values(m.skips), func(a, b store.Skip) int {
		return cmp.Or(cmp.Compare(a.Folder, b.Folder), cmp.Compare(a.Key, b.Key))
	})
	return slices.DeleteFunc(skips, func(s store.Skip) bool { return s.Kind == "" })
}

// find returns no record or one.
func (m *Model) find(folder store.FolderID, key string) []store.Record {
	all := m.records(func(e entry) bool { return e.Folder == folder && e.Key == key })
	if i := slices.IndexFunc(all, func(r store.Record) bool { return !r.Missing }); i >= 0 {
		return all[i : i+1]
	}
	return all[max(0, len(all)-1):]
}

func (m *Model) withHash(hash store.Hash) []store.Record {
	return append(m.records(func(e entry) bool { return e.Hash == hash && e.Missing }),
		m.records(func(e entry) bool { return e.Hash == hash && !e.Missing })...)
}

func (m *Model) filesByDir(folder store.FolderID) map[string][]store.File {
	files := map[string][]store.File{}
	add := func(key string, file store.File) {
		slash := strings.LastIndexByte(key, '/')
		file.Name = key[slash+1:]
		files[key[:max(slash, 0)]] = append(files[key[:max(slash, 0)]], file)
	}
	for _, r := range m.records(func(e entry) bool { return e.Folder == folder }) {
		add(r.Key, store.File{Stamp: r.Stamp, ID: r.ID, Missing: r.Missing})
	}
	for _, skip := range m.skips {
		if skip.Folder == folder {
			add(skip.Key, store.File{Stamp: skip.Stamp})
		}
	}
	return files
}
