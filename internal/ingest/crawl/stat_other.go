//go:build unix && !linux && !darwin

package crawl

import "golang.org/x/sys/unix"

func statInode(path string) (inode, error) {
	var raw unix.Stat_t
	err := unix.Stat(path, &raw)
	return inodeOf(&raw), err
}

// Volume returns a number that changes when another drive or directory takes a directory's path.
func Volume(path string) (uint64, error) {
	n, err := statInode(path)
	return digest(n.device, n.number, 0), err
}
