package pgstore

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

// write replaces the rows of the drafts that have changed.
func (t *tx) write(byID map[store.ID]*draft) error {
	drafts := slices.SortedFunc(maps.Values(byID), func(a, b *draft) int { return cmp.Compare(a.ID, b.ID) })
	if err := t.keepCells(drafts); err != nil {
		return err
	}
	for _, table := range []struct {
		name    string
		changed func(*draft) bool
		write   func([]*draft) error
	}{
		{"pictures", func(d *draft) bool { return d.changed }, t.writePictures},
		{"descriptors", func(d *draft) bool { return d.cells != nil }, t.writeDescriptors},
		{"copies", func(d *draft) bool { return d.reducedCopy != nil }, t.writeCopies},
	} {
		var old []store.ID
		var fresh []*draft
		for _, d := range drafts {
			if d.stored && (d.deleted || table.changed(d)) {
				old = append(old, d.ID)
			}
			if !d.deleted && table.changed(d) {
				fresh = append(fresh, d)
			}
		}
		if t.deleteFrom(table.name, old); len(fresh) > 0 {
			if err := table.write(fresh); err != nil {
				return err
			}
		}
	}
	return nil
}

// keepCells completes the drafts that get only some of their descriptors anew.
func (t *tx) keepCells(drafts []*draft) error {
	columns, partial := t.known.columns, map[store.ID]*draft{}
	keeps := func(d *draft, i int) bool { return d.cells[i] == nil && d.lacks&columns[i].bit() == 0 }
	for _, d := range drafts {
		for i := range d.cells {
			if keeps(d, i) {
				partial[d.ID] = d
			}
		}
	}
	if len(partial) == 0 {
		return nil
	}
	fields := "id"
	for _, c := range columns {
		fields += ", " + c.cell()
	}
	t.eachRow("SELECT "+fields+" FROM huedex.descriptors WHERE id = ANY($1)", arguments{numbers(slices.Collect(maps.Keys(partial)))},
		func(id store.ID, cells [][]byte) error {
			for i, cell := range cells {
				if d := partial[id]; keeps(d, i) && len(cell) == columns[i].Width {
					d.cells[i] = slices.Clone(cell)
				}
			}
			return nil
		})
	return t.send()
}

func (t *tx) writePictures(drafts []*draft) error {
	live := bitsOf(t.known.columns)
	return t.copyInto("pictures", "id, place, dir_place, folder, key, dir, stamp, bytes, lacks, width, height, format, missing, hash, taken, tags", func(w *copyWriter) error {
		for _, d := range drafts {
			tags, err := encodeTags(d.AllTags())
			if err != nil {
				return err
			}
			w.row()
			w.int64(int64(d.ID))
			w.place(d.Folder, d.Key)
			w.int64(int64(d.Stamp))
			w.int64(d.Bytes)
			w.int64(d.lacks & live)
			w.integer(int64(d.Width), 4)
			w.integer(int64(d.Height), 4)
			w.integer(int64(slices.Index(store.Formats, d.Format)), 2)
			w.boolean(d.Missing)
			w.bytes(d.Hash[:])
			if d.Taken.IsZero() {
				w.bytes(nil)
			} else {
				w.int64(d.Taken.Unix())
			}
			w.jsonb(tags)
		}
		return nil
	})
}

func (t *tx) writeDescriptors(drafts []*draft) error {
	columns, fields := t.known.columns, "id"
	embedders := make([]method.Embedder, len(columns))
	for i, c := range columns {
		if fields += ", " + c.cell(); c.vectorSlot == noVector {
			continue
		}
		fields += ", " + c.vector()
		embedders[i] = t.embedder(c.Column)
		if embedders[i] == nil && slices.ContainsFunc(drafts, func(d *draft) bool { return d.cells[i] != nil }) {
			return fmt.Errorf("another version of huedex wrote this index's descriptors for %s; write to it with that version", c.Spec)
		}
	}
	return t.copyInto("descriptors", fields, func(w *copyWriter) error {
		room := make([]float32, slices.Max(vectorSlots[:]))
		var encoded []byte
		for _, d := range drafts {
			w.row()
			w.int64(int64(d.ID))
			for i, cell := range d.cells {
				switch w.bytes(cell); {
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

func (t *tx) writeCopies(drafts []*draft) error {
	return t.copyInto("copies", "id, picture", func(w *copyWriter) error {
		for _, d := range drafts {
			w.row()
			w.int64(int64(d.ID))
			w.bytes(d.reducedCopy)
		}
		return nil
	})
}
