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
	var hasGraphs bool
	isDescribed := func(r row) bool { return r.Descriptors != nil }
	if slices.ContainsFunc(rows, isDescribed) {
		t.one("SELECT has_graphs FROM huedex.state", nil, &hasGraphs)
		if err := t.send(); err != nil {
			return err
		}
	}
	writeDescriptors := func(rows []row) error { return t.writeDescriptors(rows, hasGraphs) }
	for _, table := range []struct {
		name    string
		changed func(row) bool
		write   func([]row) error
	}{
		{"pictures", func(row) bool { return true }, t.writePictures},
		{"newcomers", func(r row) bool { return hasGraphs && isDescribed(r) }, t.writeNewcomers},
		{"descriptors", isDescribed, writeDescriptors},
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

// writeDescriptors writes the vectors too, unless those go to the table newcomers.
func (t *tx) writeDescriptors(rows []row, asNewcomers bool) (err error) {
	vectors := &vectorWriter{}
	if !asNewcomers {
		if vectors, err = t.vectorWriter(rows); err != nil {
			return err
		}
	}
	return t.copyInto("descriptors", idAndCells(t.known.columns)+vectors.fields, func(w *copyWriter) error {
		for _, r := range rows {
			w.row()
			w.int64(int64(r.ID))
			for _, cell := range r.Descriptors {
				w.bytes(cell)
			}
			vectors.write(w, r)
		}
		return nil
	})
}

func (t *tx) writeNewcomers(rows []row) error {
	vectors, err := t.vectorWriter(rows)
	if err != nil || len(vectors.columns) == 0 {
		return err
	}
	t.addedNewcomers.Store(true)
	return t.copyInto("newcomers", "id"+vectors.fields, func(w *copyWriter) error {
		for _, r := range rows {
			w.row()
			w.int64(int64(r.ID))
			vectors.write(w, r)
		}
		return nil
	})
}

// vectorWriter makes the vectors of a row's descriptors. The zero value writes none.
type vectorWriter struct {
	// fields has a comma before each name.
	fields  string
	columns []embeddedColumn
	vector  []float32
	encoded []byte
}

type embeddedColumn struct {
	method.Embedder
	// position is the column's among a row's descriptors, and length is that of its slot.
	position, length int
}

func (t *tx) vectorWriter(rows []row) (*vectorWriter, error) {
	v := &vectorWriter{vector: make([]float32, slices.Max(vectorSlots[:]))}
	for i, c := range t.known.columns {
		if c.vectorSlot == noVector {
			continue
		}
		embedder := t.embedder(c.Column)
		if embedder == nil && slices.ContainsFunc(rows, func(r row) bool { return r.Descriptors[i] != nil }) {
			return nil, fmt.Errorf("another version of huedex wrote this index's descriptors for %s; "+
				"write to it with that version", c.Spec)
		}
		v.fields += ", " + c.vector()
		v.columns = append(v.columns, embeddedColumn{embedder, i, vectorSlots[c.vectorSlot]})
	}
	return v, nil
}

func (v *vectorWriter) write(w *copyWriter, r row) {
	for _, c := range v.columns {
		cell := r.Descriptors[c.position]
		if cell == nil {
			w.bytes(nil)
			continue
		}
		vector := v.vector[:c.Dimensions()]
		c.Embed(cell, vector)
		v.encoded = appendHalfvec(v.encoded[:0], vector, c.length)
		w.bytes(v.encoded)
	}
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
