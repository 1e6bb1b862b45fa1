//go:build darwin || freebsd

package embedded

import "golang.org/x/sys/unix"

func (osDisk) NetworkKind(path string) string {
	var stat unix.Statfs_t
	if unix.Statfs(path, &stat) != nil || stat.Flags&unix.MNT_LOCAL != 0 {
		return ""
	}
	return unix.ByteSliceToString(stat.Fstypename[:])
}

func preferHugePages([]byte) {}
