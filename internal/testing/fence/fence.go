//go:build unix

// Package fence catches assembly that reads or writes outside its slices.
package fence

import (
	"os"
	"runtime/debug"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Fence hands out slices that touch an unreadable page, before or after them.
type Fence struct {
	*testing.T
	before bool
}

// Run calls use with sizes around those of vectors, and fails if it touches a fence.
func Run(t *testing.T, use func(f Fence, n int)) {
	t.Helper()
	for _, n := range []int{1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 64, 100} {
		for _, before := range []bool{false, true} {
			if faults(func() { use(Fence{t, before}, n) }) {
				t.Errorf("size %d leaves a slice (fence before: %v)", n, before)
			}
		}
	}
}

// faults reports whether use touches a fence. Any other panic goes on.
func faults(use func()) (faulted bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		cause := recover()
		_, faulted = cause.(interface{ Addr() uintptr })
		if !faulted && cause != nil {
			panic(cause)
		}
	}()
	use()
	return false
}

// Make returns n zeros.
func Make[T any](f Fence, n int) []T {
	page := os.Getpagesize()
	size := n * int(unsafe.Sizeof(*new(T)))
	end := (size/page + 2) * page
	memory, err := unix.Mmap(-1, 0, end+page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = unix.Munmap(memory) })
	if err := unix.Mprotect(memory[page:end], unix.PROT_READ|unix.PROT_WRITE); err != nil {
		f.Fatal(err)
	}
	start := end - size
	if f.before {
		start = page
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[start])), n)
}

// Floats returns n zeros.
func (f Fence) Floats(n int) []float32 { return Make[float32](f, n) }

// Bytes returns 0 to 15, over and over.
func (f Fence) Bytes(n int) []uint8 {
	values := Make[uint8](f, n)
	for i := range values {
		values[i] = uint8(i % 16)
	}
	return values
}
