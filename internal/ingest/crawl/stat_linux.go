package crawl

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// statInode asks for the time of birth too, since ext4 gives a deleted file's inode to the very next file.
func statInode(dir *os.File, path string) (inode, error) {
	var raw unix.Statx_t
	err := unix.Statx(descriptorOf(dir), path, 0, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &raw)
	if errors.Is(err, unix.ENOSYS) || errors.Is(err, unix.EPERM) { // An old kernel or a sandbox lacks statx.
		var plain unix.Stat_t
		err := unix.Fstatat(descriptorOf(dir), path, &plain, 0)
		return inodeOf(&plain), err
	}
	timeOf := func(t unix.StatxTimestamp) time.Time { return time.Unix(t.Sec, int64(t.Nsec)) }
	n := inode{
		regular:   raw.Mode&unix.S_IFMT == unix.S_IFREG,
		directory: raw.Mode&unix.S_IFMT == unix.S_IFDIR,
		size:      int64(raw.Size),
		modified:  timeOf(raw.Mtime),
		changed:   timeOf(raw.Ctime),
		device:    unix.Mkdev(raw.Dev_major, raw.Dev_minor),
		number:    raw.Ino,
	}
	if raw.Mask&unix.STATX_BTIME != 0 {
		n.born = timeOf(raw.Btime).UnixNano()
	}
	return n, err
}

// Volume returns a number that changes when another drive or directory takes a directory's path.
// It may also change when the same drive is mounted again.
func Volume(path string) (uint64, error) {
	var system unix.Statfs_t
	if err := unix.Statfs(path, &system); err != nil {
		return 0, err
	}
	id := uint64(uint32(system.Fsid.Val[0]))<<32 | uint64(uint32(system.Fsid.Val[1]))
	switch system.Type {
	case unix.MSDOS_SUPER_MAGIC, unix.EXFAT_SUPER_MAGIC, unix.FUSE_SUPER_MAGIC:
		// These give two cards in one reader the same id, so go by the mount. Linux numbers mounts since 6.8.
		var raw unix.Statx_t
		_ = unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_MNT_ID_UNIQUE, &raw)
		id = digest(id, system.Blocks, raw.Mnt_id)
	}
	n, err := statInode(nil, path)
	return digest(id, n.number, uint64(n.born)), err
}
