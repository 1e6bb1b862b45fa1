//go:build unix && !linux && !darwin

package crawl

import (
	"os"

	"golang.org/x/sys/unix"
)

func statInode(dir *os.File, path string) (inode, error) {
	var raw unix.Stat_t
	err := unix.Fstatat(descriptorOf(dir), path, &raw, 0)
	return inodeOf(&raw), err
}

// Volume returns a number that changes when another drive or directory takes a directory's path.
func Volume(path string) (uint64, error) {
	n, err := statInode(nil, path)
	return digest(n.device, n.number, 0), err
}
