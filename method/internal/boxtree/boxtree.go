// Package boxtree finds the rows of a segment that may lie within a distance of
// a point, under a weighted L1, L2 or L∞ metric that each query chooses.
//
// Each axis is cut into 16 cells, so that a row's place on it is a code of 4 bits.
// A query makes a lookup table for each axis, with the least that each cell can add
// to the distance. The sum of a row's entries is then a lower bound on its distance.
//
// Rows are sorted into leaves of 64 near neighbors, and each leaf has a bounding box.
// A scan bounds all the boxes, then visits the leaves nearest first. Boxes and rows
// alike are bounded in blocks of 128 and stages of 16 axes, starting with the axes
// that are likely to add most, until all of a block are too far.
//
// The layout, little-endian, where a column has 4 bits for each leaf or row:
//
//	uint16     the number of axes kept
//	uint16     the number of refinements, 0 or 2
//	uint32     the sphere's center on every axis, or 0
//	uint32     the square of the nearest row's distance from that center
//	axes       each a uint16 index into the vector, then the uint16 starts of cells 1 to 15
//	           zeros up to a multiple of 64
//	boxes      for each leading axis, a column of lowest cells and one of highest
//	rows       for each axis, a column of cells
//	refined    for each refinement, columns like those of rows
//	numbers    3 bytes for each row: its number in the segment
package boxtree

import (
	"encoding/binary"
)

// Version changes with the layout. It belongs in a column's AcceleratorVersion.
const Version = 2

const (
	cells    = 16
	leafRows = groupItems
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
	axes, refinements int
	sphere
}

func (h header) encode(dst []byte) {
	binary.LittleEndian.PutUint16(dst, uint16(h.axes))
	binary.LittleEndian.PutUint16(dst[2:], uint16(h.refinements))
	binary.LittleEndian.PutUint32(dst[4:], uint32(h.middle))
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
	lines := ceilDiv(items, blockItems)
	// Columns a power of two apart would evict each other from the cache.
	return level{offset, (lines | 1) * cacheLine, items, columns}
}

func (l level) end() int { return l.offset + l.columns*l.stride }

type layout struct {
	boxes level
	// rows are the cells, then each refinement.
	rows          []level
	numbers, size int
}

func newLayout(count int, h header) layout {
	start := ceilDiv(headerSize+h.axes*axisSize, cacheLine) * cacheLine
	l := layout{boxes: newLevel(start, ceilDiv(count, leafRows), 2*min(h.axes, boxAxes))}
	end := l.boxes.end()
	for i := range 1 + h.refinements {
		l.rows = append(l.rows, newLevel(end, count, h.axes))
		end = l.rows[i].end()
	}
	l.numbers, l.size = end, end+count*numberSize
	return l
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
