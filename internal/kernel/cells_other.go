//go:build !amd64 || purego

package kernel

func packCells(codes []byte, groups []CellGroup) { packCellsPlain(codes, groups) }
