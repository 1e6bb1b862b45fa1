package pgstore

import (
	"fmt"
	"maps"
	"slices"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

// row is a picture as it is to be written. Rows are replaced whole, since postgres_fdw has no upsert.
type row struct {
	*store.Change
	// lacks has a bit for each column in which the picture has no descriptor.
	lacks int64
}

// writeChanges replaces the rows of some pictures, given the field lacks of those that are stored.
func (t *tx) writeChanges(changes []*store.Change, lacks map[store.ID]int64) error {
	columns := t.known.columns
	rows := make([]row, len(changes))
	for i, change := range changes {
		rows[i] = row{change, lacks[change.ID] & bitsOf(columns)}
		if change.NewContent {
			rows[i].lacks = bitsOf(columns)
			if change.Descriptors == nil {
				change.Descriptors = make([][]byte, len(columns))
			}
		}
		for position, cell := range change.Descriptors {
			if cell != nil {
				rows[i].lacks &^= columns[position].bit()
			}
		}
	}
	if err := t.keepDescriptors(rows); err != nil {
		return err
	}
	for _, table := range []struct {
		name    string
		changed func(row) bool
		write   func([]row) error
	}{
		{"pictures", func(row) bool { return true }, t.writePictures},
		{"descriptors", func(r row) bool { return r.Descriptors != nil }, t.writeDescriptors},
		{"copies", func(r row) bool { return r.ReducedCopy != nil }, t.writeCopies},
	} {
		var old []store.ID
		var fresh []row
		for _, r := range rows {
			if r.Stored && (r.Deleted || table.changed(r)) {
				old = append(old, r.ID)
			}
			if !r.Deleted && table.changed(r) {
				fresh = append(fresh, r)
			}
		}
		t.deleteFrom(table.name, old)
		if len(fresh) > 0 {
			if err := table.write(fresh); err != nil {
				return err
			}
		}
	}
	return nil
}

// keepDescriptors adds the stored descriptors to the rows that get only some new ones.
func (t *tx) keepDescriptors(rows []row) error {
	columns := t.known.columns
	keeps := func(r row, i int) bool { return r.Descriptors[i] == nil && r.lacks&columns[i].bit() == 0 }
	partial := map[store.ID]row{}
	for _, r := range rows {
		for i := range r.Descriptors {
			if keeps(r, i) {
				partial[r.ID] = r
			}
		}
	}
	if len(partial) == 0 {
		return nil
	}
	query := "SELECT " + idAndCells(columns) + " FROM huedex.descriptors WHERE id = ANY($1)"
	t.eachRow(query, arguments{numbers(slices.Collect(maps.Keys(partial)))}, func(id store.ID, cells [][]byte) error {
		for i, cell := range cells {
			if r := partial[id]; keeps(r, i) && len(cell) == columns[i].Width {
				r.Descriptors[i] = slices.Clone(cell)
			}
		}
		return nil
	})
	return t.send()
}

func (t *tx) writePictures(rows []row) error {
	const fields = "id, " + placeFields + ", stamp, bytes, lacks, width, height, format, missing, hash, taken, tags"
	return t.copyInto("pictures", fields, func(w *copyWriter) error {
		for _, r := range rows {
			tags, err := encodeTags(&r.Record)
			if err != nil {
				return err
			}
			w.row()
			w.int64(int64(r.ID))
			w.place(r.Folder, r.Key)
			w.int64(int64(r.Stamp))
			w.int64(r.Bytes)
			w.int64(r.lacks)
			w.integer(int64(r.Width), 4)
			w.integer(int64(r.Height), 4)
			w.integer(int64(slices.Index(store.Formats, r.Format)), 2)
			w.boolean(r.Missing)
			w.bytes(r.Hash[:])
			if r.Taken.IsZero() {
				w.bytes(nil)
			} else {
				w.int64(r.Taken.Unix())
			}
			w.jsonb(tags)
		}
		return nil
	})
}

func (t *tx) writeDescriptors(rows []row) error {
	columns := t.known.columns
	fields := "id"
	embedders := make([]method.Embedder, len(columns))
	for i, c := range columns {
		fields += ", " + c.cell()
		if c.vectorSlot == noVector {
			continue
		}
		fields += ", " + c.vector()
		embedders[i] = t.embedder(c.Column)
		if embedders[i] == nil && slices.ContainsFunc(rows, func(r row) bool { return r.Descriptors[i] != nil }) {
			return fmt.Errorf("another version of huedex wrote this index's descriptors for %s; "+
				"write to it with that version", c.Spec)
		}
	}
	return t.copyInto("descriptors", fields, func(w *copyWriter) error {
		room := make([]float32, slices.Max(vectorSlots[:]))
		var encoded []byte
		for _, r := range rows {
			w.row()
			w.int64(int64(r.ID))
			for i, cell := range r.Descriptors {
				w.bytes(cell)
				switch {
				case columns[i].vectorSlot == noVector:
				case cell == nil:
					w.bytes(nil)
				default:
					vector := room[:embedders[i].Dimensions()]
					embedders[i].Embed(cell, vector)
					encoded = appendHalfvec(encoded[:0], vector, vectorSlots[columns[i].vectorSlot])
					w.bytes(encoded)
				}
			}
		}
		return nil
	})
}

func (t *tx) writeCopies(rows []row) error {
	return t.copyInto("copies", "id, picture", func(w *copyWriter) error {
		for _, r := range rows {
			if len(r.ReducedCopy) > 0 {
				w.row()
				w.int64(int64(r.ID))
				w.bytes(r.ReducedCopy)
			}
		}
		return nil
	})
}
