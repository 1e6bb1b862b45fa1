package pgstore

import (
	"fmt"
	"maps"
	"slices"

	"github.com/huedex/huedex/internal/store"
)

// editor applies a batch to the pictures that it names, in memory. They are then
// written back whole, since postgres_fdw has no upsert.
type editor struct {
	*layout
	drafts map[store.ID]*draft
	// present has the pictures under each key: one, unless a commit reached only some shards.
	present map[fullKey][]*draft
}

type fullKey struct {
	folder store.FolderID
	key    string
}

type draft struct {
	picture
	// stored is set if the database has the picture.
	stored, changed, deleted bool
	// cells has the batch's descriptors by position in the columns. Unless it is nil, their row is written anew.
	cells       [][]byte
	reducedCopy []byte
}

func (t *tx) changePictures(batch *store.Batch, reserved []store.ID) ([]store.Written, error) {
	e, err := t.edit(batch)
	if err != nil {
		return nil, err
	}
	if t.sharing && len(e.drafts) > 0 {
		return nil, errCannotShare
	}
	written := make([]store.Written, len(batch.Puts))
	for i := range batch.Puts {
		if written[i], err = e.put(&batch.Puts[i], reserved[i]); err != nil {
			return nil, err
		}
	}
	for _, change := range batch.Tags {
		if d := e.drafts[change.ID]; d != nil {
			d.changeTags(&d.Tags, change.Clear, change.Set)
		}
	}
	for _, change := range batch.Properties {
		if d := e.drafts[change.ID]; d != nil {
			d.changeTags(&d.Properties, change.Clear, change.Set)
		}
	}
	for _, id := range batch.Gone {
		if d := e.drafts[id]; d != nil && !d.Missing {
			d.Missing, d.changed = true, true
		}
	}
	for _, id := range batch.Delete {
		if d := e.drafts[id]; d != nil {
			d.deleted = true
		}
	}
	return written, t.write(e.drafts)
}

// edit loads the pictures that a batch names by id or by key.
func (t *tx) edit(batch *store.Batch) (*editor, error) {
	e := &editor{t.known, make(map[store.ID]*draft, len(batch.Puts)), make(map[fullKey][]*draft, len(batch.Puts))}
	ids := slices.Concat(batch.Gone, batch.Delete)
	for _, change := range slices.Concat(batch.Tags, batch.Properties) {
		ids = append(ids, change.ID)
	}
	places := make([][16]byte, len(batch.Puts))
	for i := range batch.Puts {
		record := &batch.Puts[i].Record
		if places[i] = placeOf(record.Folder, record.Key); record.ID != 0 {
			ids = append(ids, record.ID)
		}
	}
	load := func(p picture) {
		if e.drafts[p.ID] == nil {
			e.enter(&draft{picture: p, stored: true})
		}
	}
	if len(ids) > 0 {
		t.eachPicture(selectPictures+"id = ANY($1)", arguments{numbers(ids)}, load)
	}
	if len(places) > 0 {
		t.eachPicture(selectPictures+"place = ANY($1) AND NOT missing", arguments{uuids(places)}, load)
	}
	return e, t.send()
}

func (e *editor) enter(d *draft) {
	if e.drafts[d.ID] = d; !d.Missing {
		key := fullKey{d.Folder, d.Key}
		e.present[key] = append(e.present[key], d)
	}
}

func (e *editor) put(put *store.Put, reserved store.ID) (store.Written, error) {
	record := put.Record
	if !slices.Contains(store.Formats, record.Format) {
		return store.Written{}, fmt.Errorf("picture %q has the unknown format %q", record.Key, record.Format)
	}
	key := fullKey{record.Folder, record.Key}
	if record.ID == 0 {
		if record.ID = reserved; len(e.present[key]) > 0 {
			record.ID = e.present[key][0].ID
		}
	}
	d, exists := e.drafts[record.ID]
	if record.ID <= 0 || !e.hasFolder(record.Folder) || !exists && record.ID != reserved && !put.Restore {
		return store.Written{}, nil
	}
	if exists {
		old := fullKey{d.Folder, d.Key}
		e.present[old] = slices.DeleteFunc(e.present[old], func(other *draft) bool { return other == d })
	} else {
		d = &draft{}
	}
	if record.Missing = record.Missing && put.Restore; !record.Missing {
		for _, displaced := range e.present[key] {
			displaced.Missing, displaced.changed = true, true
		}
		delete(e.present, key)
	}
	if !exists || record.Hash != d.Hash {
		d.lacks, d.cells = bitsOf(e.columns), make([][]byte, len(e.columns))
	}
	d.changeTags(&d.Tags, record.Tags != nil, record.Tags)
	d.changeTags(&d.Properties, record.Properties != nil, record.Properties)
	record.Tags, record.Properties = d.Tags, d.Properties
	d.Record = record
	e.enter(d)
	if put.ReducedCopy != nil {
		d.reducedCopy = put.ReducedCopy
	}
	// A picture that has the reserved id already was added by an earlier try of this batch.
	return store.Written{ID: record.ID, Added: !exists || record.ID == reserved}, e.describe(d, put.Descriptors)
}

func (e *editor) describe(d *draft, descriptors []store.Descriptor) error {
	for i, descriptor := range descriptors {
		if i >= len(e.columns) || e.columns[i].Column != descriptor.Column {
			i = slices.IndexFunc(e.columns, func(c column) bool { return c.Column == descriptor.Column })
		}
		if i < 0 {
			return fmt.Errorf("the index has no column %s", descriptor.Column.Spec)
		}
		if len(descriptor.Bytes) != descriptor.Column.Width {
			return fmt.Errorf("a descriptor of %s has %d bytes instead of %d", descriptor.Column.Spec, len(descriptor.Bytes), descriptor.Column.Width)
		}
		if d.cells == nil {
			d.cells = make([][]byte, len(e.columns))
		}
		d.cells[i] = descriptor.Bytes
		d.lacks &^= e.columns[i].bit()
	}
	return nil
}

func (d *draft) changeTags(tags *store.Tags, replace bool, set store.Tags) {
	if d.changed = true; replace {
		*tags = nil
	}
	if *tags == nil && len(set) > 0 {
		*tags = make(store.Tags, len(set))
	}
	maps.Copy(*tags, set)
	maps.DeleteFunc(*tags, func(_ string, values []store.Value) bool { return len(values) == 0 })
}
