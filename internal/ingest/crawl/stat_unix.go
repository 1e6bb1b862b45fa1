//go:build unix

package crawl

import (
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

func inodeOf(raw *unix.Stat_t) inode {
	return inode{
		regular:   raw.Mode&unix.S_IFMT == unix.S_IFREG,
		directory: raw.Mode&unix.S_IFMT == unix.S_IFDIR,
		size:      raw.Size,
		modified:  time.Unix(raw.Mtim.Unix()),
		changed:   time.Unix(raw.Ctim.Unix()),
		device:    uint64(raw.Dev), //nolint:unconvert // The type of Dev differs between systems.
		number:    raw.Ino,
	}
}

func descriptorOf(dir *os.File) int {
	if dir == nil {
		return unix.AT_FDCWD
	}
	return int(dir.Fd())
}

func listedAsPlaceholder(fs.DirEntry) bool { return false }
