package embedded

import (
	"bytes"
	"fmt"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/wire"
)

// This file reads and writes what the catalog holds in tables and not in a snapshot:
// reduced copies, skips and notes. Each change of them sets the state's tablesVersion.

// encodeCopy includes the id, since SQLite has no checksum of its own on a row's key.
func encodeCopy(id store.ID, data []byte) []byte {
	e := make(wire.Encoder, 0, len(data)+16)
	e.Word(uint64(id))
	return append(e, data...).Seal()
}

func decodeCopy(sealed []byte) (id store.ID, data []byte, sound bool) {
	d := wire.Unseal(sealed)
	id = store.ID(d.Word())
	return id, d.Rest, !d.Failed
}

func (v *view) ReducedCopy(id store.ID) ([]byte, error) {
	if v.tablesVersion == 0 {
		return nil, nil
	}
	var data, sealed []byte
	err := v.query(`SELECT data FROM copies WHERE id = ?`, []any{id}, []any{&sealed}, func() error {
		owner, decoded, sound := decodeCopy(sealed)
		if !sound || owner != id {
			return fmt.Errorf("%w: the reduced copy of picture %v fails its checksum", store.ErrDamaged, id)
		}
		data = decoded
		return nil
	})
	return data, err
}

// putReducedCopy deletes the copy if data is empty.
func (c *commit) putReducedCopy(id store.ID, data []byte) {
	c.tablesVersion = c.version
	if len(data) == 0 {
		c.tx.exec(`DELETE FROM copies WHERE id = ?`, id)
	} else {
		c.tx.exec(`INSERT OR REPLACE INTO copies VALUES (?, ?)`, id, encodeCopy(id, data))
	}
}

// dirsWithSkips spares a query for each of the other directories. The set is shared.
func (v *view) dirsWithSkips(folder store.FolderID) (map[string]bool, error) {
	if len(v.skipped) == 0 {
		return nil, nil
	}
	if cached, ok := v.skipDirs.Load(folder); ok {
		return cached.(map[string]bool), nil
	}
	dirs := map[string]bool{}
	var dir string
	err := v.query(`SELECT DISTINCT dir FROM skips WHERE folder = ?`, []any{folder}, []any{&dir}, func() error {
		dirs[dir] = true
		return nil
	})
	if err == nil {
		v.skipDirs.Store(folder, dirs)
	}
	return dirs, err
}

func (v *view) skippedFiles(folder store.FolderID, dir string) (files []store.File, err error) {
	dirs, err := v.dirsWithSkips(folder)
	if err != nil || !dirs[dir] {
		return nil, err
	}
	var key string
	var stamp int64
	const query = `SELECT key, stamp FROM skips WHERE folder = ? AND dir = ?`
	err = v.query(query, []any{folder, dir}, []any{&key, &stamp}, func() error {
		_, name := store.SplitKey(key)
		files = append(files, store.File{Name: name, Stamp: store.Stamp(stamp)})
		return nil
	})
	return files, err
}

func (v *view) Skips(limit int) (skips []store.Skip, err error) {
	if len(v.skipped) == 0 {
		return nil, nil
	}
	var skip store.Skip
	var stamp int64
	const query = `SELECT folder, key, stamp, kind, reason FROM skips WHERE kind <> '' ORDER BY folder, key LIMIT ?`
	fields := []any{&skip.Folder, &skip.Key, &stamp, &skip.Kind, &skip.Reason}
	err = v.query(query, []any{orUnlimited(limit)}, fields, func() error {
		skip.Stamp = store.Stamp(stamp)
		skips = append(skips, skip)
		return nil
	})
	return skips, err
}

func (c *commit) addSkip(skip store.Skip) {
	dir, _ := store.SplitKey(skip.Key)
	c.tx.exec(`INSERT INTO skips VALUES (?, ?, ?, ?, ?, ?)`,
		skip.Folder, dir, skip.Key, int64(skip.Stamp), skip.Kind, skip.Reason)
	c.count(c.skipped, skip.Kind, 1)
}

func (c *commit) deleteSkip(key store.FileKey) {
	if len(c.skipped) > 0 {
		dir, _ := store.SplitKey(key.Key)
		c.deleteCounted(c.skipped, `skips WHERE folder = ? AND dir = ? AND key = ?`, key.Folder, dir, key.Key)
	}
}

func (c *commit) deleteSkipsOf(folder store.FolderID) {
	c.deleteCounted(c.skipped, `skips WHERE folder = ?`, folder)
}

// deleteCounted deletes rows of a table that has a kind, and takes them off the counts by kind.
func (c *commit) deleteCounted(counts map[string]int, rows string, args ...any) {
	var kind string
	found := false
	// Looking first is quicker than RETURNING when there is nothing to delete, as there mostly is.
	c.tx.keep(c.tx.each(`SELECT kind FROM `+rows, args, []any{&kind}, func() error {
		c.count(counts, kind, -1)
		found = true
		return nil
	}))
	if found {
		c.tx.exec(`DELETE FROM `+rows, args...)
	}
}

func (c *commit) count(counts map[string]int, kind string, change int) {
	c.tablesVersion = c.version
	counts[kind] += change
	if counts[kind] <= 0 {
		delete(counts, kind)
	}
}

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
	for _, key := range keys {
		if last := v.lastNote.Load(); last != nil && last.Kind == kind && last.Key == key {
			values[key] = bytes.Clone(last.Value)
			continue
		}
		notes, err := v.notesWhere(`kind = ? AND key = ?`, kind, key)
		if err != nil {
			return nil, err
		}
		for _, note := range notes {
			values[key] = bytes.Clone(note.Value)
			v.lastNote.Store(&note)
		}
	}
	return values, nil
}

func (v *view) ListNotes(kind string) ([]store.Note, error) {
	switch {
	case kind == "" && len(v.notes) > 0:
		return v.notesWhere(`true ORDER BY kind, key`)
	case v.notes[kind] > 0:
		return v.notesWhere(`kind = ? ORDER BY key`, kind)
	}
	return nil, nil
}

func (v *view) notesWhere(condition string, args ...any) (notes []store.Note, err error) {
	var kind, key string
	var sealed []byte
	query := `SELECT kind, key, data FROM notes WHERE ` + condition
	err = v.query(query, args, []any{&kind, &key, &sealed}, func() error {
		note, sound := decodeNote(sealed)
		if !sound || note.Kind != kind || note.Key != key {
			return v.tx.damaged("a note")
		}
		notes = append(notes, note)
		return nil
	})
	return notes, err
}

func (c *commit) putNote(note store.Note) {
	c.deleteCounted(c.notes, `notes WHERE kind = ? AND key = ?`, note.Kind, note.Key)
	if note.Value != nil {
		c.tx.exec(`INSERT INTO notes VALUES (?, ?, ?)`, note.Kind, note.Key, encodeNote(note))
		c.count(c.notes, note.Kind, 1)
	}
}
