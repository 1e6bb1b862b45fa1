package pgstore

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"time"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

// Apply holds the writer's lock for one transaction. That lock, and not a unique
// index, is what keeps a key to one picture across shards.
func (s *pgStore) Apply(ctx context.Context, batch *store.Batch) (applied store.Applied, err error) {
	if err := batch.CheckNames(); err != nil {
		return applied, err
	}
	reserved, err := s.reserve(ctx, batch)
	if err != nil {
		return applied, err
	}
	write := func(sharing bool) error {
		return s.transact(ctx, beginWrite, func(t *tx) (err error) {
			t.sharing = sharing
			if err := t.beginWriting(); err != nil {
				return err
			}
			applied, err = t.apply(batch, reserved)
			return err
		})
	}
	sharing := onlyRestores(batch)
	if err = write(sharing); sharing && (errors.Is(err, errCannotShare) || codeOf(err) == notUnique) {
		err = write(false)
	}
	if err != nil {
		return store.Applied{}, err
	}
	return applied, nil
}

// onlyRestores reports whether a batch is part of a copy. Those share the lock as long as they
// only add rows to one node, where the unique indexes catch any clash between them.
func onlyRestores(b *store.Batch) bool {
	others := len(b.AddColumns) + len(b.DropColumns) + len(b.Folders) + len(b.DropFolders) +
		len(b.Tags) + len(b.Properties) + len(b.Notes) + len(b.Gone) + len(b.Delete) + len(b.Skips) + len(b.Unskip)
	return others == 0 && !slices.ContainsFunc(b.Puts, func(put store.Put) bool { return !put.Restore })
}

var errCannotShare = errors.New("the batch needs the writer's lock to itself")

// reserve returns the id that each put gets if it adds a picture. They are committed
// first, since a shard may commit a picture although the coordinator then fails.
func (s *pgStore) reserve(ctx context.Context, batch *store.Batch) ([]store.ID, error) {
	least, wanted := batch.ReserveIDs, store.ID(0)
	for i := range batch.Puts {
		if put := &batch.Puts[i]; put.Record.ID == 0 {
			wanted++
		} else if put.Restore {
			least = max(least, put.Record.ID)
		}
	}
	var last store.ID
	if least > 0 || wanted > 0 {
		err := s.transact(ctx, beginWrite, func(t *tx) error {
			t.each("UPDATE huedex.state SET last_id = greatest(last_id, $1) + $2 WHERE last_id < $1 OR $2 > 0 RETURNING last_id",
				arguments{least, wanted}, []any{&last}, func() error { return nil })
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	reserved := make([]store.ID, len(batch.Puts))
	for i := len(reserved) - 1; i >= 0; i-- {
		if batch.Puts[i].Record.ID == 0 {
			reserved[i], last = last, last-1
		}
	}
	return reserved, nil
}

// beginWriting takes the writer's lock, and reads the layout under it.
func (t *tx) beginWriting() error {
	if t.options.Waiting != nil {
		defer time.AfterFunc(2*time.Second, t.tellWhoWrites).Stop()
	}
	t.lock()
	l, err := t.layout()
	if err == nil && l.version < len(migrations()) {
		return fmt.Errorf("the index has schema %d, and is %w until its owner opens it with this version of huedex",
			l.version, store.ErrReadOnly)
	}
	if err == nil && t.sharing && l.shards > 0 {
		return errCannotShare
	}
	return err
}

func (t *tx) tellWhoWrites() {
	var holder string
	err := t.pool.QueryRow(t.ctx, `SELECT application_name FROM pg_locks JOIN pg_stat_activity USING (pid)
		WHERE locktype = 'advisory' AND granted AND datname = current_database() AND classid::bigint << 32 | objid::bigint = $1`, int64(writerLock)).Scan(&holder)
	if err == nil && holder != t.pool.Config().ConnConfig.RuntimeParams["application_name"] {
		t.options.Waiting(holder)
	}
}

func (t *tx) apply(batch *store.Batch, reserved []store.ID) (applied store.Applied, err error) {
	if err := t.changeColumns(batch.AddColumns, batch.DropColumns); err != nil {
		return applied, err
	}
	for _, folder := range batch.Folders {
		applied.Folders = append(applied.Folders, t.putFolder(folder))
	}
	if applied.Puts, err = t.changePictures(batch, reserved); err != nil {
		return applied, err
	}
	if err := t.changeSkips(batch, applied.Puts); err != nil {
		return applied, err
	}
	if err := t.writeNotes(batch.Notes); err != nil {
		return applied, err
	}
	return applied, t.dropFolders(batch.DropFolders)
}

func (t *tx) embedder(c store.Column) method.Embedder {
	if t.options.Resolve != nil {
		if m, known := t.options.Resolve(c); known {
			embedder, _ := m.(method.Embedder)
			return embedder
		}
	}
	return nil
}

func (t *tx) changeColumns(add, drop []store.Column) error {
	l := t.known
	// What a dropped column leaves in its slot goes when its rows are next written.
	l.columns = slices.DeleteFunc(l.columns, func(c column) bool {
		dropped := slices.Contains(drop, c.Column)
		if dropped {
			t.queue("DELETE FROM huedex.columns WHERE serial = $1", c.serial)
		}
		return dropped
	})
	before := bitsOf(l.columns)
	for _, added := range add {
		if _, stored := l.column(added); stored || slices.Contains(drop, added) {
			continue
		}
		l.lastColumn++
		c := column{Column: added, serial: l.lastColumn, slot: l.freeSlot(), vectorSlot: noVector}
		if added.Width <= 0 {
			return fmt.Errorf("column %s has no width", added.Spec)
		} else if c.slot >= slots {
			return fmt.Errorf("an index in PostgreSQL stores at most %d methods", slots)
		}
		if embedder := t.embedder(added); embedder != nil {
			c.vectorSlot = l.freeVectorSlot(embedder.Dimensions())
		}
		l.columns = append(l.columns, c)
		t.queue("INSERT INTO huedex.columns VALUES ($1, $2, $3, $4, $5, $6, $7)", c.serial, c.Spec, c.Version, c.Pipeline, c.Width, c.slot, c.vectorSlot)
	}
	if added := bitsOf(l.columns) &^ before; added != 0 {
		t.queue("UPDATE huedex.state SET last_column = $1", l.lastColumn)
		t.queue("UPDATE huedex.pictures SET lacks = lacks | $1", added)
	}
	return nil
}

func (l *layout) freeSlot() int { return bits.TrailingZeros64(^uint64(bitsOf(l.columns))) }

func (l *layout) freeVectorSlot(dimensions int) int {
	for slot, room := range vectorSlots {
		if room >= dimensions && !slices.ContainsFunc(l.columns, func(c column) bool { return c.vectorSlot == slot }) {
			return slot
		}
	}
	return noVector
}

func (t *tx) putFolder(folder store.Folder) store.FolderID {
	l := t.known
	if folder.ID == 0 {
		folder.ID = l.lastFolder + 1
		if i := slices.IndexFunc(l.folders, func(f store.Folder) bool { return f.Host == folder.Host && f.Path == folder.Path }); i >= 0 {
			folder.ID = l.folders[i].ID
		}
	}
	if folder.ID > l.lastFolder {
		l.lastFolder = folder.ID
		t.queue("UPDATE huedex.state SET last_folder = $1", folder.ID)
	}
	l.folders = append(slices.DeleteFunc(l.folders, func(f store.Folder) bool { return f.ID == folder.ID }), folder)
	exclude := make([][]byte, len(folder.Exclude))
	for i, glob := range folder.Exclude {
		exclude[i] = []byte(glob)
	}
	t.queue("INSERT INTO huedex.folders VALUES ($1, $2, $3, $4, $5) ON CONFLICT (id) DO UPDATE SET host = $2, path = $3, exclude = $4, offline = $5",
		folder.ID, []byte(folder.Host), []byte(folder.Path), exclude, folder.Offline)
	return folder.ID
}

func (t *tx) changeSkips(batch *store.Batch, written []store.Written) error {
	var forgotten [][16]byte
	for i := range batch.Puts {
		if record := &batch.Puts[i].Record; written[i].ID != 0 {
			forgotten = append(forgotten, placeOf(record.Folder, record.Key))
		}
	}
	added := map[[16]byte]store.Skip{}
	for _, skip := range batch.Skips {
		if place := placeOf(skip.Folder, skip.Key); t.known.hasFolder(skip.Folder) {
			forgotten, added[place] = append(forgotten, place), skip
		}
	}
	for _, skip := range batch.Unskip {
		place := placeOf(skip.Folder, skip.Key)
		forgotten = append(forgotten, place)
		delete(added, place)
	}
	if len(forgotten) > 0 {
		t.queue("DELETE FROM huedex.skips WHERE place = ANY($1)", uuids(forgotten))
	}
	if len(added) == 0 {
		return nil
	}
	return t.copyInto("skips", "place, dir_place, folder, key, dir, stamp, kind, reason", func(w *copyWriter) error {
		for _, skip := range added {
			w.row()
			w.place(skip.Folder, skip.Key)
			w.int64(int64(skip.Stamp))
			w.text(skip.Kind)
			w.text(skip.Reason)
		}
		return nil
	})
}

func (t *tx) dropFolders(folders []store.FolderID) error {
	if len(folders) == 0 {
		return nil
	}
	t.queue("DELETE FROM huedex.folders WHERE id = ANY($1)", numbers(folders))
	t.queue("DELETE FROM huedex.skips WHERE folder = ANY($1)", numbers(folders))
	// A join would have the coordinator delete a shard's rows one by one.
	const page = " ORDER BY id LIMIT 50000"
	query := "SELECT id FROM (" + t.known.onEachNode("SELECT id FROM node.entries WHERE folder = ANY($1) AND id > $2"+page) + ") AS pages" + page
	for last := store.ID(0); ; {
		var ids []store.ID
		t.eachRow(query, arguments{numbers(folders), last}, func(id store.ID, _ [][]byte) error {
			ids = append(ids, id)
			return nil
		})
		if err := t.send(); err != nil || len(ids) == 0 {
			return err
		}
		for _, table := range pictureTables {
			t.deleteFrom(table, ids)
		}
		last = ids[len(ids)-1]
	}
}

func (t *tx) deleteFrom(table string, ids []store.ID) {
	if len(ids) > 0 {
		t.queue("DELETE FROM huedex."+table+" WHERE id = ANY($1)", numbers(ids))
	}
}
