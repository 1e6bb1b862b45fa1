// Package boxtree finds the rows of a segment that may lie within a distance of
// a point, under a weighted L1, L2 or L∞ metric that each query chooses.
//
// Each axis is cut into 16 cells, so that a row's place on it is 4 bits, and a
// query turns each cell into the least that it can add to the distance. Rows
// are sorted into leaves of 64 near neighbors, and each leaf has a box of cells.
// A scan bounds all the boxes, then visits the leaves nearest first. Boxes and
// rows alike are bounded 64 at a time and 16 axes to a stage, starting with the
// axes on which the query stands out most, until all 64 are too far.
//
// The layout, little-endian, where a column has 4 bits for each leaf or row:
//
//	uint16     the number of axes kept
//	uint16     the number of verniers, 0 or 2
//	uint32     the hub, or 0
//	uint32     the square of the nearest row's distance from the hub
//	axes       each a uint16 index into the vector, then the uint16 starts of cells 1 to 15
//	           zeros up to a multiple of 64
//	boxes      for each leading axis, a column of lowest cells and one of highest
//	rows       for each axis, a column of cells
//	verniers   each like rows, with marks in place of cells
//	numbers    3 bytes for each row: its number in the segment
package boxtree

import (
	"encoding/binary"
)

// Version changes with the layout. It belongs in a column's AcceleratorVersion.
const Version = 2

const (
	cells    = 16
	leafRows = Lanes
	// boxAxes is the most axes that a box spans.
	boxAxes = 32
	// wideAxes is the most axes that the leaves of a wide tree are split by.
	wideAxes = 128

	headerSize = 12
	axisSize   = 2 * cells
	numberSize = 3
	cacheLine  = 64
)

type header struct {
	axes, verniers int
	sphere
}

func (h header) encode(dst []byte) {
	binary.LittleEndian.PutUint16(dst, uint16(h.axes))
	binary.LittleEndian.PutUint16(dst[2:], uint16(h.verniers))
	binary.LittleEndian.PutUint32(dst[4:], uint32(h.hub))
	binary.LittleEndian.PutUint32(dst[8:], h.squaredRadius)
}

func decodeHeader(data []byte) header {
	return header{
		int(binary.LittleEndian.Uint16(data)), int(binary.LittleEndian.Uint16(data[2:])),
		sphere{binary.LittleEndian.Uint16(data[4:]), binary.LittleEndian.Uint32(data[8:])},
	}
}

// level is where the columns of the boxes or of the rows lie.
type level struct {
	offset, stride int
	items, columns int
}

func newLevel(offset, items, columns int) level {
	lines := ceilDiv(ceilDiv(items, Lanes)*BlockSize, cacheLine)
	// Columns a power of two apart would evict each other from the cache.
	return level{offset, (lines | 1) * cacheLine, items, columns}
}

func (l level) end() int { return l.offset + l.columns*l.stride }

type layout struct {
	boxes level
	// rows are the cells, then each vernier.
	rows          []level
	numbers, size int
}

func newLayout(count int, h header) layout {
	start := ceilDiv(headerSize+h.axes*axisSize, cacheLine) * cacheLine
	l := layout{boxes: newLevel(start, ceilDiv(count, leafRows), 2*min(h.axes, boxAxes)), rows: make([]level, 1+h.verniers)}
	end := l.boxes.end()
	for i := range l.rows {
		l.rows[i] = newLevel(end, count, h.axes)
		end = l.rows[i].end()
	}
	l.numbers, l.size = end, end+count*numberSize
	return l
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
