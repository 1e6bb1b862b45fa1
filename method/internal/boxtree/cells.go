package boxtree

// CellGroup cuts 32 axes into 16 cells each. An axis is named by the half of a
// byte that its cell goes to, and then by the byte.
type CellGroup struct {
	// Values are the ones to be placed.
	Values [2][16]uint16
	// Starts holds the least value of cells 1 to 15, in rising order.
	Starts [15][2][16]uint16
}

// packCellsPlain writes 16 bytes for each group: the cells in which its values lie.
func packCellsPlain(codes []byte, groups []CellGroup) {
	for i := range 16 * len(groups) {
		g := &groups[i/16]
		codes[i] = g.cell(0, i%16) | g.cell(1, i%16)<<4
	}
}

// cell is a binary search without branches.
func (g *CellGroup) cell(half, lane int) uint8 {
	cell, value := 0, int(g.Values[half][lane])
	for step := 8; step > 0; step >>= 1 {
		cell |= (int(g.Starts[cell+step-1][half][lane]) - value - 1) >> 31 & step
	}
	return uint8(cell)
}
