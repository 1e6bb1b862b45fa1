package vips

import "golang.org/x/sys/unix"

// limitMemory makes a process's allocations fail past a total. The process is still
// loading its libraries when this is called.
func limitMemory(pid int, bytes int64) {
	limit := unix.Rlimit{Cur: uint64(bytes), Max: uint64(bytes)}
	_ = unix.Prlimit(pid, unix.RLIMIT_DATA, &limit, nil) // It fails if the process has ended, or has a lower limit.
}
