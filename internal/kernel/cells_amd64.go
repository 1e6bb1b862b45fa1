//go:build !purego

package kernel

func packCells(codes []byte, groups []CellGroup) {
	if hasAVX2 && len(groups) > 0 {
		packCellsAVX2(codes, &groups[0].Values)
	} else {
		packCellsPlain(codes, groups)
	}
}
