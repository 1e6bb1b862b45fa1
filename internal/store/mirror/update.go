package mirror

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/transfer"
)

// update is what one snapshot of the database brings to a copy. After it, the copy has
// what the database had at the position, apart from the pending pictures.
type update struct {
	store.Batch
	position store.Position
	pending  []store.ID
}

// readUpdate returns nil if the copy lacks nothing.
func (f *follower) readUpdate(db store.FeedView) (*update, error) {
	r := f.replica
	position, err := db.Position()
	if err != nil || len(r.pending) == 0 && reflect.DeepEqual(&position, r.position) {
		return nil, err
	}
	u := &update{position: position}
	if err := u.addLayout(db, r); err != nil {
		return nil, err
	}
	if r.position == nil {
		err = u.addEverything(db, f.budget)
	} else {
		err = u.addChanges(db, r)
	}
	if err != nil {
		return nil, err
	}
	slices.Sort(u.pending)
	u.pending = slices.Compact(u.pending)
	if len(r.pending) == 0 && len(u.pending) > f.StepSize {
		// Reads are waiting to learn that they must go to the database.
		return u, nil
	}
	count := min(len(u.pending), f.StepSize)
	for ids := range slices.Chunk(u.pending[:count], transfer.PageSize) {
		if err := u.addPictures(db, ids); err != nil {
			return nil, err
		}
	}
	u.pending = u.pending[count:]
	return u, nil
}

// addLayout gives the copy exactly the database's columns and folders.
func (u *update) addLayout(db store.View, r *replica) (err error) {
	if u.AddColumns, err = db.Columns(); err != nil {
		return err
	}
	if u.Folders, err = db.Folders(); err != nil {
		return err
	}
	for _, column := range r.columns {
		if !slices.Contains(u.AddColumns, column) {
			u.DropColumns = append(u.DropColumns, column)
		}
	}
	for _, folder := range r.folders {
		if _, kept := store.FindFolder(u.Folders, folder.ID); !kept {
			u.DropFolders = append(u.DropFolders, folder.ID)
		}
	}
	return nil
}

// estimatePicture is about the least space that a picture takes in a copy.
func estimatePicture(columns []store.Column) int64 {
	const record = 100
	size := int64(record)
	for _, column := range columns {
		size += int64(column.Width)
	}
	return size
}

func (u *update) addEverything(db store.FeedView, budget int64) (err error) {
	most := int(budget / estimatePicture(u.AddColumns))
	if u.pending, err = db.SomeIDs(most + 1); err != nil {
		return err
	}
	if len(u.pending) > most {
		return errTooLarge
	}
	u.Notes, err = db.ListNotes("")
	return err
}

func (u *update) addChanges(db store.FeedView, r *replica) error {
	changed, err := db.Since(*r.position)
	if err != nil {
		return err
	}
	// A column that was dropped and added again has lost its descriptors, which the feed does not name.
	if slices.ContainsFunc(changed.Columns, func(c store.Column) bool { return slices.Contains(r.columns, c) }) {
		return errStartAnew
	}
	u.pending = slices.Concat(r.pending, changed.Pictures)
	keysByKind := map[string][]string{}
	for _, note := range changed.Notes {
		keysByKind[note.Kind] = append(keysByKind[note.Kind], note.Key)
	}
	for kind, keys := range keysByKind {
		keys = slices.Compact(slices.Sorted(slices.Values(keys)))
		values, err := db.Notes(kind, keys)
		if err != nil {
			return err
		}
		for _, key := range keys {
			u.Notes = append(u.Notes, store.Note{Kind: kind, Key: key, Value: values[key]})
		}
	}
	return nil
}

// addPictures replaces some pictures whole, and deletes those that the database no longer has.
func (u *update) addPictures(db store.View, ids []store.ID) error {
	records, err := store.RecordsByID(db, ids)
	if err != nil {
		return err
	}
	var puts []store.Put
	for _, id := range ids {
		if record, exists := records[id]; exists {
			puts = append(puts, store.Put{Record: record, Restore: true, Replace: true})
		} else {
			u.Delete = append(u.Delete, id)
		}
	}
	damaged, err := transfer.AddDescriptors(db, puts, u.AddColumns)
	if err == nil && len(damaged) > 0 {
		err = fmt.Errorf("%w: picture %s has a descriptor that is not valid", store.ErrDamaged, damaged[0])
	}
	u.Puts = append(u.Puts, puts...)
	return err
}
