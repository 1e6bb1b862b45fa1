package crawl

import (
	"os"

	"golang.org/x/sys/unix"
)

func statInode(dir *os.File, path string) (inode, error) {
	var raw unix.Stat_t
	err := unix.Fstatat(descriptorOf(dir), path, &raw, 0)
	n := inodeOf(&raw)
	n.placeholder = raw.Flags&unix.SF_DATALESS != 0
	n.born = raw.Btim.Nano()
	return n, err
}

// Volume returns a number that changes when another drive or directory takes a directory's path.
func Volume(path string) (uint64, error) {
	var system unix.Statfs_t
	if err := unix.Statfs(path, &system); err != nil {
		return 0, err
	}
	var raw unix.Stat_t
	err := unix.Stat(path, &raw)
	return digest(system.Blocks, raw.Ino, uint64(raw.Btim.Nano())), err
}
