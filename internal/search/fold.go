package search

import (
	"math"
	"slices"

	"github.com/huedex/huedex/internal/store"
)

// search is [scope.View.Search] for the best picture of each group. It also returns how many other
// selected pictures each hit stands for. Unranked must select the same pictures as the plan.
//
// It walks down the ranking, where the first picture of a group is its best, and leaves the
// groups that it has met out of each further round.
func (g *grouping) search(
	plan store.Plan, unranked store.Selection,
) (result store.Result, others map[store.ID]int, err error) {
	others = map[store.ID]int{}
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
		met, err := g.meet(found.Hits)
		if err != nil {
			return result, nil, err
		}
		outside, err := met.countMembers(unranked)
		if err == nil && plan.After != nil {
			err = met.markEarlier(plan)
		}
		if err != nil {
			return result, nil, err
		}
		for _, group := range met.inOrder {
			if !group.onEarlierPage {
				result.Hits = append(result.Hits, group.best)
				others[group.best.ID] = max(group.members-1, 0)
			}
		}
		if len(found.Hits) < round.Top {
			break
		}
		round.After = &found.Hits[len(found.Hits)-1]
		round.Filter = both(round.Filter, outside)
	}
	result.Hits = result.Hits[:min(len(result.Hits), plan.Top)]
	return result, others, nil
}

type group struct {
	best store.Hit
	// members counts the group's selected pictures. One that is alone for lack of a value has none.
	members       int
	onEarlierPage bool
}

// metGroups are the groups of one round's hits.
type metGroups struct {
	*grouping
	inOrder []*group
	byKey   map[groupKey]*group
	// candidates passes their members, and the pictures that have one of their values but go by a lower one.
	// It is nil for over manyGroups.
	candidates store.Filter
}

// manyGroups is the number from which it is quicker to look at every picture than to filter for them.
const manyGroups = 500

func (g *grouping) meet(hits []store.Hit) (*metGroups, error) {
	withRecords, err := g.withRecords(hits)
	if err != nil {
		return nil, err
	}
	met := &metGroups{grouping: g, byKey: map[groupKey]*group{}}
	var anyKey store.Or
	var copies store.IDs
	for _, hit := range withRecords {
		key, isGrouped := g.keyOfRecord(hit.Record)
		if isGrouped && met.byKey[key] != nil {
			continue
		}
		found := &group{best: store.Hit{ID: hit.Record.ID, Score: hit.Score, Raw: hit.Raw}}
		met.inOrder = append(met.inOrder, found)
		if !isGrouped {
			continue
		}
		met.byKey[key] = found
		for _, name := range g.names {
			anyKey = append(anyKey, key.filter(name))
		}
		if len(g.names) == 0 {
			ids, err := g.WithHash(hit.Record.Hash)
			if err != nil {
				return nil, err
			}
			copies = append(copies, ids...)
		}
	}
	met.candidates = anyKey
	switch {
	case len(g.names) == 0:
		met.candidates = copies
	case len(anyKey) > manyGroups:
		met.candidates = nil
	}
	return met, nil
}

func (k groupKey) filter(name string) store.Filter {
	if k.isNumber {
		return store.TagRange{Key: name, Min: k.number, Max: k.number}
	}
	return store.TagText{Key: name, Text: k.text}
}

// countMembers counts each group's pictures in a selection. It returns a filter for the rest of the selection.
func (m *metGroups) countMembers(selection store.Selection) (outside store.Filter, err error) {
	selection.Filter = both(selection.Filter, m.candidates)
	var inside, strays store.IDs
	err = m.eachGroup(selection, func(key groupKey, members []store.ID) {
		group := m.byKey[key]
		if group != nil {
			group.members += len(members)
		}
		// A filter lists ids only where it must, since a few groups may hold most of the index.
		switch {
		case group != nil && m.candidates == nil:
			inside = append(inside, members...)
		case group == nil && m.candidates != nil:
			strays = append(strays, members...)
		}
	})
	if m.candidates == nil {
		return store.Not{Filter: inside}, err
	}
	return store.Or{store.Not{Filter: m.candidates}, strays}, err
}

// markEarlier finds the groups that have a picture at or before the plan's cursor.
func (m *metGroups) markEarlier(plan store.Plan) error {
	after := *plan.After
	selection := plan.Selection
	selection.Filter = both(selection.Filter, m.candidates)
	selection.MinScore = after.Score
	// Among equal scores the lower ids come first, so a picture with a higher id needs a higher score.
	var higherIDs store.IDs
	err := m.eachGroup(selection, func(key groupKey, members []store.ID) {
		switch group := m.byKey[key]; {
		case group == nil:
		case slices.Min(members) <= after.ID:
			group.onEarlierPage = true
		default:
			higherIDs = append(higherIDs, members...)
		}
	})
	if err != nil || len(higherIDs) == 0 {
		return err
	}
	selection.Filter = higherIDs
	selection.MinScore = math.Nextafter(after.Score, 2)
	return m.eachGroup(selection, func(key groupKey, _ []store.ID) { m.byKey[key].onEarlierPage = true })
}
