package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/huedex/huedex/internal/index"
	"github.com/huedex/huedex/internal/index/indextest"
)

// hookedDisk calls before ahead of each operation, which fails with what it returns.
// It also notes what a power cut would keep. SQLite's own files are left to SQLite.
type hookedDisk struct {
	osDisk
	before func(operation, path string) error
	// synced has each file's contents as of its last sync, and listed the files as of their folder's.
	synced map[string][]byte
	listed []string
}

func newHookedDisk(before func(operation, path string) error) *hookedDisk {
	return &hookedDisk{before: before, synced: map[string][]byte{}}
}

func (d *hookedDisk) do(operation, path string, act func() error) error {
	if err := d.before(operation, path); err != nil {
		return err
	}
	return act()
}

func (d *hookedDisk) MakePrivateDir(path string) error {
	return d.do("mkdir", path, func() error { return d.osDisk.MakePrivateDir(path) })
}

func (d *hookedDisk) Create(path string) (f file, err error) {
	err = d.do("create", path, func() error { f, err = d.osDisk.Create(path); return err })
	return hookedFile{f, d, path}, err
}

func (d *hookedDisk) Patch(path string, offset int64, data []byte) error {
	return d.do("patch", path, func() error { return d.osDisk.Patch(path, offset, data) })
}

func (d *hookedDisk) Rename(from, to string) error {
	return d.do("rename", from, func() error {
		d.synced[filepath.Base(to)] = d.synced[filepath.Base(from)]
		return d.osDisk.Rename(from, to)
	})
}

func (d *hookedDisk) Remove(path string) error {
	return d.do("remove", path, func() error { return d.osDisk.Remove(path) })
}

func (d *hookedDisk) SyncDir(path string) error {
	return d.do("sync folder", path, func() error {
		entries, err := os.ReadDir(path)
		for _, entry := range entries {
			d.listed = append(d.listed, entry.Name())
		}
		return err
	})
}

func (d *hookedDisk) Commit(tx *sql.Tx) error {
	if err := d.do("commit", "", tx.Commit); err != nil {
		return err
	}
	return d.before("report commit", "")
}

func (d *hookedDisk) Map(path string) (data []byte, err error) {
	err = d.do("map", path, func() error { data, err = d.osDisk.Map(path); return err })
	return data, err
}

type hookedFile struct {
	file
	disk *hookedDisk
	path string
}

func (f hookedFile) Write(data []byte) (int, error) {
	if err := f.disk.before("write", f.path); err != nil {
		n, _ := f.file.Write(data[:len(data)/2])
		return n, err
	}
	return f.file.Write(data)
}

func (f hookedFile) Sync() error {
	return f.disk.do("sync", f.path, func() (err error) {
		f.disk.synced[filepath.Base(f.path)], err = os.ReadFile(f.path)
		return err
	})
}

func (f hookedFile) Close() error { return errors.Join(f.disk.before("close", f.path), f.file.Close()) }

// cutPower copies what would be left of a folder. Removals all took effect, and data
// that was not synced is lost; new names are lost too unless keepNames is set.
func (d *hookedDisk) cutPower(t *testing.T, dir string, keepNames bool) string {
	to := t.TempDir()
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		data := d.synced[name]
		ofSQLite := strings.HasPrefix(name, catalogFile)
		if ofSQLite && !slices.Contains(d.listed, catalogFile) && !keepNames || !ofSQLite && !slices.Contains(d.listed, name) && !keepNames {
			continue
		}
		if ofSQLite && d.synced[catalogFile] != nil && name != catalogFile+"-shm" {
			var err error
			data, err = os.ReadFile(filepath.Join(dir, name))
			check(t, err)
		}
		check(t, os.WriteFile(filepath.Join(to, name), data, 0o600))
	}
	return to
}

// story creates an index, keeps small commits, seals them, deletes, and merges.
type story struct {
	batches []*index.Batch
	// models has the state before each batch, and after the last.
	models []*indextest.Model
	// done counts the batches that were acknowledged.
	done int
}

func newStory() *story {
	s := &story{models: []*indextest.Model{indextest.NewModel()}, batches: []*index.Batch{
		uploads(0, 3), uploads(2, 64), uploads(100, 65), uploads(200, 65),
		{Delete: []index.ID{5}, Gone: []index.ID{6}, Tags: []index.TagChange{{ID: 70, Clear: true}}, Skips: []index.Skip{{Key: "x", Kind: "RAW"}}},
		uploads(300, 65), uploads(400, 65),
	}}
	for _, batch := range s.batches {
		next, _ := s.models[len(s.models)-1].After(batch, index.Applied{})
		s.models = append(s.models, next)
	}
	return s
}

// play goes on from where the story stands, up to the first error.
func (y *story) play(ctx context.Context, dir string, d disk) error {
	s, err := open(ctx, dir, testOptions, d)
	if err != nil {
		return err
	}
	defer s.Close()
	for ; y.done < len(y.batches); y.done++ {
		if _, err := s.Apply(ctx, y.batches[y.done]); err != nil {
			return err
		}
	}
	return s.Tidy(ctx)
}

// recover requires every acknowledged commit, the next one whole or not at all, and that the story can end.
func (y story) recover(t *testing.T, dir string) {
	t.Helper()
	s := openWith(t, dir, testOptions, quickDisk{})
	if y.done < len(y.batches) && y.models[y.done].Verify(t.Context(), s, indextest.NewRandom(1)) != nil {
		y.done++
	}
	verify(t, s, y.models[y.done])
	check(t, y.play(t.Context(), dir, quickDisk{}))
	check(t, s.View(t.Context(), func(v index.View) error {
		totals, err := v.Totals()
		if files := segmentFiles(t, dir); totals.Pictures[index.Uploads] != 324 || len(files) != 1 {
			t.Errorf("the story ends with %v in %d files", totals.Pictures, len(files))
		}
		return err
	}))
	check(t, s.Close())
}

// quickDisk leaves out our syncs, for tests that cut no power.
type quickDisk struct{ osDisk }

func (quickDisk) SyncDir(string) error { return nil }

func (d quickDisk) Create(path string) (file, error) {
	f, err := d.osDisk.Create(path)
	return quickFile{f}, err
}

type quickFile struct{ file }

func (quickFile) Sync() error { return nil }

func TestPowerCutAtEachOperation(t *testing.T) {
	t.Parallel()
	dir, story, seen := filepath.Join(t.TempDir(), "index"), newStory(), map[string]bool{}
	var d *hookedDisk
	d = newHookedDisk(func(operation, _ string) error {
		// The other operations change nothing that lasts.
		if seen[operation] = true; slices.Contains([]string{"map", "patch", "write", "close"}, operation) {
			return nil
		}
		for _, keepNames := range []bool{false, true} {
			if story.recover(t, d.cutPower(t, dir, keepNames)); t.Failed() {
				t.Fatalf("after a power cut before %s, with %d commits", operation, story.done)
			}
		}
		return nil
	})
	check(t, story.play(t.Context(), dir, d))
	story.recover(t, d.cutPower(t, dir, false))
	if got := strings.Join(slices.Sorted(maps.Keys(seen)), ","); got != "close,commit,create,map,mkdir,patch,remove,rename,report commit,sync,sync folder,write" {
		t.Errorf("the story has only these operations: %s", got)
	}
}

func TestFailureAtEachOperation(t *testing.T) {
	t.Parallel()
	for at, reached := 0, true; reached; at++ {
		dir, story, count, failed := filepath.Join(t.TempDir(), "index"), newStory(), 0, ""
		// Every other time the disk stays broken, so that cleaning up fails too.
		err := story.play(t.Context(), dir, newHookedDisk(func(operation, _ string) error {
			if count++; count == at+1 {
				failed = operation
			} else if count <= at || at%2 == 0 {
				return nil
			}
			return syscall.ENOSPC
		}))
		if reached = failed != ""; reached && failed != "remove" && !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("got %v", err)
		}
		if story.recover(t, dir); t.Failed() {
			t.Fatalf("after operation %d, %s, failed", at, failed)
		}
	}
}

func TestAStoreGoesOnAfterItsCatalogWasFull(t *testing.T) {
	s := openAt(t, t.TempDir())
	model := modeled(t, s, indextest.NewModel(), uploads(0, 70))
	s.catalog.SetMaxOpenConns(1)
	limit := func(pages int) {
		_, err := s.catalog.Exec(fmt.Sprint("PRAGMA max_page_count = ", pages))
		check(t, err)
	}
	limit(1)
	batch := uploads(100, 1000)
	_, err := s.Apply(t.Context(), batch)
	wantError(t, err, "disk is full")
	if files := segmentFiles(t, s.dir); len(files) != 1 {
		t.Errorf("the failed commit left %v", files)
	}
	limit(1 << 20)
	s.catalog.SetMaxOpenConns(0)
	verify(t, s, model)
	verify(t, s, modeled(t, s, model, batch))
}

func TestARefusedRemovalIsTriedAgain(t *testing.T) {
	refuse := true
	s := openWith(t, t.TempDir(), testOptions, newHookedDisk(func(operation, path string) error {
		if refuse && operation == "remove" && strings.HasSuffix(path, ".segment") {
			return os.ErrPermission
		}
		return nil
	}))
	notOurs := []string{"notes.segment", "thumbnails", "00000000000000AB.segment"}
	for _, name := range notOurs {
		check(t, os.WriteFile(s.path(name), nil, 0o600))
	}
	model := modeled(t, s, indextest.NewModel(), uploads(0, 70), uploads(0, 70))
	for _, want := range []int{2, 1} {
		check(t, s.Tidy(t.Context()))
		if files := segmentFiles(t, s.dir); len(files)-2 != want {
			t.Errorf("got %v, want %d of ours", files, want)
		}
		refuse = false
	}
	for _, name := range notOurs {
		check(t, os.Remove(s.path(name)))
	}
	verify(t, s, model)
}
