package store

import (
	"iter"
	"slices"
)

// Batch is one commit. Its parts apply in the order of the fields, and each list
// in its own order. A change to a picture, or in a folder, that no longer exists
// does nothing. An unknown format or column, or a wrong width, fails the batch.
type Batch struct {
	// AddColumns adds those that the index lacks. Its pictures lack them until they are put again.
	AddColumns []Column
	// DropColumns forgets columns with their descriptors.
	DropColumns []Column
	// Folders adds or rewrites folders. One whose ID is 0 takes the id of the
	// folder with the same Host and Path, or else a new one.
	Folders []Folder
	Puts    []Put
	Tags    []TagChange
	// Properties changes pictures' properties in the way that Tags changes their tags.
	Properties []TagChange
	// Cells gives pictures descriptors that users supply.
	Cells []Cell
	// Gone marks pictures as missing.
	Gone []ID
	// Delete forgets pictures, with their tags and copies.
	Delete []ID
	// Skips are added, or replace the one under the same key.
	Skips []Skip
	// Unskip forgets the skips under these keys.
	Unskip []Skip
	// DropFolders forgets folders with all their records and skips.
	DropFolders []FolderID
	// Notes are added, or replace the one of the same kind and key. A nil Value deletes it.
	Notes []Note
	// ReserveIDs makes sure that no id up to this one is given to a new picture.
	// It applies before Puts.
	ReserveIDs ID
	// MoreTags, unless nil, yields further tag changes in chunks, for a commit that is too large to
	// hold in memory. It may be read more than once. No picture in a chunk may be changed elsewhere
	// in the batch.
	MoreTags iter.Seq[[]TagChange]
}

// ApplyParts calls apply with the batch, and then with a batch for each chunk of its MoreTags.
func (b *Batch) ApplyParts(apply func(*Batch) (*Changes, error)) (Applied, error) {
	changes, err := apply(b)
	if err != nil {
		return Applied{}, err
	}
	if b.MoreTags != nil {
		for chunk := range b.MoreTags {
			if _, err := apply(&Batch{Tags: chunk}); err != nil {
				return Applied{}, err
			}
		}
	}
	return changes.Applied, nil
}

// PictureIDs lists the pictures that the batch names by id, apart from those in MoreTags.
func (b *Batch) PictureIDs() []ID {
	ids := slices.Concat(b.Gone, b.Delete)
	for _, change := range slices.Concat(b.Tags, b.Properties) {
		ids = append(ids, change.ID)
	}
	for i := range b.Cells {
		ids = append(ids, b.Cells[i].ID)
	}
	for i := range b.Puts {
		if id := b.Puts[i].Record.ID; id != 0 {
			ids = append(ids, id)
		}
	}
	return ids
}

// HighestID is the highest id that the batch reserves or restores. New pictures get higher ones.
func (b *Batch) HighestID() ID {
	highest := b.ReserveIDs
	for i := range b.Puts {
		if b.Puts[i].Restore {
			highest = max(highest, b.Puts[i].Record.ID)
		}
	}
	return highest
}

// Put writes a picture, and forgets any skip under its key.
//
// With an ID it rewrites that record, which may move it or bring it back; any
// other picture present under the key becomes missing. With no ID it rewrites the
// picture present under the key, or else adds one.
type Put struct {
	// Record.Tags replace the picture's tags, unless they are nil. So do Record.Properties.
	Record Record
	// Descriptors are in columns that the index has. Those of other columns are kept
	// if the picture's Hash is the same as before, and dropped otherwise.
	Descriptors []Descriptor
	// ReducedCopy, unless nil, replaces the stored one. An empty one deletes it.
	ReducedCopy []byte
	// Restore adds the record under its own ID if that does not exist, as when an index is copied.
	// It also keeps Record.Missing, which other puts ignore; a missing picture displaces nobody.
	Restore bool
	// Replace keeps none of the picture's earlier tags, properties and descriptors.
	Replace bool
}

// Descriptor is one cell of a column.
type Descriptor struct {
	Column Column
	Bytes  []byte
}

// Cell sets one descriptor of a picture, unless the picture's content no longer has the hash.
type Cell struct {
	ID   ID
	Hash Hash
	Descriptor
}

// TagChange edits a picture's tags.
type TagChange struct {
	ID ID
	// Clear drops all tags first.
	Clear bool
	// Set gives each key exactly these values; none removes the key.
	Set Tags
}

// Applied reports what a batch did.
type Applied struct {
	// Folders has the id of each of the batch's folders.
	Folders []FolderID
	// Puts has one entry for each of the batch's puts.
	Puts []Written
}

// Written is the outcome of a put. Its ID is 0 if the picture no longer exists.
type Written struct {
	ID    ID
	Added bool
}
