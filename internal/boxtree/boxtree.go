// Package boxtree finds the rows of a segment that may lie within a distance of
// a point, under a weighted L1, L2 or L∞ metric that each query chooses.
//
// Each axis is cut into 16 cells, so that a row's place on it is 4 bits, and a
// query turns each cell into the least that it can add to the distance. Rows
// are sorted into leaves of 32 near neighbors, and each leaf has a box of cells.
// A scan bounds all the boxes, then visits the leaves nearest first. Boxes and
// rows alike are bounded 32 at a time and 16 codes to a stage, the most telling
// stage first, and a block is dropped as soon as all of it is too far.
//
// The layout, little-endian:
//
//	uint16     the number of axes kept
//	uint16     the number of verniers, 0 or 2
//	axes       each a uint16 index into the vector, then the uint16 starts of cells 1 to 15
//	           zeros up to a multiple of 64
//	boxes      a byte for each leaf and leading axis: its lowest cell, and 16 × its highest
//	rows       a byte for each row and two axes: the first's cell, and 16 × the second's
//	verniers   each like rows, with marks in place of cells
//	numbers    3 bytes for each row: its number in the segment
//
// Boxes and rows are stored by stage, then block, then byte of the item, then
// item, so that the stages that few blocks reach are seldom paged in.
package boxtree

import "github.com/huedex/huedex/internal/kernel"

// Version changes with the layout. It belongs in a column's AcceleratorVersion.
const Version = 1

const (
	cells    = 16
	leafRows = kernel.Lanes
	// boxAxes is the most axes that a box spans.
	boxAxes = 32

	countsSize = 4
	axisSize   = 2 * cells
	numberSize = 3
	cacheLine  = 64
)

// level is where the codes of the boxes or of the rows lie.
type level struct {
	offset int
	// items is the number of boxes or rows, and width the bytes of each.
	items, width int
}

func (l level) blocks() int { return ceilDiv(l.items, kernel.Lanes) }
func (l level) end() int    { return l.offset + l.blocks()*kernel.Lanes*l.width }

// stage returns where a block's codes for a stage start, and how many bytes of
// each item they are. A stage is named by the first of those bytes.
func (l level) stage(block, first int) (offset, width int) {
	width = min(kernel.LookupPairs, l.width-first)
	return l.offset + kernel.Lanes*(first*l.blocks()+block*width), width
}

type layout struct {
	boxes level
	// rows are the cells, then each vernier.
	rows          []level
	numbers, size int
}

func newLayout(count, axes, verniers int) layout {
	header := ceilDiv(countsSize+axes*axisSize, cacheLine) * cacheLine
	l := layout{boxes: level{header, ceilDiv(count, leafRows), min(axes, boxAxes)}, rows: make([]level, 1+verniers)}
	end := l.boxes.end()
	for i := range l.rows {
		l.rows[i] = level{end, count, ceilDiv(axes, 2)}
		end = l.rows[i].end()
	}
	l.numbers, l.size = end, end+count*numberSize
	return l
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
