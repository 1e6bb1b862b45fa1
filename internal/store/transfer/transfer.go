// Package transfer copies an index from one store into another, for backups and for moves
// between stores. It decodes no picture, and a second run writes only what has changed.
package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/huedex/huedex/internal/store"
)

const (
	pageSize = 2048
	// pagesAtOnce keeps a database storing one page while it syncs another, and a third is read.
	pagesAtOnce = 3
)

// Options are the settings of a copy.
type Options struct {
	// SourceHost and DestinationHost are what each index calls this machine.
	SourceHost, DestinationHost string
	// ReserveIDs is an id up to which the destination is to give none to new pictures.
	ReserveIDs store.ID
	// Progress, if set, is called after each page of pictures, by one goroutine at a time.
	Progress func(done, total int)
}

// Report counts the pictures of a copy.
type Report struct {
	// Copied pictures were written, and Unchanged ones were already there.
	Copied, Unchanged int
	// Incomplete counts those among them that came without a descriptor or a
	// reduced copy, because it is damaged or lost in the source.
	Incomplete int
}

// Copy writes the source's pictures, folders, columns and notes into the destination,
// which must be empty or an earlier copy of the source. It deletes nothing there.
func Copy(ctx context.Context, source, destination store.Store, options Options) (Report, error) {
	c := &copier{Options: options, source: source, destination: destination}
	steps := []func(context.Context) error{c.survey, c.checkOrigin, c.copyLayout, c.copyPictures, c.copyNotes}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return c.report, err
		}
	}
	return c.report, nil
}

type copier struct {
	Options
	source, destination store.Store

	// totals, folders and columns are the source's, as they were at the start.
	totals  store.Totals
	folders []store.Folder
	columns []store.Column
	// folderIDs maps the source's folders to the destination's.
	folderIDs map[store.FolderID]store.FolderID
	// copiedThrough is the source's last id when it was last copied whole into the destination.
	copiedThrough store.ID

	reporting sync.Mutex
	report    Report
}

func (c *copier) survey(ctx context.Context) error {
	return c.source.View(ctx, func(view store.View) (err error) {
		if c.totals, err = view.Totals(); err != nil {
			return err
		}
		if c.folders, err = view.Folders(); err != nil {
			return err
		}
		c.columns, err = view.Columns()
		return err
	})
}

// copyLayout copies the columns and folders, and reserves the source's ids.
func (c *copier) copyLayout(ctx context.Context) error {
	batch := store.Batch{AddColumns: c.columns, ReserveIDs: max(c.totals.LastID, c.ReserveIDs)}
	for _, folder := range c.folders {
		folder.ID = 0
		if folder.Host == c.SourceHost {
			folder.Host = c.DestinationHost
		}
		if slices.ContainsFunc(batch.Folders, folder.SamePlace) {
			return fmt.Errorf("the source has %s both as its own and as that of the host %s; "+
				"copy under another host name", folder.Path, folder.Host)
		}
		batch.Folders = append(batch.Folders, folder)
	}
	applied, err := c.destination.Apply(ctx, &batch)
	c.folderIDs = map[store.FolderID]store.FolderID{store.Uploads: store.Uploads}
	for i, id := range applied.Folders {
		c.folderIDs[c.folders[i].ID] = id
	}
	return err
}

// copyNotes ends with the note that tells the next copy where the destination came from.
func (c *copier) copyNotes(ctx context.Context) error {
	notes, err := store.Read(ctx, c.source, func(view store.View) ([]store.Note, error) {
		return view.ListNotes("")
	})
	if err != nil {
		return err
	}
	if c.totals.Identity != "" {
		last := []byte(c.totals.LastID.String())
		notes = append(notes, store.Note{Kind: originNote, Key: c.totals.Identity, Value: last})
	}
	_, err = c.destination.Apply(ctx, &store.Batch{Notes: notes})
	return err
}

func (c *copier) copyPictures(ctx context.Context) error {
	// Missing pictures go first, since a present one may have taken the same name.
	for _, missing := range []bool{true, false} {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(pagesAtOnce)
		for records, err := range store.Pages(ctx, c.source, store.Listing{Limit: pageSize, Missing: missing}) {
			if err != nil {
				return cmp.Or(group.Wait(), err)
			}
			group.Go(func() error { return c.copyPage(ctx, records) })
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	return nil
}

func (c *copier) copyPage(ctx context.Context, records []store.Record) error {
	for i := range records {
		folder, known := c.folderIDs[records[i].Folder]
		if !known {
			return errors.New("a folder was added to the source meanwhile; run the copy again")
		}
		records[i].Folder = folder
	}
	puts, err := store.Read(ctx, c.destination, func(view store.View) ([]store.Put, error) {
		return c.changes(view, records)
	})
	if err != nil {
		return err
	}
	incomplete, err := store.Read(ctx, c.source, func(view store.View) (int, error) {
		return c.addContents(view, puts)
	})
	if err == nil && len(puts) > 0 {
		_, err = c.destination.Apply(ctx, &store.Batch{Puts: puts})
	}
	if err != nil {
		return err
	}
	c.count(len(puts), len(records)-len(puts), incomplete)
	return nil
}

func (c *copier) count(copied, unchanged, incomplete int) {
	c.reporting.Lock()
	defer c.reporting.Unlock()
	c.report.Copied += copied
	c.report.Unchanged += unchanged
	c.report.Incomplete += incomplete
	if c.Progress != nil {
		total := c.totals.Missing
		for _, count := range c.totals.Pictures {
			total += count
		}
		c.Progress(c.report.Copied+c.report.Unchanged, total)
	}
}

// changes returns a put for each of the source's records that the destination lacks or has otherwise.
func (c *copier) changes(destination store.View, records []store.Record) ([]store.Put, error) {
	earlier, err := store.RecordsByID(destination, store.RecordIDs(records))
	if err != nil {
		return nil, err
	}
	lacking, err := c.lackingDescriptors(destination, earlier)
	if err != nil {
		return nil, err
	}
	puts := make([]store.Put, 0, len(records))
	for _, record := range records {
		put := store.Put{Record: record, Restore: true}
		old, exists := earlier[record.ID]
		if !exists {
			puts = append(puts, put)
			continue
		}
		if !c.mayReplace(old, record) {
			return nil, fmt.Errorf("id %s: %w", record.ID, errOtherOrigin)
		}
		whole := !lacking[old.ID] && sameRecord(old, record)
		if whole && old.Folder == store.Uploads {
			reduced, err := destination.ReducedCopy(old.ID)
			if err != nil && !errors.Is(err, store.ErrDamaged) {
				return nil, err
			}
			whole = len(reduced) > 0
		}
		if whole {
			continue
		}
		// What the source's picture does not have must not stay from the earlier copy.
		put.Record.Tags = orEmpty(record.Tags)
		put.Record.Properties = orEmpty(record.Properties)
		if old.Folder == store.Uploads && old.Hash != record.Hash {
			put.ReducedCopy = []byte{}
		}
		puts = append(puts, put)
	}
	return puts, nil
}

func orEmpty(tags store.Tags) store.Tags {
	if tags == nil {
		return store.Tags{}
	}
	return tags
}

func sameRecord(a, b store.Record) bool {
	return a.Folder == b.Folder && a.Key == b.Key && a.Hash == b.Hash && a.Stamp == b.Stamp &&
		a.Missing == b.Missing && a.Taken.Equal(b.Taken) && a.Tags.Equal(b.Tags) && a.Properties.Equal(b.Properties)
}

// lackingDescriptors returns those of the destination's pictures that lack one of the source's columns.
func (c *copier) lackingDescriptors(view store.View, pictures map[store.ID]store.Record) (map[store.ID]bool, error) {
	var lacksOne store.Or
	for _, column := range c.columns {
		lacksOne = append(lacksOne, store.Lacks{Column: column})
	}
	byPresence := map[bool]store.IDs{}
	for id, record := range pictures {
		byPresence[record.Missing] = append(byPresence[record.Missing], id)
	}
	lacking := map[store.ID]bool{}
	for missing, ids := range byPresence {
		records, err := view.List(store.Listing{Filter: store.And{ids, lacksOne}, Missing: missing})
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			lacking[record.ID] = true
		}
	}
	return lacking, nil
}

// addContents gives the puts their descriptors and reduced copies. It leaves out
// those that are damaged, and returns the number of pictures that this concerns.
func (c *copier) addContents(source store.View, puts []store.Put) (incomplete int, err error) {
	byID := make(map[store.ID]*store.Put, len(puts))
	ids := make(store.IDs, len(puts))
	for i := range puts {
		ids[i] = puts[i].Record.ID
		byID[ids[i]] = &puts[i]
		puts[i].Descriptors = nil
	}
	// One call reads the pictures that have every column, which are most.
	err = source.Rows(store.Selection{Filter: ids}, c.columns, func(id store.ID, cells [][]byte) error {
		byID[id].Descriptors = cloneDescriptors(c.columns, cells)
		return nil
	})
	if err != nil && !errors.Is(err, store.ErrDamaged) {
		return 0, err
	}
	for i := range puts {
		put := &puts[i]
		var descriptorsErr, copyErr error
		if put.Descriptors == nil {
			descriptorsErr = addDescriptors(source, put, c.columns)
		}
		if put.Record.Folder == store.Uploads {
			copyErr = addReducedCopy(source, put)
		}
		for _, err := range []error{descriptorsErr, copyErr} {
			if err != nil && !errors.Is(err, store.ErrDamaged) {
				return 0, err
			}
		}
		if descriptorsErr != nil || copyErr != nil {
			incomplete++
		}
	}
	return incomplete, nil
}

// addDescriptors adds all of a picture's descriptors that are sound, even when it returns damage.
func addDescriptors(source store.View, put *store.Put, columns []store.Column) error {
	cells, err := source.Descriptors(put.Record.ID, columns)
	if err == nil {
		put.Descriptors = append(put.Descriptors, cloneDescriptors(columns, cells)...)
	}
	if !errors.Is(err, store.ErrDamaged) || len(columns) < 2 {
		return err
	}
	for one := range slices.Chunk(columns, 1) {
		if err := addDescriptors(source, put, one); err != nil && !errors.Is(err, store.ErrDamaged) {
			return err
		}
	}
	return err
}

func addReducedCopy(source store.View, put *store.Put) error {
	reduced, err := source.ReducedCopy(put.Record.ID)
	if err != nil {
		return err
	}
	if len(reduced) == 0 {
		return store.ErrDamaged
	}
	put.ReducedCopy = reduced
	return nil
}

// cloneDescriptors copies the cells that are not nil into one allocation.
func cloneDescriptors(columns []store.Column, cells [][]byte) []store.Descriptor {
	all := slices.Concat(cells...)
	descriptors := make([]store.Descriptor, 0, len(cells))
	for i, cell := range cells {
		if cell != nil {
			descriptors = append(descriptors, store.Descriptor{Column: columns[i], Bytes: all[:len(cell)]})
			all = all[len(cell):]
		}
	}
	return descriptors
}
