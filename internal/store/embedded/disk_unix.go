//go:build unix

package embedded

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

const locklessVFS = "unix-none"

func (osDisk) SyncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	// Some file systems have no such operation.
	if err := dir.Sync(); !errors.Is(err, unix.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

// Writable must not open the file: closing it would drop SQLite's locks on it.
func (osDisk) Writable(path string) bool { return unix.Access(path, unix.W_OK) == nil }

// evict drops a mapping from the resident set, though not from the system's cache.
func evict(mapped []byte) { _ = unix.Madvise(mapped, unix.MADV_DONTNEED) }
