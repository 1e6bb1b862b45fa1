package duplicates

import (
	"maps"
	"slices"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/search"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/tag"
)

// extraTags returns the values that some copies have and the best lacks, or nil.
// A name that the best has in another spelling gets that spelling.
func extraTags(best store.Record, copies []store.Record) (extra tag.Set) {
	names := slices.Sorted(maps.Keys(best.Tags))
	for _, record := range copies {
		for _, name := range slices.Sorted(maps.Keys(record.Tags)) {
			at := slices.IndexFunc(names, func(known string) bool { return tag.SameName(known, name) })
			if at < 0 {
				at = len(names)
				names = append(names, name)
			}
			for _, value := range record.Tags[name] {
				if slices.Contains(best.Tags[names[at]], value) {
					continue
				}
				if extra == nil {
					extra = tag.Set{}
				}
				extra.Add(names[at], value)
			}
		}
	}
	return extra
}

// MergeTags returns the changes that give the first of each list of ids the tags
// which only the others have now.
func MergeTags(s *search.Snapshot, lists [][]string) (changes []store.TagChange, err error) {
	for _, ids := range lists {
		if len(ids) < 2 {
			continue
		}
		records := make([]store.Record, len(ids))
		for i, id := range ids {
			if records[i], err = s.Require(search.Source{Kind: search.ByID, Name: id}); err != nil {
				return nil, err
			}
		}
		best := records[0]
		merged := extraTags(best, records[1:])
		for name, values := range merged {
			merged[name] = slices.Concat(best.Tags[name], values)
		}
		if err := ingest.CheckTags(merged); err != nil {
			return nil, err
		}
		if merged != nil {
			changes = append(changes, store.TagChange{ID: best.ID, Set: merged})
		}
	}
	return changes, nil
}
