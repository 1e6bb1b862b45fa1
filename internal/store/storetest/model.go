// Package storetest holds a store to the contract of package store, by cases
// that are spelled out and by random operations on a simple model.
package storetest

import (
	"maps"
	"slices"

	"github.com/huedex/huedex/internal/store"
)

// Model is what an index should hold, kept in the plainest way. Its values are
// never changed in place, so a shallow copy is a snapshot.
type Model struct {
	columns    []store.Column
	folders    map[store.FolderID]store.Folder
	pictures   map[store.ID]entry
	skips      map[fullKey]store.Skip
	notes      map[noteKey]store.Note
	lastID     store.ID
	lastFolder store.FolderID
}

type entry struct {
	store.Record
	descriptors map[store.Column][]byte
	reducedCopy []byte
}

type (
	fullKey struct {
		folder store.FolderID
		key    string
	}
	noteKey struct{ kind, key string }
)

// NewModel returns the model of a new index.
func NewModel() *Model {
	return &Model{
		folders: map[store.FolderID]store.Folder{}, pictures: map[store.ID]entry{},
		skips: map[fullKey]store.Skip{}, notes: map[noteKey]store.Note{},
	}
}

// After returns the model after a batch, and what applying it should report. A store
// may leave gaps among new ids, so the model takes those in given if they are unused.
func (m *Model) After(batch *store.Batch, given store.Applied) (*Model, store.Applied) {
	next := *m
	next.columns = slices.Clone(m.columns)
	next.folders, next.pictures = maps.Clone(m.folders), maps.Clone(m.pictures)
	next.skips, next.notes = maps.Clone(m.skips), maps.Clone(m.notes)
	return &next, next.apply(batch, given)
}

func (m *Model) apply(batch *store.Batch, given store.Applied) (applied store.Applied) {
	for _, column := range batch.AddColumns {
		if !slices.Contains(m.columns, column) {
			m.columns = append(m.columns, column)
		}
	}
	for _, column := range batch.DropColumns {
		m.columns = slices.DeleteFunc(m.columns, func(c store.Column) bool { return c == column })
		for id := range m.pictures {
			m.edit(id, func(e *entry) { delete(e.descriptors, column) })
		}
	}
	for i, folder := range batch.Folders {
		applied.Folders = append(applied.Folders, m.putFolder(folder, at(given.Folders, i)))
	}
	m.lastID = max(m.lastID, batch.ReserveIDs)
	for i, put := range batch.Puts {
		applied.Puts = append(applied.Puts, m.put(put, at(given.Puts, i).ID))
	}
	for _, change := range batch.Tags {
		m.edit(change.ID, func(e *entry) { e.Tags = changed(e.Tags, change.Clear, change.Set) })
	}
	for _, change := range batch.Properties {
		m.edit(change.ID, func(e *entry) { e.Properties = changed(e.Properties, change.Clear, change.Set) })
	}
	for _, cell := range batch.Cells {
		if m.pictures[cell.ID].Hash == cell.Hash {
			m.edit(cell.ID, func(e *entry) { e.descriptors[cell.Column] = cell.Bytes })
		}
	}
	for _, note := range batch.Notes {
		m.notes[noteKey{note.Kind, note.Key}] = note
		if note.Value == nil {
			delete(m.notes, noteKey{note.Kind, note.Key})
		}
	}
	for _, id := range batch.Gone {
		m.edit(id, func(e *entry) { e.Missing = true })
	}
	for _, id := range batch.Delete {
		delete(m.pictures, id)
	}
	for _, skip := range batch.Skips {
		if m.hasFolder(skip.Folder) {
			m.skips[fullKey{skip.Folder, skip.Key}] = skip
		}
	}
	for _, skip := range batch.Unskip {
		delete(m.skips, fullKey{skip.Folder, skip.Key})
	}
	for _, folder := range batch.DropFolders {
		delete(m.folders, folder)
		maps.DeleteFunc(m.pictures, func(_ store.ID, e entry) bool { return e.Folder == folder })
		maps.DeleteFunc(m.skips, func(k fullKey, _ store.Skip) bool { return k.folder == folder })
	}
	return applied
}

func at[T any](list []T, i int) (item T) {
	if i < len(list) {
		item = list[i]
	}
	return item
}

func (m *Model) hasFolder(id store.FolderID) bool {
	_, known := m.folders[id]
	return known || id == store.Uploads
}

func (m *Model) putFolder(folder store.Folder, given store.FolderID) store.FolderID {
	for _, known := range m.folders {
		if folder.ID == 0 && known.Host == folder.Host && known.Path == folder.Path {
			folder.ID = known.ID
		}
	}
	if folder.ID == 0 {
		folder.ID = max(m.lastFolder+1, given)
	}
	m.folders[folder.ID] = folder
	m.lastFolder = max(m.lastFolder, folder.ID)
	return folder.ID
}

func (m *Model) edit(id store.ID, change func(*entry)) {
	if e, exists := m.pictures[id]; exists {
		e.descriptors = maps.Collect(maps.All(e.descriptors))
		change(&e)
		m.pictures[id] = e
	}
}

func changed(old store.Tags, clearAll bool, set store.Tags) store.Tags {
	tags := store.Tags{}
	if !clearAll {
		maps.Copy(tags, old)
	}
	for key, values := range set {
		tags[key] = values
		if len(values) == 0 {
			delete(tags, key)
		}
	}
	if len(tags) == 0 {
		return nil
	}
	return tags
}

func (m *Model) put(put store.Put, given store.ID) store.Written {
	record := put.Record
	var occupant store.ID
	for id, e := range m.pictures {
		if !e.Missing && e.Folder == record.Folder && e.Key == record.Key {
			occupant = id
		}
	}
	if record.ID == 0 {
		record.ID = occupant
	}
	_, exists := m.pictures[record.ID]
	if !m.hasFolder(record.Folder) || !exists && record.ID != 0 && !put.Restore {
		return store.Written{}
	}
	if record.ID == 0 {
		record.ID = max(m.lastID+1, given)
	}
	m.lastID = max(m.lastID, record.ID)
	record.Missing = record.Missing && put.Restore
	if !record.Missing {
		m.edit(occupant, func(e *entry) { e.Missing = true })
	}
	if !exists {
		m.pictures[record.ID] = entry{}
	}
	m.edit(record.ID, func(e *entry) {
		if put.Replace {
			e.Tags, e.Properties = nil, nil
		}
		if e.Hash != record.Hash || put.Replace {
			clear(e.descriptors)
		}
		for _, descriptor := range put.Descriptors {
			e.descriptors[descriptor.Column] = descriptor.Bytes
		}
		if put.ReducedCopy != nil {
			e.reducedCopy = append([]byte(nil), put.ReducedCopy...)
		}
		record.Tags = changed(e.Tags, record.Tags != nil, record.Tags)
		record.Properties = changed(e.Properties, record.Properties != nil, record.Properties)
		e.Record = record
	})
	delete(m.skips, fullKey{record.Folder, record.Key})
	return store.Written{ID: record.ID, Added: !exists}
}
