//go:build !purego

package kernel

import "unsafe"

func (r *BlockReader) read(count int, marks []BlockMark) int { return r.readPlain(count, marks) }

func (w *BlockWalker) run(data []byte, steps int) {
	walkBlocks((*byte)(unsafe.Pointer(w)), &data[0], steps)
}
