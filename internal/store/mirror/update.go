package mirror

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/transfer"
)

// update is what one snapshot of the database brings to a copy. After it, the copy has
// what the database had at the position, apart from what is pending.
type update struct {
	store.Batch
	position store.Position
	pending  store.Changed
}

// readUpdate returns nil if the copy lacks nothing.
func (f *follower) readUpdate(db store.FeedView) (*update, error) {
	r := f.replica
	position, err := db.Position()
	if err != nil || r.pending.Len() == 0 && reflect.DeepEqual(&position, r.position) {
		return nil, err
	}
	u := &update{position: position}
	if err := u.addLayout(db, r); err != nil {
		return nil, err
	}
	var changed store.Changed
	if r.position == nil {
		changed, err = everything(db, int(f.budget/estimatePicture(u.AddColumns)))
	} else {
		changed, err = db.Since(*r.position)
	}
	if err != nil {
		return nil, err
	}
	// A column that was dropped and added again has lost its descriptors, which the feed does not name.
	if slices.ContainsFunc(changed.Columns, func(c store.Column) bool { return slices.Contains(r.columns, c) }) {
		return nil, errStartAnew
	}
	u.pending = union(r.pending, changed)
	if r.pending.Len() == 0 && max(len(u.pending.Pictures), len(u.pending.Notes)) > f.StepSize {
		// Reads are waiting to learn that they must go to the database.
		return u, nil
	}
	if err := u.addPictures(db, take(&u.pending.Pictures, f.StepSize)); err != nil {
		return nil, err
	}
	return u, u.addNotes(db, take(&u.pending.Notes, f.StepSize))
}

// take removes up to count items from the start of a list.
func take[T any](list *[]T, count int) []T {
	taken := (*list)[:min(count, len(*list))]
	*list = (*list)[len(taken):]
	return taken
}

// union names each picture and note once, in order, given that a does.
func union(a, b store.Changed) store.Changed {
	byName := func(a, b store.Note) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Key, b.Key)) }
	return store.Changed{
		Pictures: merge(a.Pictures, b.Pictures, cmp.Compare),
		Notes:    merge(a.Notes, b.Notes, byName),
	}
}

func merge[T any](sorted, more []T, compare func(a, b T) int) []T {
	if len(more) == 0 {
		return sorted
	}
	all := slices.Concat(sorted, more)
	slices.SortFunc(all, compare)
	return slices.CompactFunc(all, func(a, b T) bool { return compare(a, b) == 0 })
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

func everything(db store.FeedView, mostPictures int) (store.Changed, error) {
	all, fits, err := db.Everything(mostPictures)
	if err == nil && !fits {
		err = errTooLarge
	}
	return all, err
}

// addNotes gives notes the database's values, and deletes those that it no longer has.
func (u *update) addNotes(db store.View, notes []store.Note) error {
	keysByKind := map[string][]string{}
	for _, note := range notes {
		keysByKind[note.Kind] = append(keysByKind[note.Kind], note.Key)
	}
	for kind, keys := range keysByKind {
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

// addPictures replaces pictures whole, and deletes those that the database no longer has.
func (u *update) addPictures(db store.View, ids []store.ID) error {
	for page := range slices.Chunk(ids, transfer.PageSize) {
		records, err := store.RecordsByID(db, page)
		if err != nil {
			return err
		}
		var puts []store.Put
		for _, id := range page {
			if record, exists := records[id]; exists {
				puts = append(puts, store.Put{Record: record, Restore: true, Replace: true})
			} else {
				u.Delete = append(u.Delete, id)
			}
		}
		damaged, err := transfer.AddDescriptors(db, puts, u.AddColumns)
		if err != nil {
			return err
		}
		if len(damaged) > 0 {
			return fmt.Errorf("%w: picture %s has a descriptor that is not valid", store.ErrDamaged, damaged[0])
		}
		u.Puts = append(u.Puts, puts...)
	}
	return nil
}
