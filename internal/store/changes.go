package store

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// This file decides what a batch means. A store loads a [Base], calls [Batch.Resolve], and
// writes the [Changes] that come back, so the stores cannot differ in the rules.

// Base is the part of an index that a batch depends on.
type Base struct {
	Columns    []Column
	Folders    []Folder
	LastFolder FolderID
	LastID     ID
	// Pictures has those that [Batch.PictureIDs] names, and those that are present under the key
	// of a put. One may be there twice.
	Pictures []Record
	// Reserved is for a store that gives out ids before it commits. It has the id for each put,
	// should that add a picture. If it is nil, new ids follow LastID.
	Reserved []ID
}

// Changes is what a store has to write for a batch, in this order, before it drops the batch's
// DropFolders and writes its Notes.
type Changes struct {
	Applied
	// Columns and Folders are all that the index then has. The folders are in order of id.
	Columns    []Column
	Folders    []Folder
	LastFolder FolderID
	LastID     ID
	// Pictures are those that change, in order of id.
	Pictures []*Change
	// OldSkips are to be forgotten, where they exist, and NewSkips to be added.
	OldSkips []FileKey
	NewSkips map[FileKey]Skip
}

// Change is the new state of one picture.
type Change struct {
	Record
	// Stored says that the index had the picture before the batch.
	Stored  bool
	Deleted bool
	// NewContent says that none of the stored descriptors still holds.
	NewContent bool
	// Descriptors is nil, or has a cell for each of [Changes.Columns], which is nil unless it is new.
	Descriptors [][]byte
	// ReducedCopy is as in [Put].
	ReducedCopy []byte

	changed bool
}

// Resolve works out what a batch, without its MoreTags, does to an index. It changes neither.
func (b *Batch) Resolve(base Base) (*Changes, error) {
	r := &resolver{
		Changes: Changes{
			Columns:    slices.Clone(base.Columns),
			Folders:    slices.Clone(base.Folders),
			LastFolder: base.LastFolder,
			LastID:     max(base.LastID, b.HighestID()),
			NewSkips:   map[FileKey]Skip{},
		},
		reserved: base.Reserved,
		pictures: make(map[ID]*Change, len(base.Pictures)+len(b.Puts)),
		present:  make(map[FileKey][]*Change, len(b.Puts)),
	}
	for _, record := range base.Pictures {
		if r.pictures[record.ID] == nil {
			r.enter(&Change{Record: record, Stored: true})
		}
	}
	for _, step := range []func(*Batch) error{r.columns, r.folders, r.puts, r.tags, r.cells, r.removals, r.skips} {
		if err := step(b); err != nil {
			return nil, err
		}
	}
	if slices.ContainsFunc(b.Notes, func(note Note) bool { return note.Kind == "" }) {
		return nil, errors.New("a note has no kind")
	}
	for _, picture := range r.pictures {
		if picture.changed && (picture.Stored || !picture.Deleted) {
			r.Pictures = append(r.Pictures, picture)
		}
	}
	slices.SortFunc(r.Pictures, func(a, b *Change) int { return cmp.Compare(a.ID, b.ID) })
	return &r.Changes, nil
}

type resolver struct {
	Changes
	reserved []ID
	pictures map[ID]*Change
	// present has the pictures under each key: one, unless a commit reached only some shards.
	present map[FileKey][]*Change
}

func (r *resolver) enter(picture *Change) {
	r.pictures[picture.ID] = picture
	if !picture.Missing {
		key := picture.FileKey()
		r.present[key] = append(r.present[key], picture)
	}
}

func (r *resolver) columns(b *Batch) error {
	for _, column := range b.AddColumns {
		if column.Width <= 0 {
			return fmt.Errorf("column %s has no width", column.Spec)
		}
		if !slices.Contains(r.Columns, column) {
			r.Columns = append(r.Columns, column)
		}
	}
	r.Columns = slices.DeleteFunc(r.Columns, func(c Column) bool { return slices.Contains(b.DropColumns, c) })
	return nil
}

func (r *resolver) folders(b *Batch) error {
	for _, folder := range b.Folders {
		if folder.ID == 0 {
			folder.ID = r.LastFolder + 1
			if i := slices.IndexFunc(r.Folders, folder.SamePlace); i >= 0 {
				folder.ID = r.Folders[i].ID
			}
		}
		if i, found := FindFolder(r.Folders, folder.ID); found {
			r.Folders[i] = folder
		} else {
			r.Folders = slices.Insert(r.Folders, i, folder)
		}
		r.LastFolder = max(r.LastFolder, folder.ID)
		r.Applied.Folders = append(r.Applied.Folders, folder.ID)
	}
	return nil
}

func (r *resolver) hasFolder(id FolderID) bool {
	_, found := FindFolder(r.Folders, id)
	return found || id == Uploads
}

func (r *resolver) puts(b *Batch) error {
	r.Puts = make([]Written, len(b.Puts))
	for i := range b.Puts {
		put := &b.Puts[i]
		if !slices.Contains(Formats, put.Record.Format) {
			return fmt.Errorf("picture %q has the unknown format %q", put.Record.Key, put.Record.Format)
		}
		picture, added := r.target(put, i)
		if picture == nil {
			continue
		}
		r.Puts[i] = Written{ID: picture.ID, Added: added}
		r.OldSkips = append(r.OldSkips, put.Record.FileKey())
		if err := errors.Join(r.rewrite(picture, put), r.describe(picture, put.Descriptors)); err != nil {
			return err
		}
	}
	return nil
}

// target returns the picture that the ith put writes, or nil if it writes none.
func (r *resolver) target(put *Put, i int) (picture *Change, added bool) {
	id := put.Record.ID
	if id < 0 || !r.hasFolder(put.Record.Folder) {
		return nil, false
	}
	newID := r.LastID + 1
	if r.reserved != nil {
		newID = r.reserved[i]
	}
	occupants := r.present[put.Record.FileKey()]
	switch {
	case id == 0 && len(occupants) > 0:
		// One that has the reserved id already was added by an earlier try of this batch.
		return occupants[0], occupants[0].ID == newID
	case id == 0:
		id = newID
	case r.pictures[id] != nil:
		return r.pictures[id], false
	case !put.Restore:
		return nil, false
	}
	r.LastID = max(r.LastID, id)
	return &Change{Record: Record{ID: id}, NewContent: true}, true
}

// rewrite gives a picture the put's record and reduced copy.
func (r *resolver) rewrite(picture *Change, put *Put) (err error) {
	old := picture.FileKey()
	if occupants := r.present[old]; len(occupants) > 0 {
		r.present[old] = slices.DeleteFunc(occupants, func(other *Change) bool { return other == picture })
	}
	record := put.Record
	record.ID = picture.ID
	record.Missing = record.Missing && put.Restore
	if !record.Missing {
		for _, displaced := range r.present[record.FileKey()] {
			displaced.Missing = true
			displaced.changed = true
		}
		delete(r.present, record.FileKey())
	}
	if record.Hash != picture.Hash || put.Replace {
		picture.NewContent = true
		picture.Descriptors = nil
	}
	if put.ReducedCopy != nil {
		picture.ReducedCopy = put.ReducedCopy
	}
	record.Tags = picture.Tags
	record.Properties = picture.Properties
	picture.Record = record
	r.enter(picture)
	tags, properties := put.Record.Tags, put.Record.Properties
	return errors.Join(
		picture.changeTags(TagChange{Clear: tags != nil || put.Replace, Set: tags}, false),
		picture.changeTags(TagChange{Clear: properties != nil || put.Replace, Set: properties}, true))
}

func (r *resolver) describe(picture *Change, descriptors []Descriptor) error {
	for i, descriptor := range descriptors {
		column := descriptor.Column
		// Descriptors usually come in the order of the columns.
		if i >= len(r.Columns) || r.Columns[i] != column {
			i = slices.Index(r.Columns, column)
		}
		if i < 0 {
			return fmt.Errorf("the index has no column %s", column.Spec)
		}
		if size := len(descriptor.Bytes); size != column.Width {
			return fmt.Errorf("a descriptor of %s has %d bytes instead of %d", column.Spec, size, column.Width)
		}
		if picture.Descriptors == nil {
			picture.Descriptors = make([][]byte, len(r.Columns))
		}
		picture.Descriptors[i] = descriptor.Bytes
	}
	return nil
}

func (r *resolver) tags(b *Batch) error {
	for i, change := range slices.Concat(b.Tags, b.Properties) {
		if picture := r.pictures[change.ID]; picture != nil {
			if err := picture.changeTags(change, i >= len(b.Tags)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *resolver) cells(b *Batch) error {
	for _, cell := range b.Cells {
		if picture := r.pictures[cell.ID]; picture != nil && picture.Hash == cell.Hash {
			picture.changed = true
			if err := r.describe(picture, []Descriptor{cell.Descriptor}); err != nil {
				return err
			}
		}
	}
	return nil
}

// changeTags applies a change to a picture's tags, or else to its properties.
func (c *Change) changeTags(change TagChange, properties bool) error {
	tags := &c.Tags
	if properties {
		tags = &c.Properties
	}
	c.changed = true
	if change.Clear {
		*tags = nil
	}
	if len(change.Set) == 0 {
		return nil
	}
	changed := make(Tags, len(*tags)+len(change.Set))
	maps.Copy(changed, *tags)
	for name, values := range change.Set {
		if IsProperty(name) != properties {
			return fmt.Errorf("properties, and no tags, have names that start with %q: %q", PropertyPrefix, name)
		}
		changed[name] = values
		if len(values) == 0 {
			delete(changed, name)
		}
	}
	*tags = changed
	return nil
}

func (r *resolver) removals(b *Batch) error {
	for _, id := range b.Gone {
		if picture := r.pictures[id]; picture != nil && !picture.Missing {
			picture.Missing = true
			picture.changed = true
		}
	}
	for _, id := range b.Delete {
		if picture := r.pictures[id]; picture != nil {
			picture.Deleted = true
			picture.changed = true
		}
	}
	if len(b.DropFolders) == 0 {
		return nil
	}
	r.Folders = slices.DeleteFunc(r.Folders, func(f Folder) bool { return slices.Contains(b.DropFolders, f.ID) })
	for _, picture := range r.pictures {
		picture.Deleted = picture.Deleted || slices.Contains(b.DropFolders, picture.Folder)
	}
	return nil
}

func (r *resolver) skips(b *Batch) error {
	for _, skip := range b.Skips {
		if r.hasFolder(skip.Folder) {
			key := FileKey{skip.Folder, skip.Key}
			r.OldSkips = append(r.OldSkips, key)
			r.NewSkips[key] = skip
		}
	}
	for _, skip := range b.Unskip {
		key := FileKey{skip.Folder, skip.Key}
		r.OldSkips = append(r.OldSkips, key)
		delete(r.NewSkips, key)
	}
	return nil
}
