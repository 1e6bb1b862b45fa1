package embedded

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/storetest"
)

func filesIn(t *testing.T, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	check(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		check(t, err)
		files[entry.Name()] = string(data)
	}
	return files
}

// unchanged returns a function that requires a folder to be as it is now.
func unchanged(t *testing.T, dir string) func() {
	before := filesIn(t, dir)
	return func() {
		t.Helper()
		after := filesIn(t, dir)
		for name, data := range before {
			if now, kept := after[name]; !kept || now != data {
				t.Errorf("%s was changed", name)
			}
		}
		if len(after) != len(before) {
			t.Errorf("%d files became %d", len(before), len(after))
		}
	}
}

func TestAFolderWithOtherFilesIsRefused(t *testing.T) {
	dir := t.TempDir()
	photo := filepath.Join(dir, "beach.jpg")
	check(t, os.WriteFile(photo, []byte("sand"), 0o600))
	defer unchanged(t, dir)()
	for _, create := range []bool{false, true} {
		_, err := Open(t.Context(), dir, store.Options{Create: create})
		wantError(t, err, "is not an index", "beach.jpg")
		_, err = Open(t.Context(), photo, store.Options{Create: create})
		wantError(t, err, "beach.jpg")
	}
}

func TestLookingForAnIndexMakesNothing(t *testing.T) {
	dir := t.TempDir()
	defer unchanged(t, dir)()
	for _, location := range []string{dir, filepath.Join(dir, "a", "b")} {
		if _, err := Open(t.Context(), location, store.Options{}); !errors.Is(err, store.ErrNoIndex) {
			t.Errorf("got %v", err)
		}
	}
}

func TestAnIndexIsPrivateWhateverItsPath(t *testing.T) {
	names := []string{"with space & 100%41 #1;=é"}
	if runtime.GOOS == "linux" {
		names = append(names, "what?mode=ro", "line\nbreak\\\xff", ":memory:")
	}
	for _, name := range names {
		dir := filepath.Join(t.TempDir(), name)
		check(t, os.Mkdir(dir, 0o755))
		check(t, os.WriteFile(filepath.Join(dir, ".DS_Store"), nil, 0o600))
		s := openAt(t, dir)
		verify(t, openAt(t, dir), modeled(t, s, storetest.NewModel(), uploads(0, 70)))
		paths := []string{dir}
		entries, err := os.ReadDir(dir)
		check(t, err)
		for _, entry := range entries {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
		if !slices.Contains(paths, s.path(catalogFile+"-wal")) {
			t.Errorf("the catalog is not among %q", paths)
		}
		for _, path := range paths {
			if info, err := os.Stat(path); runtime.GOOS != "windows" && (err != nil || info.Mode()&0o077 != 0) {
				t.Errorf("%q is open to others: %v", path, err)
			}
		}
	}
}

func TestSeveralMayCreateAtOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a", "b")
	var group sync.WaitGroup
	for i := range 6 {
		group.Go(func() {
			s, err := Open(t.Context(), dir, testOptions)
			if err == nil {
				_, err = s.Apply(t.Context(), uploads(i, 1))
				err = errors.Join(err, s.Close())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	totals, err := store.Read(t.Context(), openAt(t, dir), store.View.Totals)
	if err != nil || totals.Pictures[store.Uploads] != 6 {
		t.Errorf("got %v, %v", totals, err)
	}
}

func TestANewerFormatIsRefusedByName(t *testing.T) {
	s := openAt(t, t.TempDir())
	_, err := s.catalog.Exec(`UPDATE state SET format = 3; ALTER TABLE state DROP COLUMN data; DROP TABLE segments`)
	check(t, err)
	_, err = s.Apply(t.Context(), uploads(0, 1))
	wantError(t, err, "has format 3", "up to format 2")
	_, err = Open(t.Context(), s.dir, testOptions)
	wantError(t, err, "has format 3", "up to format 2")
}

func TestFormat1IsReadAsItIsAndMigratedByTheFirstCommit(t *testing.T) {
	dir := copyOf(t, "../../../testdata/released/format-1")
	contents := func(s *diskStore) (records []store.Record, notes []store.Note) {
		check(t, s.View(t.Context(), func(view store.View) (err error) {
			result, err := view.Search(store.Plan{Top: 100})
			check(t, err)
			if len(result.Hits) != 69 {
				t.Errorf("a search found %d pictures, want 69", len(result.Hits))
			}
			records, err = view.List(store.Listing{})
			check(t, err)
			notes, err = view.ListNotes("")
			return err
		}))
		return records, notes
	}
	requireUnchanged := unchanged(t, dir)
	before, _ := contents(openWith(t, dir, store.Options{}, readOnlyDisk{}))
	requireUnchanged()

	note := store.Note{Kind: "option", Key: "a", Value: []byte("b")}
	apply(t, openWith(t, dir, store.Options{}, osDisk{}), &store.Batch{Notes: []store.Note{note}})
	s := openWith(t, dir, store.Options{}, osDisk{})
	after, notes := contents(s)
	if s.current.format != 2 || !reflect.DeepEqual(after, before) || !reflect.DeepEqual(notes, []store.Note{note}) {
		t.Errorf("format %d has the notes %v and the records %v", s.current.format, notes, after)
	}
}

type networkDisk struct{ osDisk }

func (networkDisk) NetworkKind(string) string { return "NFS" }

func TestANetworkFileSystemIsRefused(t *testing.T) {
	dir := t.TempDir()
	defer unchanged(t, dir)()
	_, err := open(t.Context(), filepath.Join(dir, "index"), testOptions, networkDisk{})
	wantError(t, err, "network file system (NFS)", "local disk")
}

type readOnlyDisk struct{ osDisk }

func (readOnlyDisk) Writable(string) bool { return false }

func TestReadOnlyMediaHaveEveryCommit(t *testing.T) {
	s := openAt(t, t.TempDir())
	model := modeled(t, s, storetest.NewModel(), uploads(0, 70), uploads(60, 20))
	withLog, withoutShm := copyOf(t, s.dir), copyOf(t, s.dir)
	check(t, os.Remove(filepath.Join(withoutShm, catalogFile+"-shm")))
	check(t, s.Close())
	dirs := map[string]string{"closed": s.dir, "with its log": withLog, "with only its log": withoutShm}
	for name, dir := range dirs {
		t.Run(name, func(t *testing.T) {
			defer unchanged(t, dir)()
			s := openWith(t, dir, testOptions, readOnlyDisk{})
			verify(t, s, model)
			check(t, s.Tidy(t.Context()))
			_, err := s.Apply(t.Context(), uploads(0, 1))
			wantError(t, err, "read-only")
			_, err = s.Check(t.Context(), true)
			wantError(t, err, "read-only")
			check(t, s.Close())
		})
	}
}

func TestAReaderWithoutRightsFollowsAWriter(t *testing.T) {
	dir := t.TempDir()
	check(t, openAt(t, dir).Close())
	reader, model := openWith(t, dir, testOptions, readOnlyDisk{}), storetest.NewModel()
	for i := range 2 {
		writer := openAt(t, dir)
		model = modeled(t, writer, model, uploads(i*70, 70))
		verify(t, reader, model)
		model = modeled(t, writer, model, uploads(i, 1))
		check(t, writer.Close())
		verify(t, reader, model)
	}
}

func TestASearchLeavesTheIndexAsItWas(t *testing.T) {
	s := openAt(t, t.TempDir())
	model := modeled(t, s, storetest.NewModel(), uploads(0, 70), uploads(70, 3))
	check(t, s.Close())
	defer unchanged(t, s.dir)()
	s = openWith(t, s.dir, testOptions, newHookedDisk(func(operation, path string) error {
		if operation != "map" {
			t.Errorf("a reader did %s on %s", operation, path)
		}
		return nil
	}))
	verify(t, s, model)
	check(t, errors.Join(s.Tidy(t.Context()), s.Close()))
	wantError(t, s.View(t.Context(), nil), "closed")
}
