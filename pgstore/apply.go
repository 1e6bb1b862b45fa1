package pgstore

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"time"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

var errCannotShare = errors.New("the batch needs the writer's lock to itself")

func (s *pgStore) Apply(ctx context.Context, batch *store.Batch) (store.Applied, error) {
	applied, err := s.commit(ctx, batch)
	if codeOf(err) == noPrivilege {
		err = fmt.Errorf("the index is %w for this role: %w", store.ErrReadOnly, err)
	}
	return applied, err
}

// commit holds the writer's lock for one transaction. That lock, and not a unique
// index, is what keeps a key to one picture across shards.
func (s *pgStore) commit(ctx context.Context, batch *store.Batch) (store.Applied, error) {
	reserved, err := s.reserveIDs(ctx, batch)
	if err != nil {
		return store.Applied{}, err
	}
	var applied store.Applied
	sharing := onlyRestores(batch)
	write := func(t *tx) error {
		t.sharing = sharing
		if err := t.beginWriting(); err != nil {
			return err
		}
		applied, err = batch.ApplyParts(func(part *store.Batch) (*store.Changes, error) {
			return t.apply(part, reserved)
		})
		return err
	}
	err = s.transact(ctx, beginWrite, write)
	if sharing && (errors.Is(err, errCannotShare) || codeOf(err) == notUnique) {
		sharing = false
		err = s.transact(ctx, beginWrite, write)
	}
	if err != nil {
		return store.Applied{}, err
	}
	return applied, nil
}

// onlyRestores reports whether a batch is part of a copy. Those share the lock as long as they
// only add rows to one node, where the unique indexes catch any clash between them.
func onlyRestores(b *store.Batch) bool {
	others := *b
	others.Puts = nil
	isPlain := func(put store.Put) bool { return !put.Restore }
	return reflect.ValueOf(others).IsZero() && !slices.ContainsFunc(b.Puts, isPlain)
}

// reserveIDs returns the id that each put gets if it adds a picture. They are committed
// first, since a shard may commit a picture although the coordinator then fails.
func (s *pgStore) reserveIDs(ctx context.Context, batch *store.Batch) ([]store.ID, error) {
	reserved := make([]store.ID, len(batch.Puts))
	var adding []int
	for i := range batch.Puts {
		if batch.Puts[i].Record.ID == 0 {
			adding = append(adding, i)
		}
	}
	if batch.HighestID() == 0 && len(adding) == 0 {
		return reserved, nil
	}
	const raise = `UPDATE huedex.state SET last_id = greatest(last_id, $1) + $2
		WHERE last_id < $1 OR $2 > 0 RETURNING last_id - $2`
	err := s.transact(ctx, beginWrite, func(t *tx) error {
		t.eachRow(raise, arguments{batch.HighestID(), int64(len(adding))}, func(id store.ID, _ [][]byte) error {
			for n, i := range adding {
				reserved[i] = id + 1 + store.ID(n)
			}
			return nil
		})
		return nil
	})
	return reserved, err
}

// beginWriting takes the writer's lock, and reads the layout under it.
func (t *tx) beginWriting() error {
	if t.options.Waiting != nil {
		defer time.AfterFunc(2*time.Second, t.tellWhoWrites).Stop()
	}
	t.lock()
	l, err := t.layout()
	switch {
	case err != nil:
		return err
	case l.version < len(migrations()):
		return fmt.Errorf("the index has schema %d, and is %w until its owner opens it with this version of huedex",
			l.version, store.ErrReadOnly)
	case t.sharing && l.shards > 0:
		return errCannotShare
	}
	return nil
}

func (t *tx) tellWhoWrites() {
	var holder string
	const query = `SELECT application_name FROM pg_locks JOIN pg_stat_activity USING (pid)
		WHERE locktype = 'advisory' AND granted AND datname = current_database()
		AND classid::bigint << 32 | objid::bigint = $1`
	err := t.pool.QueryRow(t.ctx, query, int64(writerLock)).Scan(&holder)
	if err == nil && holder != t.pool.Config().ConnConfig.RuntimeParams["application_name"] {
		t.options.Waiting(holder)
	}
}

func (t *tx) apply(batch *store.Batch, reserved []store.ID) (*store.Changes, error) {
	pictures, lacks, err := t.picturesOf(batch)
	if err != nil {
		return nil, err
	}
	if t.sharing && len(pictures) > 0 {
		return nil, errCannotShare
	}
	l := t.known
	changes, err := batch.Resolve(store.Base{
		Columns: l.storeColumns(), Folders: l.folders, LastFolder: l.lastFolder, Pictures: pictures, Reserved: reserved,
	})
	if err != nil {
		return nil, err
	}
	addedBits, err := t.writeColumns(changes.Columns)
	if err != nil {
		return nil, err
	}
	for id := range lacks {
		lacks[id] |= addedBits
	}
	t.writeFolders(changes)
	if err := t.writeChanges(changes.Pictures, lacks); err != nil {
		return nil, err
	}
	if err := t.writeSkips(changes); err != nil {
		return nil, err
	}
	if err := t.dropFolders(batch.DropFolders); err != nil {
		return nil, err
	}
	if err := t.writeNotes(batch.Notes); err != nil {
		return nil, err
	}
	ids := lists.Map(changes.Pictures, func(picture *store.Change) store.ID { return picture.ID })
	return changes, t.addToFeed(ids, batch.Notes)
}

// picturesOf reads the pictures that a batch names by id or by key, with the field lacks of each.
func (t *tx) picturesOf(batch *store.Batch) (records []store.Record, lacks map[store.ID]int64, err error) {
	lacks = map[store.ID]int64{}
	add := func(p picture) {
		records = append(records, p.Record)
		lacks[p.ID] = p.lacks
	}
	if ids := batch.PictureIDs(); len(ids) > 0 {
		t.eachPicture(selectPictures+"id = ANY($1)", arguments{numbers(ids)}, add)
	}
	places := make([][16]byte, len(batch.Puts))
	for i := range batch.Puts {
		places[i] = placeOf(batch.Puts[i].Record.Folder, batch.Puts[i].Record.Key)
	}
	if len(places) > 0 {
		t.eachPicture(selectPictures+"place = ANY($1) AND NOT missing", arguments{uuids(places)}, add)
	}
	err = t.send()
	return records, lacks, err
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

// writeColumns makes the index have these columns, and returns the bits of the new ones.
func (t *tx) writeColumns(wanted []store.Column) (addedBits int64, err error) {
	l := t.known
	// What a dropped column leaves in its slot goes when its rows are next written.
	l.columns = slices.DeleteFunc(l.columns, func(c column) bool {
		dropped := !slices.Contains(wanted, c.Column)
		if dropped {
			t.queue("DELETE FROM huedex.columns WHERE serial = $1", c.serial)
		}
		return dropped
	})
	for _, added := range wanted[len(l.columns):] {
		l.lastColumn++
		c := column{Column: added, serial: l.lastColumn, slot: l.freeSlot(), vectorSlot: noVector}
		if c.slot >= slots {
			return 0, fmt.Errorf("an index in PostgreSQL stores at most %d methods", slots)
		}
		if embedder := t.embedder(added); embedder != nil {
			c.vectorSlot = l.freeVectorSlot(embedder.Dimensions())
		}
		l.columns = append(l.columns, c)
		addedBits |= c.bit()
		t.queue("INSERT INTO huedex.columns VALUES ($1, $2, $3, $4, $5, $6, $7)",
			c.serial, c.Spec, c.Version, c.Pipeline, c.Width, c.slot, c.vectorSlot)
	}
	if addedBits != 0 {
		t.queue("UPDATE huedex.state SET last_column = $1", l.lastColumn)
		t.queue("UPDATE huedex.pictures SET lacks = lacks | $1", addedBits)
	}
	return addedBits, nil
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

func (t *tx) writeFolders(changes *store.Changes) {
	if changes.LastFolder > t.known.lastFolder {
		t.queue("UPDATE huedex.state SET last_folder = $1", changes.LastFolder)
	}
	for _, folder := range changes.Folders {
		if !slices.Contains(changes.Applied.Folders, folder.ID) {
			continue
		}
		exclude := make([][]byte, len(folder.Exclude))
		for i, glob := range folder.Exclude {
			exclude[i] = []byte(glob)
		}
		t.queue(`INSERT INTO huedex.folders VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (id) DO UPDATE SET host = $2, path = $3, exclude = $4, offline = $5`,
			folder.ID, []byte(folder.Host), []byte(folder.Path), exclude, folder.Offline)
	}
}

func (t *tx) writeSkips(changes *store.Changes) error {
	old := make([][16]byte, len(changes.OldSkips))
	for i, key := range changes.OldSkips {
		old[i] = placeOf(key.Folder, key.Key)
	}
	if len(old) > 0 {
		t.queue("DELETE FROM huedex.skips WHERE place = ANY($1)", uuids(old))
	}
	if len(changes.NewSkips) == 0 {
		return nil
	}
	return t.copyInto("skips", placeFields+", stamp, kind, reason", func(w *copyWriter) error {
		for _, skip := range changes.NewSkips {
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
	pages := t.known.onEachNode("SELECT id FROM node.entries WHERE folder = ANY($1) AND id > $2" + page)
	for last := store.ID(0); ; {
		ids, err := t.ids("SELECT id FROM ("+pages+") AS pages"+page, numbers(folders), last)
		if err != nil || len(ids) == 0 {
			return err
		}
		for _, table := range pictureTables {
			t.deleteFrom(table, ids)
		}
		if err := t.addToFeed(ids, nil); err != nil {
			return err
		}
		last = ids[len(ids)-1]
	}
}

func (t *tx) deleteFrom(table string, ids []store.ID) {
	if len(ids) > 0 {
		t.queue("DELETE FROM huedex."+table+" WHERE id = ANY($1)", numbers(ids))
	}
}
