package search

import (
	"encoding/binary"
	"slices"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/tag"
)

// byContent is the name that groups exact copies.
const byContent = "file.hash"

// grouping folds the pictures that share a tag's value, such as those of one product, into one hit.
// A picture with several values goes by the lowest, and one with none is a group of its own.
type grouping struct {
	*Snapshot
	// names are the spellings of the tag's name. There are none when pictures are grouped by content.
	names []string
}

// groupKey tells groups apart. Equal numbers are one group, as in a filter. Exact copies have
// their hash for a text.
type groupKey struct {
	text     string
	number   float64
	isNumber bool
}

func keyOf(value tag.Value) groupKey {
	if number, ok := value.Number(); ok {
		return groupKey{number: number, isNumber: true}
	}
	return groupKey{text: value.Text}
}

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

// keyOfRecord returns false for a picture that is in no group.
func (g *grouping) keyOfRecord(record store.Record) (groupKey, bool) {
	if len(g.names) == 0 {
		return groupKey{text: string(record.Hash[:])}, true
	}
	var values []tag.Value
	for _, name := range g.names {
		values = slices.Concat(values, record.Tags[name], record.Properties[name])
	}
	if len(values) == 0 {
		return groupKey{}, false
	}
	return keyOf(slices.MinFunc(values, store.CompareValues)), true
}

// eachGroup visits the selected pictures that are in a group. A group's members may come in several visits.
func (g *grouping) eachGroup(selection store.Selection, visit func(key groupKey, members []store.ID)) error {
	if len(g.names) == 0 {
		return g.Hashes(selection, func(id store.ID, hash store.Hash) {
			visit(groupKey{text: string(hash[:])}, []store.ID{id})
		})
	}
	// The values come in order, so a picture is first met under its lowest.
	var met store.IDSet
	_, err := g.Counts(selection, store.Tally{Keys: g.names, WithIDs: true, Visit: func(p store.Posting) {
		members := slices.DeleteFunc(p.IDs, func(id store.ID) bool { return !met.Add(id) })
		if len(members) > 0 {
			visit(keyOf(p.Value), members)
		}
	}})
	return err
}

// groups says which pictures of a selection count as one.
type groups struct {
	// numbers has the number of each picture's group, from 1, or 0 until one is asked for.
	numbers store.IDTable[int32]
	// lastCounted has, for each number so far, the last call of countAmong that met the group.
	lastCounted []int32
	calls       int32
	// followers counts the pictures beyond the first of each group.
	followers int
}

func (g *grouping) groupsIn(selection store.Selection) (*groups, error) {
	found := &groups{lastCounted: []int32{0}}
	if len(g.names) == 0 {
		return found, g.joinCopies(selection, found)
	}
	// The visits of one value's spellings come in a row.
	var current groupKey
	var first store.ID
	return found, g.eachGroup(selection, func(key groupKey, members []store.ID) {
		if first == 0 || key != current {
			current = key
			first, members = members[0], members[1:]
		}
		found.join(first, members...)
	})
}

// joinCopies groups the selected pictures by content. Most have no copy, and a filter
// on a part of the hash spares them the map.
func (g *grouping) joinCopies(selection store.Selection, found *groups) error {
	count, err := g.Counts(selection)
	if err != nil {
		return err
	}
	seen := make([]uint8, 8*count+1)
	timesSeen := func(hash store.Hash) *uint8 { return &seen[binary.LittleEndian.Uint64(hash[:])%uint64(len(seen))] }
	ids := make([]store.ID, 0, count)
	hashes := make([]store.Hash, 0, count)
	err = g.Hashes(selection, func(id store.ID, hash store.Hash) {
		ids = append(ids, id)
		hashes = append(hashes, hash)
	})
	for _, hash := range hashes {
		times := timesSeen(hash)
		*times = min(*times+1, 2)
	}
	firstWith := map[store.Hash]store.ID{}
	for i, hash := range hashes {
		if *timesSeen(hash) < 2 {
			continue
		}
		if first, isCopy := firstWith[hash]; isCopy {
			found.join(first, ids[i])
		} else {
			firstWith[hash] = ids[i]
		}
	}
	return err
}

// join puts some pictures in the group of another.
func (g *groups) join(first store.ID, others ...store.ID) {
	number := g.numberOf(first)
	for _, id := range others {
		*g.numbers.At(id) = number
	}
	g.followers += len(others)
}

// numberOf gives a picture that is in no group a number of its own.
func (g *groups) numberOf(id store.ID) int32 {
	number := g.numbers.At(id)
	if *number == 0 {
		*number = int32(len(g.lastCounted))
		g.lastCounted = append(g.lastCounted, 0)
	}
	return *number
}

// countAmong counts the groups of some pictures.
func (g *groups) countAmong(ids []store.ID) (count int) {
	g.calls++
	for _, id := range ids {
		number := g.numberOf(id)
		if g.lastCounted[number] != g.calls {
			g.lastCounted[number] = g.calls
			count++
		}
	}
	return count
}
