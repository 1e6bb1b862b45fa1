package transfer

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded"
	"github.com/huedex/huedex/internal/store/storetest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func apply(t *testing.T, db store.Store, batch store.Batch) {
	t.Helper()
	_, err := db.Apply(t.Context(), &batch)
	must(t, err)
}

// newStore returns an index with two columns and the folder 1.
func newStore(t *testing.T, puts ...store.Put) store.Store {
	db, err := embedded.Open(t.Context(), t.TempDir(), store.Options{Create: true})
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	columns := []store.Column{storetest.Column(0), storetest.Column(1)}
	apply(t, db, store.Batch{AddColumns: columns, Folders: []store.Folder{{Path: "/photos"}}, Puts: puts})
	return db
}

func upload(key string, level byte) store.Put {
	put := storetest.Upload(key, level)
	put.Descriptors = append(put.Descriptors, store.Descriptor{Column: storetest.Column(1), Bytes: make([]byte, 8)})
	put.ReducedCopy = []byte{level}
	return put
}

func file(id store.ID, key string, level byte, client string) store.Put {
	put := upload(key, level)
	put.ReducedCopy = nil
	put.Record.ID = id
	put.Record.Folder = 1
	put.Record.Tags = store.Tags{"client": {{Text: client}}}
	return put
}

func copies(t *testing.T, source, destination store.Store, want Report) {
	t.Helper()
	got, err := Copy(t.Context(), source, destination, Options{})
	if err != nil || got != want {
		t.Fatalf("got %+v, %v, want %+v", got, err, want)
	}
}

func requireSame(t *testing.T, source, destination store.Store) {
	t.Helper()
	if diff := cmp.Diff(storetest.Contents(t, source), storetest.Contents(t, destination)); diff != "" {
		t.Error(diff)
	}
}

func TestPropertiesAndNotesAreCarried(t *testing.T) {
	source, backup := newStore(t, upload("a", 1)), newStore(t)
	note := store.Note{Kind: "name", Key: "brand red", Value: []byte("#e4002b")}
	for _, set := range []store.Tags{{"file.color": {{Text: "red"}}}, nil} {
		changes := []store.TagChange{{ID: 1, Clear: true, Set: set}}
		apply(t, source, store.Batch{Properties: changes, Notes: []store.Note{note}})
		copies(t, source, backup, Report{Copied: 1})
		requireSame(t, source, backup)
	}
	notes, err := store.Read(t.Context(), backup, func(view store.View) ([]store.Note, error) {
		return view.ListNotes("name")
	})
	if diff := cmp.Diff([]store.Note{note}, notes); err != nil || diff != "" {
		t.Error(diff, err)
	}
}

func TestAFileMayBeRenamedEditedAndRetaggedBetweenCopies(t *testing.T) {
	source, backup := newStore(t, file(0, "a.jpg", 1, "Acme")), newStore(t)
	copies(t, source, backup, Report{Copied: 1})
	apply(t, source, store.Batch{Puts: []store.Put{file(1, "b.jpg", 2, "Bolt")}})
	copies(t, source, backup, Report{Copied: 1})
	requireSame(t, source, backup)
}

func TestABackupWithNoNoteFollowsARenameAndAnEdit(t *testing.T) {
	puts := []store.Put{upload("same", 9), file(0, "a.jpg", 1, "Acme")}
	source, backup := newStore(t, puts...), newStore(t, puts...)
	apply(t, source, store.Batch{Puts: []store.Put{file(2, "b.jpg", 2, "Acme")}})
	copies(t, source, backup, Report{Copied: 1, Unchanged: 1})
	requireSame(t, source, backup)
}

func TestPicturesAddedToTheDestinationAreNotOverwritten(t *testing.T) {
	for _, own := range []store.Put{upload("own", 5), file(0, "own.jpg", 5, "Own")} {
		source, backup := newStore(t, upload("a", 1)), newStore(t)
		copies(t, source, backup, Report{Copied: 1})
		apply(t, backup, store.Batch{Puts: []store.Put{own}})
		apply(t, source, store.Batch{Puts: []store.Put{file(0, "b.jpg", 2, "Acme")}})
		if _, err := Copy(t.Context(), source, backup, Options{}); !errors.Is(err, errOtherOrigin) {
			t.Errorf("over %s: got %v", own.Record.Key, err)
		}
	}
}

func TestOnlyPicturesWithNewDescriptorsAreCopiedAgain(t *testing.T) {
	partial := upload("b", 2)
	partial.Descriptors = partial.Descriptors[:1]
	source, backup := newStore(t, upload("a", 1), partial), newStore(t)
	copies(t, source, backup, Report{Copied: 2})
	replaced := upload("a", 1)
	replaced.Descriptors[1].Bytes[0]++
	apply(t, source, store.Batch{Puts: []store.Put{replaced}})
	copies(t, source, backup, Report{Copied: 1, Unchanged: 1})
	requireSame(t, source, backup)
}

// damagedView cannot read the reduced copy of picture 1, nor picture 2's descriptor in the second column.
type damagedView struct{ store.View }

func (v damagedView) ReducedCopy(id store.ID) ([]byte, error) {
	if id == 1 {
		return nil, store.ErrDamaged
	}
	return v.View.ReducedCopy(id)
}

func (damagedView) Rows(store.Selection, []store.Column, func(store.ID, [][]byte) error) error {
	return store.ErrDamaged
}

func (v damagedView) Descriptors(id store.ID, columns []store.Column) ([][]byte, error) {
	if id == 2 && slices.Contains(columns, storetest.Column(1)) {
		return nil, store.ErrDamaged
	}
	return v.View.Descriptors(id, columns)
}

type damagedStore struct{ store.Store }

func (s damagedStore) View(ctx context.Context, read func(store.View) error) error {
	return s.Store.View(ctx, func(view store.View) error { return read(damagedView{view}) })
}

func TestDamageCostsOnlyWhatIsDamagedUntilItIsMended(t *testing.T) {
	puts := []store.Put{upload("a", 1), upload("b", 2), upload("c", 3)}
	source, backup := newStore(t, puts...), newStore(t)
	copies(t, damagedStore{source}, backup, Report{Copied: 3, Incomplete: 2})
	puts[0].ReducedCopy = nil
	puts[1].Descriptors = puts[1].Descriptors[:1]
	requireSame(t, newStore(t, puts...), backup)

	copies(t, source, backup, Report{Copied: 2, Unchanged: 1})
	copies(t, damagedStore{source}, backup, Report{Unchanged: 3, Incomplete: 2})
	requireSame(t, source, backup)
}
