package huedex

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/huedex/huedex/internal/store"
)

// CopyReport counts the pictures that a copy wrote, and those that were already there.
type CopyReport struct{ Copied, Unchanged int }

// Copy writes one index's pictures into another, with their ids, descriptors, tags
// and reduced copies. It decodes nothing. The destination must be empty or an
// earlier copy of the same source, so a copy that was cut off can be run again.
// PostgreSQL builds its vector indexes afterward, which [Index.Close] waits for.
func Copy(ctx context.Context, source, destination *Index, progress func(Progress)) (CopyReport, error) {
	c := copier{source: source, destination: destination, progress: progress}
	if err := c.requireSameLineage(ctx); err != nil {
		return CopyReport{}, err
	}
	if err := c.copyLayout(ctx); err != nil {
		return CopyReport{}, err
	}
	// Missing pictures go first, since a present one may have taken the same name.
	for _, missing := range []bool{true, false} {
		if err := c.copyPictures(ctx, missing); err != nil {
			return c.report, err
		}
	}
	destination.upkeep.request()
	return c.report, nil
}

type copier struct {
	source, destination *Index
	progress            func(Progress)
	columns             []store.Column
	folders             map[store.FolderID]store.FolderID
	total               int
	reporting           sync.Mutex
	report              CopyReport
}

var errOtherLineage = errors.New("the destination has other pictures under the same ids; copy into an empty index")

// samePicture allows for a move or an edit since an earlier copy.
func samePicture(a, b store.Record) bool { return a.Key == b.Key || a.Hash == b.Hash }

// requireSameLineage wants one id with the same content or the same full path on both sides.
// A key is no proof, since unrelated indexes both start with the likes of IMG_0001.JPG.
func (c *copier) requireSameLineage(ctx context.Context) error {
	present, err := store.Read(ctx, c.destination.store, func(view store.View) ([]store.Record, error) {
		return view.List(store.Listing{Limit: bulkPage})
	})
	if err != nil || len(present) == 0 {
		return err
	}
	originals, err := recordsByID(ctx, c.source.store, present)
	sourceRoots, sourceErr := store.Read(ctx, c.source.store, c.source.roots)
	destinationRoots, destinationErr := store.Read(ctx, c.destination.store, c.destination.roots)
	if err := cmp.Or(err, sourceErr, destinationErr); err != nil {
		return err
	}
	for _, record := range present {
		original, found := originals[record.ID]
		path := publicRecord(destinationRoots, record).Path
		if found && (original.Hash == record.Hash || path != "" && path == publicRecord(sourceRoots, original).Path) {
			return nil
		}
	}
	return errOtherLineage
}

func recordsByID(ctx context.Context, db store.Store, like []store.Record) (map[store.ID]store.Record, error) {
	return store.Read(ctx, db, func(view store.View) (map[store.ID]store.Record, error) {
		return store.RecordsByID(view, store.RecordIDs(like))
	})
}

// copyLayout copies the columns and folders, and reserves the source's ids.
func (c *copier) copyLayout(ctx context.Context) error {
	var batch store.Batch
	var folders []store.Folder
	err := c.source.store.View(ctx, func(view store.View) error {
		totals, err := view.Totals()
		if err != nil {
			return err
		}
		batch.ReserveIDs, c.total = max(totals.LastID, firstID-1), totals.Missing
		for _, count := range totals.Pictures {
			c.total += count
		}
		if folders, err = view.Folders(); err != nil {
			return err
		}
		c.columns, err = view.Columns()
		return err
	})
	if err != nil {
		return err
	}
	batch.AddColumns = c.columns
	for _, folder := range folders {
		if folder.ID = 0; folder.Host == c.source.host {
			folder.Host = c.destination.host
		}
		if slices.ContainsFunc(batch.Folders, func(other store.Folder) bool { return other.Host == folder.Host && other.Path == folder.Path }) {
			return fmt.Errorf("the source has %s both as its own and as that of the host %s; copy under another host name", folder.Path, folder.Host)
		}
		batch.Folders = append(batch.Folders, folder)
	}
	applied, err := c.destination.store.Apply(ctx, &batch)
	c.folders = map[store.FolderID]store.FolderID{store.Uploads: store.Uploads}
	for i, id := range applied.Folders {
		c.folders[folders[i].ID] = id
	}
	return err
}

// pagesAtOnce keeps a database storing one page while it syncs another, and a third is read.
const pagesAtOnce = 3

func (c *copier) copyPictures(ctx context.Context, missing bool) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(pagesAtOnce)
	for records, err := range store.Pages(ctx, c.source.store, store.Listing{Limit: bulkPage / 2, Missing: missing}) {
		if err != nil {
			return cmp.Or(group.Wait(), err)
		}
		group.Go(func() error { return c.copyPage(ctx, records) })
	}
	return group.Wait()
}

func (c *copier) copyPage(ctx context.Context, records []store.Record) error {
	puts, err := c.putsFor(ctx, records)
	if err == nil {
		err = c.write(ctx, puts)
	}
	if err != nil {
		return err
	}
	c.reporting.Lock()
	defer c.reporting.Unlock()
	c.report.Copied += len(puts)
	c.report.Unchanged += len(records) - len(puts)
	if c.progress != nil {
		c.progress(Progress{Done: c.report.Copied + c.report.Unchanged, Total: c.total})
	}
	return nil
}

func (c *copier) write(ctx context.Context, puts []store.Put) error {
	if len(puts) == 0 {
		return nil
	}
	_, err := c.destination.store.Apply(ctx, &store.Batch{Puts: puts})
	// Merging segments keeps an embedded load fast, but a database's vector indexes would slow all the rest.
	if err == nil && c.destination.dir != "" {
		c.destination.upkeep.request()
	}
	return err
}

// lacking returns those of the destination's pictures that lack one of the source's columns.
func (c *copier) lacking(ctx context.Context, copied map[store.ID]store.Record) (map[store.ID]bool, error) {
	if len(copied) == 0 {
		return nil, nil
	}
	var lacksOne store.Or
	for _, column := range c.columns {
		lacksOne = append(lacksOne, store.Lacks{Column: column})
	}
	records, err := store.Read(ctx, c.destination.store, func(view store.View) ([]store.Record, error) {
		return view.List(store.Listing{Filter: store.And{store.IDs(slices.Collect(maps.Keys(copied))), lacksOne}})
	})
	lacking := map[store.ID]bool{}
	for _, record := range records {
		lacking[record.ID] = true
	}
	return lacking, err
}

// putsFor returns the puts for those of the source's records that the destination lacks or has otherwise.
func (c *copier) putsFor(ctx context.Context, records []store.Record) ([]store.Put, error) {
	copied, err := recordsByID(ctx, c.destination.store, records)
	if err != nil {
		return nil, err
	}
	lacking, err := c.lacking(ctx, copied)
	if err != nil {
		return nil, err
	}
	puts := make([]store.Put, 0, len(records))
	for _, record := range records {
		folder, known := c.folders[record.Folder]
		if !known {
			return nil, errors.New("a folder was added to the source meanwhile; run the copy again")
		}
		record.Folder = folder
		switch old, exists := copied[record.ID]; {
		case exists && !samePicture(old, record):
			return nil, fmt.Errorf("id %s: %w", record.ID, errOtherLineage)
		case exists && old.Key == record.Key && old.Hash == record.Hash && old.Folder == record.Folder &&
			old.Stamp == record.Stamp && old.Missing == record.Missing && !lacking[old.ID] && old.Tags.Equal(record.Tags):
			continue
		case exists && record.Tags == nil:
			record.Tags = store.Tags{}
		}
		puts = append(puts, store.Put{Record: record, Restore: true})
	}
	return puts, c.source.store.View(ctx, func(view store.View) error { return c.addContents(view, puts) })
}

// addContents reads the descriptors of complete pictures in one go, and the rest one by one.
func (c *copier) addContents(view store.View, puts []store.Put) error {
	byID := make(map[store.ID]*store.Put, len(puts))
	ids := make(store.IDs, len(puts))
	for i := range puts {
		ids[i], byID[puts[i].Record.ID], puts[i].Descriptors = puts[i].Record.ID, &puts[i], nil
	}
	add := func(id store.ID, descriptors [][]byte) error {
		cells, put := slices.Concat(descriptors...), byID[id]
		put.Descriptors = make([]store.Descriptor, 0, len(descriptors))
		for i, descriptor := range descriptors {
			if descriptor != nil {
				put.Descriptors = append(put.Descriptors, store.Descriptor{Column: c.columns[i], Bytes: cells[:len(descriptor)]})
				cells = cells[len(descriptor):]
			}
		}
		return nil
	}
	err := view.Rows(store.Selection{Filter: ids}, c.columns, add)
	for i := 0; i < len(puts) && err == nil; i++ {
		put := &puts[i]
		if put.Descriptors == nil {
			var descriptors [][]byte
			if descriptors, err = view.Descriptors(put.Record.ID, c.columns); err == nil {
				err = add(put.Record.ID, descriptors)
			}
		}
		if put.Record.Folder == store.Uploads && err == nil {
			put.ReducedCopy, err = view.ReducedCopy(put.Record.ID)
		}
	}
	return err
}
