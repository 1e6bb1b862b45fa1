package embedded

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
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
		listedAs := name
		if ofSQLite {
			listedAs = catalogFile
		}
		if !keepNames && !slices.Contains(d.listed, listedAs) {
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

// quickDisk leaves out our syncs, for tests that cut no power.
type quickDisk struct{ osDisk }

func (quickDisk) SyncDir(string) error { return nil }

func (d quickDisk) Create(path string) (file, error) {
	f, err := d.osDisk.Create(path)
	return quickFile{f}, err
}

type quickFile struct{ file }

func (quickFile) Sync() error { return nil }
