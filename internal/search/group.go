package search

import (
	"maps"
	"slices"
	"strconv"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/tag"
)

// byContent is the name that groups exact copies.
const byContent = "file.hash"

// grouping folds the pictures that share a tag's value, such as those of one product, into one hit.
// A picture with several values goes by its first, and one with none is a group of its own.
type grouping struct {
	*Snapshot
	// names are the spellings of the tag's name. There are none when pictures are grouped by content.
	names []string
}

// groupKey tells groups apart. It is empty for a picture that is in none.
type groupKey string

// groupBy returns nil for the empty name.
func (s *Snapshot) groupBy(name string) (*grouping, error) {
	if name == "" {
		return nil, nil
	}
	g := &grouping{Snapshot: s}
	if tag.SameName(name, byContent) {
		return g, nil
	}
	spellings, err := s.spellings([]string{name})
	if err != nil {
		return nil, err
	}
	g.names = spellings[0]
	if tag.IsProperty(name) {
		// A property that is read off the record, such as file.width, is not stored under its name.
		found, err := s.List(store.Listing{Filter: store.HasTag{Key: g.names[0]}, Limit: 1})
		if err != nil {
			return nil, err
		}
		g.names = g.names[:len(found)]
	}
	if len(g.names) == 0 || tag.SameName(name, ingest.SourcePath) {
		return nil, store.Invalidf("no picture has a tag %q to group by; name a tag, or %s for exact copies",
			name, byContent)
	}
	return g, nil
}

// key takes a picture's values for each of g.names. Equal numbers are one group, as in a filter.
func (g *grouping) key(hash store.Hash, values [][]store.Value) groupKey {
	if len(g.names) == 0 {
		return groupKey(hash[:])
	}
	for _, list := range values {
		if len(list) == 0 {
			continue
		}
		if number, ok := list[0].Number(); ok {
			// Adding 0 turns -0 into 0.
			return groupKey(strconv.FormatFloat(number+0, 'f', -1, 64))
		}
		return groupKey(list[0].Text)
	}
	return ""
}

func (g *grouping) keyOf(record store.Record) groupKey {
	values := make([][]store.Value, len(g.names))
	for i, name := range g.names {
		values[i] = slices.Concat(record.Tags[name], record.Properties[name])
	}
	return g.key(record.Hash, values)
}

// search is [scope.View.Search] for the best picture of each group. It also returns how many other
// selected pictures each hit stands for.
//
// It walks down the ranking, where the first picture of a group is its best, and leaves the
// groups that it has met out of each further round.
func (g *grouping) search(plan store.Plan) (result store.Result, others map[store.ID]int, err error) {
	others = map[store.ID]int{}
	var met store.IDs
	round := plan
	for first := true; len(result.Hits) < plan.Top; first = false {
		round.Top *= 2
		found, err := g.Search(round)
		if err != nil {
			return result, nil, err
		}
		if first {
			result.Uncovered = found.Uncovered
		}
		groups, err := g.groupsOf(found.Hits, plan)
		if err != nil {
			return result, nil, err
		}
		for _, group := range groups {
			met = append(met, group.members...)
			if !group.onEarlierPage {
				result.Hits = append(result.Hits, group.best)
				others[group.best.ID] = max(len(group.members)-1, 0)
			}
		}
		if len(found.Hits) < round.Top {
			break
		}
		round.After = &found.Hits[len(found.Hits)-1]
		round.Filter = both(plan.Filter, store.Not{Filter: met})
	}
	result.Hits = result.Hits[:min(len(result.Hits), plan.Top)]
	return result, others, nil
}

func both(filter, condition store.Filter) store.Filter {
	if filter == nil {
		return condition
	}
	return store.And{filter, condition}
}

type group struct {
	best store.Hit
	// members are all the group's selected pictures. One that is alone for lack of a value has none.
	members       []store.ID
	onEarlierPage bool
}

// groupsOf returns the groups of some hits, in their order.
func (g *grouping) groupsOf(hits []store.Hit, plan store.Plan) ([]*group, error) {
	withRecords, err := g.withRecords(hits)
	if err != nil {
		return nil, err
	}
	var groups []*group
	byKey := map[groupKey]*group{}
	for _, hit := range withRecords {
		key := g.keyOf(hit.Record)
		if byKey[key] != nil {
			continue
		}
		groups = append(groups, &group{best: store.Hit{ID: hit.Record.ID, Score: hit.Score, Raw: hit.Raw}})
		if key != "" {
			byKey[key] = groups[len(groups)-1]
		}
	}
	if len(byKey) == 0 {
		return groups, nil
	}
	selection := plan.Selection
	if selection.Filter, err = g.narrowTo(selection.Filter, slices.Collect(maps.Keys(byKey))); err != nil {
		return nil, err
	}
	err = g.Values(selection, g.names, func(id store.ID, hash store.Hash, values [][]store.Value) {
		if group := byKey[g.key(hash, values)]; group != nil {
			group.members = append(group.members, id)
		}
	})
	if err != nil || plan.After == nil {
		return groups, err
	}
	return groups, g.markEarlier(groups, plan)
}

// narrowTo narrows a filter to pictures that may be in some groups, unless
// those are so many that it is quicker to look at every picture.
func (g *grouping) narrowTo(filter store.Filter, keys []groupKey) (store.Filter, error) {
	const many = 500
	if len(keys) > many {
		return filter, nil
	}
	var anyKey store.Or
	var copies store.IDs
	for _, key := range keys {
		for _, name := range g.names {
			anyKey = append(anyKey, store.TagText{Key: name, Text: string(key)})
			if number, err := strconv.ParseFloat(string(key), 64); err == nil {
				anyKey = append(anyKey, store.TagRange{Key: name, Min: number, Max: number})
			}
		}
		if len(g.names) == 0 {
			ids, err := g.WithHash(store.Hash([]byte(key)))
			if err != nil {
				return nil, err
			}
			copies = append(copies, ids...)
		}
	}
	if len(g.names) == 0 {
		return both(filter, copies), nil
	}
	return both(filter, anyKey), nil
}

// markEarlier finds the groups that have a picture at or before the plan's cursor.
func (g *grouping) markEarlier(groups []*group, plan store.Plan) error {
	after := *plan.After
	groupOf := map[store.ID]*group{}
	for _, group := range groups {
		for _, id := range group.members {
			groupOf[id] = group
		}
	}
	plan.Filter = store.IDs(slices.Collect(maps.Keys(groupOf)))
	plan.MinScore = after.Score
	plan.After = nil
	plan.Top = len(groupOf)
	found, err := g.Search(plan)
	for _, hit := range found.Hits {
		if hit.Score > after.Score || hit.ID <= after.ID {
			groupOf[hit.ID].onEarlierPage = true
		}
	}
	return err
}
