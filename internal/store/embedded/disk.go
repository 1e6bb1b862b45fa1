package embedded

import (
	"database/sql"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/edsrzf/mmap-go"
)

// disk has every operation that changes the index's folder, or that depends on
// what kind of disk it is on, so that tests can fail each in turn.
type disk interface {
	MakePrivateDir(path string) error
	// Create makes a file that must not exist.
	Create(path string) (file, error)
	// Patch overwrites part of a file, which need not exist, without syncing it.
	Patch(path string, offset int64, data []byte) error
	Rename(from, to string) error
	Remove(path string) error
	SyncDir(path string) error
	// Commit stands for all of SQLite's writes.
	Commit(tx *sql.Tx) error
	// Map maps a whole file, read-only, until unmap.
	Map(path string) ([]byte, error)
	Writable(path string) bool
	// NetworkKind names the network file system that has the path, or is empty.
	NetworkKind(path string) string
}

type file interface {
	io.WriteCloser
	Sync() error
}

type osDisk struct{}

func (osDisk) MakePrivateDir(path string) error {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	// A volume may belong to another user, or have no modes. Our files are private anyway.
	if err := os.Chmod(path, 0o700); !errors.Is(err, fs.ErrPermission) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

func (osDisk) Create(path string) (file, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

func (osDisk) Patch(path string, offset int64, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteAt(data, offset)
	return errors.Join(err, f.Close())
}

func (osDisk) Rename(from, to string) error { return os.Rename(from, to) }
func (osDisk) Remove(path string) error     { return os.Remove(path) }
func (osDisk) Commit(tx *sql.Tx) error      { return tx.Commit() }

func (osDisk) Map(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || info.Size() == 0 {
		return nil, err
	}
	data, err := mmap.MapRegion(f, int(info.Size()), mmap.RDONLY, 0, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "map", Path: path, Err: err}
	}
	preferHugePages(data)
	return data, nil
}

func unmap(data mmap.MMap) {
	if len(data) > 0 {
		_ = data.Unmap()
	}
}
