//go:build unix

package crawl

import (
	"errors"
	"io/fs"
	"time"

	"golang.org/x/sys/unix"
)

// StatFile examines the file at path, or the target of a link there.
func StatFile(path string) (Stat, error) {
	var raw unix.Stat_t
	err := unix.Stat(path, &raw)
	for errors.Is(err, unix.EINTR) {
		err = unix.Stat(path, &raw)
	}
	if errors.Is(err, unix.ENOTDIR) {
		err = unix.ENOENT // a file has replaced one of its directories
	}
	if err != nil {
		return Stat{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	modified := time.Unix(raw.Mtim.Unix())
	return Stat{
		Regular:   raw.Mode&unix.S_IFMT == unix.S_IFREG,
		Directory: raw.Mode&unix.S_IFMT == unix.S_IFDIR,
		Modified:  modified,
		//nolint:unconvert // The type of Dev differs between systems.
		Stamp: newStamp(raw.Size, modified, time.Unix(raw.Ctim.Unix()), uint64(raw.Dev), raw.Ino),
	}, nil
}
