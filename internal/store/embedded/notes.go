package embedded

import (
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/wire"
)

// encodeNote repeats the kind and the key, so that the checksum covers them.
func encodeNote(note store.Note) []byte {
	var e wire.Encoder
	e.Text(note.Kind)
	e.Text(note.Key)
	return append(e, note.Value...).Seal()
}

func decodeNote(sealed []byte) (store.Note, bool) {
	d := wire.Unseal(sealed)
	note := store.Note{Kind: d.Text(), Key: d.Text()}
	note.Value = d.Rest
	return note, !d.Failed
}

func (v *view) Notes(kind string, keys []string) (map[string][]byte, error) {
	values := map[string][]byte{}
	if v.notes[kind] == 0 {
		return values, nil
	}
	err := v.do(func() {
		for _, key := range keys {
			var sealed []byte
			if v.catalog().one(&sealed, `SELECT data FROM notes WHERE kind = ? AND key = ?`, kind, key) {
				note, sound := decodeNote(sealed)
				v.tx.require(sound && note.Kind == kind && note.Key == key, "a note")
				values[key] = note.Value
			}
		}
	})
	return values, err
}

func (v *view) ListNotes(kind string) (notes []store.Note, err error) {
	query, args := `SELECT data FROM notes ORDER BY kind, key`, []any{}
	if kind != "" {
		query, args = `SELECT data FROM notes WHERE kind = ? ORDER BY key`, []any{kind}
	}
	if len(v.notes) == 0 || kind != "" && v.notes[kind] == 0 {
		return nil, nil
	}
	err = v.do(func() {
		var sealed []byte
		v.catalog().each(query, args, []any{&sealed}, func() {
			note, sound := decodeNote(sealed)
			v.tx.require(sound, "a note")
			notes = append(notes, note)
		})
	})
	return notes, err
}

func (c *commit) putNote(note store.Note) {
	c.sideVersion = c.version
	var deleted int
	if c.tx.one(&deleted, `DELETE FROM notes WHERE kind = ? AND key = ? RETURNING 1`, note.Kind, note.Key) {
		c.notes[note.Kind]--
	}
	if note.Value != nil {
		c.tx.exec(`INSERT INTO notes VALUES (?, ?, ?)`, note.Kind, note.Key, encodeNote(note))
		c.notes[note.Kind]++
	}
	if c.notes[note.Kind] == 0 {
		delete(c.notes, note.Kind)
	}
}
