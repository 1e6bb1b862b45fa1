package embedded

import "golang.org/x/sys/unix"

// preferHugePages has the system read a mapping in pages of 2 MB, where it can. A scan
// touches thousands of small ones, and finding each costs about as much as reading it.
func preferHugePages(mapped []byte) { _ = unix.Madvise(mapped, unix.MADV_HUGEPAGE) }
