package ingest

import (
	"context"
	"maps"
	"slices"

	"github.com/huedex/huedex/internal/ingest/identity"
	"github.com/huedex/huedex/internal/store"
)

// match is a file with the decision about it.
type match struct {
	*task
	identity.Match
}

// carryOut commits decisions. Present lists the records that become missing unless they were matched.
//
// Decoding comes last, since a new picture can be put under a name only when the former one has left it.
func (r *run) carryOut(ctx context.Context, tasks []*task, decisions identity.Decisions, present []store.ID) error {
	var moves, decodes []match
	var matched []store.ID
	for i, t := range tasks {
		m := match{t, decisions.Matches[i]}
		if m.Same != 0 {
			moves = append(moves, m)
			matched = append(matched, m.Same)
		} else {
			decodes = append(decodes, m)
		}
		if m.Earlier != 0 && !m.IfAlike {
			matched = append(matched, m.Earlier)
		}
	}
	slices.Sort(matched)
	present = slices.DeleteFunc(present, func(id store.ID) bool {
		_, found := slices.BinarySearch(matched, id)
		return found
	})
	if err := commitEach(ctx, r, moves, r.move); err != nil {
		return err
	}
	heirs := slices.Sorted(maps.Keys(decisions.Merges))
	err := commitEach(ctx, r, heirs, func(view store.View, heir store.ID) (change, error) {
		return r.mergeIntoCopy(view, heir, decisions.Merges[heir])
	})
	if err != nil {
		return err
	}
	present = slices.DeleteFunc(present, r.tally.wasCounted)
	err = commitEach(ctx, r, present, func(_ store.View, id store.ID) (change, error) { return change{gone: id}, nil })
	if err != nil || len(decodes) == 0 {
		return err
	}
	return process(ctx, r, r.decode, queueAll(slices.Values(decodes)))
}

// move gives a record the file that has its content, and merges it with the picture that it replaces.
func (r *run) move(view store.View, m match) (change, error) {
	records, err := store.RecordsByID(view, []store.ID{m.Same, m.Earlier})
	record, exists := records[m.Same]
	if err != nil || !exists {
		return change{}, err
	}
	c := m.takeOver(record)
	earlier, replaces := records[m.Earlier]
	if !replaces {
		return c, nil
	}
	descriptors, err := r.storedDescriptors(view, record.ID)
	if err != nil {
		return change{}, err
	}
	isEdit, err := r.confirm(view, m, descriptors)
	if err != nil {
		return change{}, err
	}
	if merged, ok := merge(c.put.Record, record.Tags, []store.Record{earlier}); ok && isEdit {
		merged.put.Descriptors = descriptors
		merged.outcome = updated
		return merged, nil
	}
	r.depart(earlier.ID, placeOf(earlier), identity.Left)
	if !earlier.Missing {
		c.gone = earlier.ID
	}
	return c, nil
}

func (r *run) mergeIntoCopy(view store.View, heir store.ID, originals []store.ID) (change, error) {
	records, err := view.Records(append([]store.ID{heir}, originals...))
	if err != nil || len(records) == 0 || records[0].ID != heir || records[0].Missing {
		return change{}, err
	}
	c, _ := merge(records[0], records[0].Tags, records[1:])
	return c, nil
}

// merge makes one picture of a record and some others. It has the oldest id, the record's file, and
// the tags of all. Another whose tags contradict these is a picture of its own, and is left out.
func merge(record store.Record, tags store.Tags, others []store.Record) (c change, merged bool) {
	record.Tags = store.Tags{}
	maps.Copy(record.Tags, tags)
	for _, other := range others {
		if !contradict(record.Tags, other.Tags) {
			maps.Copy(record.Tags, other.Tags)
			c.deleted = append(c.deleted, max(record.ID, other.ID))
			record.ID = min(record.ID, other.ID)
		}
	}
	if len(c.deleted) == 0 {
		return change{}, false
	}
	if record.Properties == nil {
		record.Properties = store.Tags{} // The other record's must not stay.
	}
	return change{put: &store.Put{Record: record}, deleted: c.deleted, outcome: moved}, true
}

func contradict(a, b store.Tags) bool {
	for name, values := range a {
		if others, shared := b[name]; shared && !slices.Equal(values, others) {
			return true
		}
	}
	return false
}

// decode describes a file that is new or edited.
func (r *run) decode(ctx context.Context, m match) (change, error) {
	var c change
	err := r.files.Read(ctx, r.path(m.Folder, m.Key), func(data []byte) (err error) {
		m.Hash = hashOf(data)
		c, err = r.describeTask(ctx, m.task, 0, data)
		return err
	})
	if err != nil {
		c, err = r.skip(ctx, m.task, err)
		if c.skip != nil && m.Earlier == m.owner {
			c.gone = m.Earlier
		}
		return c, err
	}
	if m.Earlier == 0 {
		return c, nil
	}
	return read(ctx, r.Store, func(view store.View) (change, error) {
		isEdit, err := r.confirm(view, m, c.put.Descriptors)
		if isEdit {
			c.put.Record.ID = m.Earlier
			c.outcome = updated
		} else if m.Earlier == m.owner {
			r.depart(m.Earlier, m.Place, identity.Left)
		}
		return c, err
	})
}
