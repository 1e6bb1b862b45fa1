//go:build !(amd64 || arm64) || purego

package kernel

func (r *BlockReader) read(count int, marks []BlockMark) int { return r.readPlain(count, marks) }

func (w *BlockWalker) run(data []byte, steps int) { w.runPlain(data, steps) }
