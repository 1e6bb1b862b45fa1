//go:build !purego

package kernel

import (
	"unsafe"

	"github.com/huedex/huedex/internal/simd"
)

func (r *BlockReader) read(count int, marks []BlockMark) int {
	switch {
	case !simd.Enabled:
		return r.readPlain(count, marks)
	case marks == nil:
		return readBlocksBMI2((*byte)(unsafe.Pointer(r)), count)
	}
	return readMarkedBlocksBMI2((*byte)(unsafe.Pointer(r)), count, (*uint64)(&marks[0]))
}

func (w *BlockWalker) run(data []byte, steps int) {
	if !simd.Enabled {
		w.runPlain(data, steps)
		return
	}
	walkBlocksBMI2((*byte)(unsafe.Pointer(w)), &data[0], steps)
}
