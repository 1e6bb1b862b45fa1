// Package transfer copies an index from one store into another, for backups and for moves
// between stores. It decodes no picture, and a second run writes only what has changed.
package transfer

import (
	"bytes"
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
	// PageSize is the number of pictures that are read together.
	PageSize = 2048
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
	// Incomplete counts those among them with a descriptor or a reduced copy
	// that could not be copied, because it is damaged or lost in the source.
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
	listAll := func(view store.View) ([]store.Note, error) { return view.ListNotes("") }
	notes, err := store.Read(ctx, c.source, listAll)
	if err != nil {
		return err
	}
	there, err := store.Read(ctx, c.destination, listAll)
	if err != nil {
		return err
	}
	values := make(map[[2]string][]byte, len(there))
	for _, note := range there {
		values[[2]string{note.Kind, note.Key}] = note.Value
	}
	notes = slices.DeleteFunc(notes, func(note store.Note) bool {
		value, exists := values[[2]string{note.Kind, note.Key}]
		return exists && bytes.Equal(value, note.Value)
	})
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
		for records, err := range store.Pages(ctx, c.source, store.Listing{Limit: PageSize, Missing: missing}) {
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
	puts := make([]store.Put, len(records))
	for i, record := range records {
		folder, known := c.folderIDs[record.Folder]
		if !known {
			return errors.New("a folder was added to the source meanwhile; run the copy again")
		}
		record.Folder = folder
		puts[i] = store.Put{Record: record, Restore: true}
	}
	incomplete, err := store.Read(ctx, c.source, func(view store.View) (int, error) {
		return c.addContents(view, puts)
	})
	if err != nil {
		return err
	}
	changed, err := store.Read(ctx, c.destination, func(view store.View) ([]store.Put, error) {
		return c.changes(view, puts)
	})
	if err == nil && len(changed) > 0 {
		_, err = c.destination.Apply(ctx, &store.Batch{Puts: changed})
	}
	if err != nil {
		return err
	}
	c.count(len(changed), len(puts)-len(changed), incomplete)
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

// changes returns those of the puts that would change the destination. It compares all their
// contents, since a picture may get a new vector while its record stays the same.
func (c *copier) changes(destination store.View, puts []store.Put) ([]store.Put, error) {
	ids := make([]store.ID, len(puts))
	for i := range puts {
		ids[i] = puts[i].Record.ID
	}
	records, err := destination.Records(ids)
	if err != nil || len(records) == 0 {
		return puts, err
	}
	earlier := make([]store.Put, len(records))
	for i := range records {
		earlier[i].Record = records[i]
	}
	if _, err := c.addContents(destination, earlier); err != nil {
		return nil, err
	}
	var changed []store.Put
	for _, put := range puts {
		if len(earlier) == 0 || earlier[0].Record.ID != put.Record.ID {
			changed = append(changed, put)
			continue
		}
		old := earlier[0]
		earlier = earlier[1:]
		if !c.mayReplace(old.Record, put.Record) {
			return nil, fmt.Errorf("id %s: %w", put.Record.ID, errOtherOrigin)
		}
		if sameRecord(old.Record, put.Record) && hasContents(old, put) {
			continue
		}
		// What the source's picture does not have must not stay from the earlier copy.
		put.Record.Tags = orEmpty(put.Record.Tags)
		put.Record.Properties = orEmpty(put.Record.Properties)
		if put.ReducedCopy == nil && old.ReducedCopy != nil && old.Record.Hash != put.Record.Hash {
			put.ReducedCopy = []byte{}
		}
		changed = append(changed, put)
	}
	return changed, nil
}

// hasContents reports whether an earlier copy has all of a put's descriptors, and its reduced copy.
func hasContents(old, put store.Put) bool {
	for _, wanted := range put.Descriptors {
		same := func(d store.Descriptor) bool {
			return d.Column == wanted.Column && bytes.Equal(d.Bytes, wanted.Bytes)
		}
		if !slices.ContainsFunc(old.Descriptors, same) {
			return false
		}
	}
	return put.ReducedCopy == nil || bytes.Equal(old.ReducedCopy, put.ReducedCopy)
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

// addContents gives the puts their descriptors and reduced copies. It leaves out
// those that are damaged, and returns the number of pictures that this concerns.
func (c *copier) addContents(view store.View, puts []store.Put) (incomplete int, err error) {
	damaged, err := AddDescriptors(view, puts, c.columns)
	if err != nil {
		return 0, err
	}
	for i := range puts {
		if puts[i].Record.Folder != store.Uploads {
			continue
		}
		if err := addReducedCopy(view, &puts[i]); errors.Is(err, store.ErrDamaged) {
			damaged = append(damaged, puts[i].Record.ID)
		} else if err != nil {
			return 0, err
		}
	}
	slices.Sort(damaged)
	return len(slices.Compact(damaged)), nil
}

// AddDescriptors gives up to [PageSize] puts the descriptors that a view has for their pictures.
// It leaves out those that are damaged, and returns the pictures that this concerns.
func AddDescriptors(view store.View, puts []store.Put, columns []store.Column) (damaged []store.ID, err error) {
	byID := make(map[store.ID]*store.Put, len(puts))
	ids := make(store.IDs, len(puts))
	for i := range puts {
		ids[i] = puts[i].Record.ID
		byID[ids[i]] = &puts[i]
		puts[i].Descriptors = nil
	}
	// One call reads the pictures that have every column, which are most.
	err = view.Rows(store.Selection{Filter: ids}, columns, func(id store.ID, cells [][]byte) error {
		byID[id].Descriptors = cloneDescriptors(columns, cells)
		return nil
	})
	if err != nil && !errors.Is(err, store.ErrDamaged) {
		return nil, err
	}
	for i := range puts {
		if puts[i].Descriptors != nil {
			continue
		}
		if err := addSoundDescriptors(view, &puts[i], columns); errors.Is(err, store.ErrDamaged) {
			damaged = append(damaged, ids[i])
		} else if err != nil {
			return nil, err
		}
	}
	return damaged, nil
}

// addSoundDescriptors adds all of a picture's descriptors that are sound, even when it returns damage.
func addSoundDescriptors(view store.View, put *store.Put, columns []store.Column) error {
	cells, err := view.Descriptors(put.Record.ID, columns)
	if err == nil {
		put.Descriptors = append(put.Descriptors, cloneDescriptors(columns, cells)...)
	}
	if !errors.Is(err, store.ErrDamaged) || len(columns) < 2 {
		return err
	}
	for one := range slices.Chunk(columns, 1) {
		if err := addSoundDescriptors(view, put, one); err != nil && !errors.Is(err, store.ErrDamaged) {
			return err
		}
	}
	return err
}

func addReducedCopy(view store.View, put *store.Put) error {
	reduced, err := view.ReducedCopy(put.Record.ID)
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
