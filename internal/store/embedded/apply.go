package embedded

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/huedex/huedex/internal/store"
)

// editor applies a batch. The pictures that it rewrites wait in pending, where
// they hide their old rows until the batch is flushed.
type editor struct {
	*commit
	pending map[store.ID]*pending
	// present has the pending pictures that are not missing.
	present map[fullKey]*pending
}

type fullKey struct {
	folder store.FolderID
	key    string
}

type pending struct {
	store.Record
	// old is the row that it replaces, if any. Unless the content is new, it has the other descriptors.
	old        place
	newContent bool
	// fresh has the batch's descriptors, by position in the state's columns.
	fresh [][]byte
}

func (s *diskStore) Apply(ctx context.Context, batch *store.Batch) (store.Applied, error) {
	var applied store.Applied
	err := s.write(ctx, func(c *commit) {
		e := &editor{c, make(map[store.ID]*pending, len(batch.Puts)), make(map[fullKey]*pending, len(batch.Puts))}
		applied = e.apply(batch)
		e.flush()
	})
	if err != nil {
		return store.Applied{}, err
	}
	return applied, nil
}

func (e *editor) apply(batch *store.Batch) (applied store.Applied) {
	must(batch.CheckNames())
	for _, added := range batch.AddColumns {
		if added.Width <= 0 {
			must(fmt.Errorf("column %s has no width", added.Spec))
		}
		if e.serial(added) == 0 {
			e.lastColumn++
			e.columns = append(e.columns, column{added, e.lastColumn})
		}
	}
	e.columns = slices.DeleteFunc(e.columns, func(c column) bool { return slices.Contains(batch.DropColumns, c.Column) })
	for _, folder := range batch.Folders {
		applied.Folders = append(applied.Folders, e.putFolder(folder))
	}
	e.lastID = max(e.lastID, batch.ReserveIDs)
	applied.Puts = make([]store.Written, len(batch.Puts))
	for i := range batch.Puts {
		applied.Puts[i] = e.put(&batch.Puts[i])
	}
	for _, change := range batch.Tags {
		e.changeTags(change)
	}
	for _, change := range batch.Properties {
		if p := e.rewrite(change.ID); p != nil {
			if change.Clear {
				p.Properties = nil
			}
			p.Properties = withTags(p.Properties, change.Set)
		}
	}
	for _, id := range batch.Gone {
		e.markMissing(id)
	}
	for _, id := range batch.Delete {
		e.delete(id)
	}
	for _, skip := range batch.Skips {
		e.skip(skip)
	}
	for _, skip := range batch.Unskip {
		e.unskip(skip.Folder, skip.Key)
	}
	for _, folder := range batch.DropFolders {
		e.dropFolder(folder)
	}
	for _, note := range batch.Notes {
		e.putNote(note)
	}
	return applied
}

func (e *editor) putFolder(folder store.Folder) store.FolderID {
	if folder.ID == 0 {
		folder.ID = e.lastFolder + 1
		if i := slices.IndexFunc(e.folders, func(f store.Folder) bool { return f.Host == folder.Host && f.Path == folder.Path }); i >= 0 {
			folder.ID = e.folders[i].ID
		}
	}
	e.lastFolder = max(e.lastFolder, folder.ID)
	if i, found := e.findFolder(folder.ID); found {
		e.folders[i] = folder
	} else {
		e.folders = slices.Insert(e.folders, i, folder)
	}
	return folder.ID
}

// stored finds a picture's old row, unless this batch has deleted it.
func (e *editor) stored(id store.ID) (place, bool) {
	at, found := e.base.locate(id)
	return at, found && !e.marksOf(at.part).isDead(at.row)
}

// rewrite returns nil for a picture that does not exist.
func (e *editor) rewrite(id store.ID) *pending {
	if p := e.pending[id]; p != nil {
		return p
	}
	at, found := e.stored(id)
	if !found {
		return nil
	}
	p := &pending{Record: at.record(), old: at}
	p.Missing = e.marksOf(at.part).isMissing(at.row)
	e.enter(p)
	return p
}

func (e *editor) enter(p *pending) {
	e.pending[p.ID] = p
	if !p.Missing {
		e.present[fullKey{p.Folder, p.Key}] = p
	}
}

// vacate gives up a pending picture's key.
func (e *editor) vacate(p *pending) {
	if !p.Missing {
		delete(e.present, fullKey{p.Folder, p.Key})
	}
}

// occupant returns the picture that is present under a key, or 0.
func (e *editor) occupant(folder store.FolderID, key string) store.ID {
	if p := e.present[fullKey{folder, key}]; p != nil {
		return p.ID
	}
	for at := range e.base.withKey(folder, key) {
		if marks := e.marksOf(at.part); !marks.isDead(at.row) && !marks.isMissing(at.row) && e.pending[at.id()] == nil {
			return at.id()
		}
	}
	return 0
}

func (e *editor) put(put *store.Put) store.Written {
	record := put.Record
	if !slices.Contains(store.Formats, record.Format) {
		must(fmt.Errorf("picture %q has the unknown format %q", record.Key, record.Format))
	}
	if record.ID < 0 || !e.hasFolder(record.Folder) {
		return store.Written{}
	}
	occupant := e.occupant(record.Folder, record.Key)
	if record.ID == 0 {
		record.ID = occupant
	}
	p := e.rewrite(record.ID)
	added := p == nil
	switch {
	case !added:
		e.vacate(p)
	case record.ID == 0:
		record.ID, p = e.lastID+1, &pending{}
	case put.Restore:
		p = &pending{}
	default:
		return store.Written{}
	}
	e.lastID = max(e.lastID, record.ID)
	record.Missing = record.Missing && put.Restore
	if occupant != 0 && occupant != record.ID && !record.Missing {
		e.markMissing(occupant)
	}
	if record.Tags == nil {
		record.Tags = p.Tags
	} else {
		record.Tags = withTags(nil, record.Tags)
	}
	if record.Properties == nil {
		record.Properties = p.Properties
	} else {
		record.Properties = withTags(nil, record.Properties)
	}
	if record.Hash != p.Hash {
		p.newContent, p.fresh = true, nil
	}
	p.Record = record
	e.enter(p)
	e.describe(p, put.Descriptors)
	e.unskip(record.Folder, record.Key)
	if put.ReducedCopy != nil {
		e.sideVersion = e.version
		e.tx.exec(`INSERT OR REPLACE INTO copies VALUES (?, ?)`, record.ID, encodeCopy(record.ID, put.ReducedCopy))
	}
	return store.Written{ID: record.ID, Added: added}
}

func (e *editor) describe(p *pending, descriptors []store.Descriptor) {
	for i, descriptor := range descriptors {
		if i >= len(e.columns) || e.columns[i].Column != descriptor.Column {
			i = slices.IndexFunc(e.columns, func(c column) bool { return c.Column == descriptor.Column })
		}
		if i < 0 {
			must(fmt.Errorf("the index has no column %s", descriptor.Column.Spec))
		}
		if len(descriptor.Bytes) != descriptor.Column.Width {
			must(fmt.Errorf("a descriptor of %s has %d bytes instead of %d", descriptor.Column.Spec, len(descriptor.Bytes), descriptor.Column.Width))
		}
		if p.fresh == nil {
			p.fresh = make([][]byte, len(e.columns))
		}
		p.fresh[i] = descriptor.Bytes
	}
}

// withTags changes tags, which may be nil, and never the set that it takes from.
func withTags(tags, set store.Tags) store.Tags {
	if tags == nil {
		tags = make(store.Tags, len(set))
	}
	maps.Copy(tags, set)
	maps.DeleteFunc(tags, func(_ string, values []store.Value) bool { return len(values) == 0 })
	return tags
}

func (e *editor) changeTags(change store.TagChange) {
	if p := e.rewrite(change.ID); p != nil {
		if change.Clear {
			p.Tags = nil
		}
		p.Tags = withTags(p.Tags, change.Set)
	}
}

func (e *editor) markMissing(id store.ID) {
	if p := e.pending[id]; p != nil {
		e.vacate(p)
		p.Missing = true
	} else if at, found := e.stored(id); found {
		e.edit(at.part).setMissing(at.row, true)
	}
}

func (e *editor) delete(id store.ID) {
	if p := e.pending[id]; p != nil {
		e.vacate(p)
		delete(e.pending, id)
	}
	if at, found := e.stored(id); found {
		e.edit(at.part).kill(at.row)
	}
	if e.sideVersion > 0 {
		e.sideVersion = e.version
		e.tx.exec(`DELETE FROM copies WHERE id = ?`, id)
	}
}

func (e *editor) dropFolder(folder store.FolderID) {
	if i, found := e.findFolder(folder); found {
		e.folders = slices.Delete(e.folders, i, i+1)
	}
	e.dropSkips(folder)
	for _, p := range e.base.parts {
		must(e.ctx.Err())
		for row := range intersect(p.live, p.reader().Match(store.Under{Folder: folder})).Rows(p.Count) {
			if id := p.reader().ID(row); e.pending[id] == nil {
				e.delete(id)
			}
		}
	}
	for id, p := range e.pending {
		if p.Folder == folder {
			e.delete(id)
		}
	}
}
