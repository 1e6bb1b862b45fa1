package pgstore

import (
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/huedex/huedex/internal/store"
)

func noteID(kind, key string) [16]byte {
	return xxh3.HashString128Seed(key, xxh3.HashString(kind)).Bytes()
}

func (v *view) Notes(kind string, keys []string) (map[string][]byte, error) {
	ids := make([][16]byte, len(keys))
	for i, key := range keys {
		ids[i] = noteID(kind, key)
	}
	notes, err := v.notesWhere("id = ANY($1)", uuids(ids))
	values := make(map[string][]byte, len(notes))
	for _, note := range notes {
		values[note.Key] = note.Value
	}
	return values, err
}

func (v *view) ListNotes(kind string) ([]store.Note, error) {
	if kind == "" {
		return v.notesWhere("true ORDER BY kind, key")
	}
	return v.notesWhere("kind = $1 ORDER BY key", []byte(kind))
}

func (v *view) notesWhere(condition string, args ...any) ([]store.Note, error) {
	l, err := v.layout()
	// Schema 1, which a reader without the right to migrate may find, has no notes.
	if err != nil || l.version == 1 {
		return nil, err
	}
	var notes []store.Note
	var note store.Note
	fields := []any{(*name)(&note.Kind), (*name)(&note.Key), &note.Value}
	v.each("SELECT kind, key, value FROM huedex.notes WHERE "+condition, args, fields, func() error {
		notes = append(notes, note)
		return nil
	})
	err = v.send()
	return notes, err
}

func (t *tx) writeNotes(notes []store.Note) error {
	if len(notes) == 0 {
		return nil
	}
	last := make(map[[16]byte]store.Note, len(notes))
	for _, note := range notes {
		last[noteID(note.Kind, note.Key)] = note
	}
	t.queue("DELETE FROM huedex.notes WHERE id = ANY($1)", uuids(slices.Collect(maps.Keys(last))))
	return t.copyInto("notes", "id, kind, key, value", func(w *copyWriter) error {
		for id, note := range last {
			if note.Value != nil {
				w.row()
				w.bytes(id[:])
				w.text(note.Kind)
				w.text(note.Key)
				w.bytes(note.Value)
			}
		}
		return nil
	})
}
