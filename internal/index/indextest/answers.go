package indextest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/index"
)

// These are the model's answers to the calls of a view.

func (m *Model) ids() []index.ID { return slices.Sorted(maps.Keys(m.pictures)) }

func (m *Model) records(keep func(entry) bool) (records []index.Record) {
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

func (e entry) passes(filter index.Filter) bool {
	switch f := filter.(type) {
	case index.And:
		return !slices.ContainsFunc(f, func(part index.Filter) bool { return !e.passes(part) })
	case index.Or:
		return slices.ContainsFunc(f, e.passes)
	case index.Not:
		return !e.passes(f.Filter)
	case index.HasTag:
		return len(e.Tags[f.Key]) > 0
	case index.TagText:
		return slices.ContainsFunc(e.Tags[f.Key], func(v index.Value) bool { return v.Text == f.Text })
	case index.TagRange:
		return slices.ContainsFunc(e.Tags[f.Key], func(v index.Value) bool {
			number, ok := v.Number()
			return ok && f.Min <= number && number <= f.Max
		})
	case index.AttributeRange:
		value := e.attribute(f.Attribute)
		return f.Min <= value && value <= f.Max && (f.Attribute != index.Taken || !e.Taken.IsZero())
	case index.Under:
		return e.Folder == f.Folder && (f.Dir == "" || strings.HasPrefix(e.Key, f.Dir+"/"))
	case index.IDs:
		return slices.Contains(f, e.ID)
	case index.Lacks:
		return e.descriptors[f.Column] == nil
	}
	return true
}

func (e entry) attribute(attribute index.Attribute) int64 {
	return [...]int64{
		index.Width: int64(e.Width), index.Height: int64(e.Height), index.Landscape: int64(cmp.Compare(e.Width, e.Height)),
		index.Bytes: e.Bytes, index.Format: int64(slices.Index(index.Formats, e.Format)), index.Taken: e.Taken.Unix(),
	}[attribute]
}

// selected returns all the hits, best first.
func (m *Model) selected(selection index.Selection) (result index.Result) {
	for _, e := range m.pictures {
		if e.Missing || !e.passes(selection.Filter) {
			continue
		}
		if slices.ContainsFunc(selection.Terms, func(t index.Term) bool { return e.descriptors[t.Column] == nil }) {
			result.Uncovered++
			continue
		}
		hit, rejected := index.Hit{ID: e.ID, Score: 1}, false
		for i, term := range selection.Terms {
			score := term.Scorer.Score(e.descriptors[term.Column])
			if hit.Score, rejected = hit.Score*score.Value, rejected || score.Rejected; i == 0 {
				hit.Raw = score.Raw
			}
		}
		if !rejected && hit.Score >= selection.MinScore {
			result.Hits = append(result.Hits, hit)
		}
	}
	slices.SortFunc(result.Hits, func(a, b index.Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.ID, b.ID)) })
	return result
}

func (e entry) cells(columns []index.Column) (cells [][]byte) {
	for _, column := range columns {
		cells = append(cells, e.descriptors[column])
	}
	return cells
}

func (m *Model) counts(hits []index.Hit, keys []string) index.Counts {
	counts := index.Counts{Pictures: len(hits), Values: map[string]map[index.Value]int{}}
	for _, key := range keys {
		counts.Values[key] = map[index.Value]int{}
		for _, hit := range hits {
			values := m.pictures[hit.ID].Tags[key]
			for i, value := range values {
				if slices.Index(values, value) == i {
					counts.Values[key][value]++
				}
			}
		}
	}
	return counts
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
func (m *Model) totals() index.Totals {
	totals := index.Totals{Pictures: map[index.FolderID]int{}, Described: map[index.Column]int{}, Skipped: map[string]int{}}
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

func (m *Model) reportedSkips() []index.Skip {
	skips := slices.SortedFunc(maps.Values(m.skips), func(a, b index.Skip) int {
		return cmp.Or(cmp.Compare(a.Folder, b.Folder), cmp.Compare(a.Key, b.Key))
	})
	return slices.DeleteFunc(skips, func(s index.Skip) bool { return s.Kind == "" })
}

// find returns no record or one.
func (m *Model) find(folder index.FolderID, key string) []index.Record {
	all := m.records(func(e entry) bool { return e.Folder == folder && e.Key == key })
	if i := slices.IndexFunc(all, func(r index.Record) bool { return !r.Missing }); i >= 0 {
		return all[i : i+1]
	}
	return all[max(0, len(all)-1):]
}

func (m *Model) withHash(hash index.Hash) []index.Record {
	return append(m.records(func(e entry) bool { return e.Hash == hash && e.Missing }),
		m.records(func(e entry) bool { return e.Hash == hash && !e.Missing })...)
}

func (m *Model) filesByDir(folder index.FolderID) map[string][]index.File {
	files := map[string][]index.File{}
	add := func(key string, file index.File) {
		slash := strings.LastIndexByte(key, '/')
		file.Name = key[slash+1:]
		files[key[:max(slash, 0)]] = append(files[key[:max(slash, 0)]], file)
	}
	for _, r := range m.records(func(e entry) bool { return e.Folder == folder }) {
		add(r.Key, index.File{Stamp: r.Stamp, ID: r.ID, Missing: r.Missing})
	}
	for _, skip := range m.skips {
		if skip.Folder == folder {
			add(skip.Key, index.File{Stamp: skip.Stamp})
		}
	}
	return files
}
