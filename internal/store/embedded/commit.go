package embedded

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	sqlite3 "modernc.org/sqlite/lib"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/segment"
	"github.com/huedex/huedex/internal/store/embedded/wire"
	"github.com/huedex/huedex/method"
)

// commit is one transaction of the writer. Its state is the one to come.
type commit struct {
	*state
	ctx   context.Context
	store *diskStore
	tx    *transaction
	base  *snapshot
	// edits are the new marks of the parts that change.
	edits map[*part]*marks
	// created and dropped are the segments with files that come and go.
	created, dropped []segment.Name
}

func (s *diskStore) Apply(ctx context.Context, batch *store.Batch) (store.Applied, error) {
	var applied store.Applied
	err := s.write(ctx, func(c *commit) (err error) {
		applied, err = batch.ApplyParts(func(part *store.Batch) (*store.Changes, error) {
			return c.apply(part, batch.MoreTags != nil)
		})
		return err
	})
	if err != nil {
		return store.Applied{}, err
	}
	return applied, nil
}

// write makes one commit of what change does.
func (s *diskStore) write(ctx context.Context, change func(*commit) error) error {
	if s.unwritable != nil {
		return s.unwritable
	}
	unlock, err := s.lockWriter(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	err = s.writeLocked(ctx, change)
	if hasCode(err, sqlite3.SQLITE_READONLY) && s.mayWrite(catalogFile, logFile, sharedFile) {
		return damagedCatalog(s.dir, "its header forbids writing")
	}
	return err
}

func (s *diskStore) writeLocked(ctx context.Context, change func(*commit) error) error {
	tx, base, err := s.begin(readWrite)
	if err != nil {
		return err
	}
	s.committing.Store(true)
	defer s.committing.Store(false)
	c := &commit{state: base.next(), ctx: ctx, store: s, tx: tx, base: base, edits: map[*part]*marks{}}
	if err := c.run(change); err != nil {
		return err
	}
	s.spareDue.Store(true)
	// If this fails, the notice makes the next reader try.
	_ = s.refresh()
	s.removeSegments(c.dropped)
	return nil
}

func (c *commit) run(change func(*commit) error) error {
	defer c.base.release()
	defer c.tx.end()
	if c.base.format == 1 {
		c.tx.exec(notesTable)
		c.tx.exec(`UPDATE state SET format = ?`, formatVersion)
	}
	err := segment.Guard(func() error { return change(c) })
	if err == nil {
		err = c.finish()
	}
	if err != nil {
		c.store.removeSegments(c.created)
		return err
	}
	// A commit that reports failure may still be on the disk, so its files stay for Tidy to judge.
	return c.tx.explain(c.store.disk.Commit(c.tx.tx))
}

// finish writes the marks and the state, and tells readers that a commit is coming.
func (c *commit) finish() error {
	for p, edited := range c.edits {
		if edited.dead.Count(p.Count) == p.Count {
			c.drop(p)
			continue
		}
		edited.changed = c.version
		c.segments[c.position(p.Name)].changed = c.version
		c.tx.exec(`UPDATE segments SET changed = ?, marks = ? WHERE name = ?`,
			c.version, edited.encodeMarks(), int64(p.Name))
	}
	c.tx.exec(`UPDATE state SET data = ?`, c.encode())
	if err := cmp.Or(c.tx.err, c.ctx.Err()); err != nil {
		return err
	}
	return c.store.announce(c.version)
}

// removeSegments leaves to a later Tidy what it cannot remove, as when Windows finds a file in use.
func (s *diskStore) removeSegments(names []segment.Name) {
	for _, name := range names {
		_ = s.disk.Remove(s.path(name.File()))
	}
}

// marksOf returns a part's marks as they are so far, read-only.
func (c *commit) marksOf(p *part) *marks {
	if edited := c.edits[p]; edited != nil {
		return edited
	}
	return &p.marks
}

func (c *commit) edit(p *part) *marks {
	if c.edits[p] == nil {
		c.edits[p] = p.editable(p.Count)
	}
	return c.edits[p]
}

func (c *commit) drop(p *part) {
	delete(c.edits, p)
	i := c.position(p.Name)
	c.segments = slices.Delete(c.segments, i, i+1)
	c.tx.exec(`DELETE FROM segments WHERE name = ?`, int64(p.Name))
	c.tx.exec(`DELETE FROM ledgers WHERE name = ?`, int64(p.Name))
	if p.inline == nil {
		c.dropped = append(c.dropped, p.Name)
	}
}

func (c *commit) add(b *built) {
	if b.inline == nil {
		c.created = append(c.created, b.Name)
	}
	b.marks.changed = c.version
	c.segments = append(c.segments, listed{b.Name, c.version})
	c.tx.exec(`INSERT INTO segments VALUES (?, ?, ?, ?, nullif(?, x''))`,
		int64(b.Name), c.version, b.Encode(), b.marks.encodeMarks(), b.inline)
	c.tx.exec(`INSERT INTO ledgers VALUES (?, ?)`, int64(b.Name), b.backup)
}

// apply writes a batch. If that is streamed, further parts may follow in the same commit.
func (c *commit) apply(batch *store.Batch, streamed bool) (*store.Changes, error) {
	base, oldRows, err := c.baseOf(batch)
	if err != nil {
		return nil, err
	}
	changes, err := batch.Resolve(base)
	if err != nil {
		return nil, err
	}
	c.setColumns(changes.Columns)
	c.folders, c.lastFolder = changes.Folders, changes.LastFolder
	c.lastID = changes.LastID
	rows := c.changePictures(changes.Pictures, oldRows)
	for _, key := range changes.OldSkips {
		c.deleteSkip(key)
	}
	for _, skip := range changes.NewSkips {
		c.addSkip(skip)
	}
	for _, folder := range batch.DropFolders {
		c.dropFolder(folder)
	}
	for _, note := range batch.Notes {
		c.putNote(note)
	}
	if !streamed {
		rows = c.absorbSmallSegments(rows)
	}
	for chunk := range slices.Chunk(rows, method.MaxSegmentRows) {
		b, err := c.store.build(c.ctx, chunk, c.columns, rowRef.cell)
		if err != nil {
			return nil, err
		}
		c.add(b)
	}
	if streamed {
		for p := range c.edits {
			p.evict()
		}
	}
	return changes, cmp.Or(c.tx.err, c.ctx.Err())
}

// baseOf reads the pictures that a batch names, and returns where their rows are too.
func (c *commit) baseOf(batch *store.Batch) (store.Base, map[store.ID]rowRef, error) {
	base := store.Base{Columns: c.storeColumns(), Folders: c.folders, LastFolder: c.lastFolder, LastID: c.lastID}
	rows := map[store.ID]rowRef{}
	for _, id := range batch.PictureIDs() {
		if at, found := c.base.locate(id); found {
			rows[id] = at
		}
	}
	for i := range batch.Puts {
		for at := range c.base.withKey(batch.Puts[i].Record.Folder, batch.Puts[i].Record.Key) {
			if !at.isMissing() {
				rows[at.id()] = at
			}
		}
	}
	base.Pictures = make([]store.Record, 0, len(rows))
	for id, at := range rows {
		if c.marksOf(at.part).isDead(at.row) {
			return base, nil, fmt.Errorf("picture %v is changed in two parts of one batch", id)
		}
		base.Pictures = append(base.Pictures, at.record())
	}
	return base, rows, nil
}

// changePictures marks the old rows, and returns the new ones that are to be written.
func (c *commit) changePictures(pictures []*store.Change, oldRows map[store.ID]rowRef) []newRow {
	rows := make([]newRow, 0, len(pictures))
	var encoded wire.Encoder
	for _, picture := range pictures {
		old := oldRows[picture.ID]
		if picture.Deleted {
			c.deletePicture(old)
			continue
		}
		if picture.ReducedCopy != nil {
			c.putReducedCopy(picture.ID, picture.ReducedCopy)
		}
		encoded = encoded[:0]
		segment.EncodeRecord(&encoded, &picture.Record)
		sameDescriptors := !picture.NewContent && picture.Descriptors == nil
		if sameDescriptors && bytes.Equal(encoded, old.part.reader.Encoded(old.row)) {
			c.edit(old.part).setMissing(old.row, picture.Missing)
			continue
		}
		if picture.Stored {
			c.edit(old.part).kill(old.row)
		}
		row := newRow{id: picture.ID, record: bytes.Clone(encoded), missing: picture.Missing}
		row.fresh = picture.Descriptors
		if !picture.NewContent {
			row.old = old
		}
		rows = append(rows, row)
	}
	return rows
}

func (c *commit) deletePicture(at rowRef) {
	c.edit(at.part).kill(at.row)
	if c.tablesVersion > 0 {
		c.putReducedCopy(at.id(), nil)
	}
}

// dropFolder deletes a folder's skips, and those of its pictures that the batch has not rewritten.
func (c *commit) dropFolder(folder store.FolderID) {
	c.deleteSkipsOf(folder)
	for _, p := range c.base.parts {
		for row := range p.reader.Match(store.Under{Folder: folder}).Rows(p.Count) {
			if !c.marksOf(p).isDead(row) && c.ctx.Err() == nil {
				c.deletePicture(rowRef{p, row})
			}
		}
	}
}

// absorbSmallSegments adds to new rows those of each inline segment that is not far larger.
// That keeps inline segments few, and copies a row only a few times.
func (c *commit) absorbSmallSegments(rows []newRow) []newRow {
	for _, p := range slices.Backward(c.base.parts) {
		if p.inline != nil && p.liveCount < 2*len(rows) {
			rows = appendLive(rows, p, c.marksOf(p), p.reader.Encoded)
			c.drop(p)
		}
	}
	sortRows(rows)
	return rows
}
