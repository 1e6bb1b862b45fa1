package boxtree

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/huedex/huedex/internal/kernel"
)

// Vectors are a segment's rows as points. A step should matter about as much on
// one axis as on another; that affects speed alone.
type Vectors struct {
	// Count is the number of rows, and Axes the length of each vector.
	Count, Axes int
	// Keep is the most axes that the tree stores, at half a byte a row each.
	// Those on which the rows differ least are left out.
	Keep int
	// Fine triples the bytes for each axis, which pays when the axes are few.
	Fine bool
	// Read fills in a row's vector.
	Read func(row int, vector []uint16)
}

// Build returns the tree of the vectors, or nil if they are too few to need one.
func Build(v Vectors) []byte {
	if v.Count <= 2*leafRows {
		return nil
	}
	axes := chooseAxes(v)
	width := ceilDiv(len(axes), 2)
	cells, leading := quantize(v, axes, width)
	codes := [][]byte{cells}
	if v.Fine {
		codes = append(codes, readVerniers(v, axes, width)...)
	}
	l := newLayout(v.Count, len(axes), len(codes)-1)
	tree := make([]byte, l.size)
	binary.LittleEndian.PutUint16(tree, uint16(len(axes)))
	binary.LittleEndian.PutUint16(tree[2:], uint16(len(codes)-1))
	for i := range axes {
		axes[i].encode(tree[countsSize+i*axisSize:])
	}
	for leaf, rows := range slices.Collect(slices.Chunk(leading.order(), leafRows)) {
		for i, level := range l.rows {
			level.putRows(tree, leaf, rows, codes[i])
		}
		l.putBox(tree, leaf)
		for lane, row := range rows {
			number := tree[l.numbers+(leaf*leafRows+lane)*numberSize:]
			number[0], number[1], number[2] = byte(row), byte(row>>8), byte(row>>16)
		}
	}
	return tree
}

// quantize returns each row's cells, two to a byte, and its values on the leading axes.
func quantize(v Vectors, axes []axis, width int) ([]byte, points) {
	const groupAxes = 32
	groups := make([]kernel.CellGroup, ceilDiv(len(axes), groupAxes))
	// A place is where the kernel wants an axis's value.
	type place struct {
		index int
		value *uint16
	}
	places := make([]place, len(axes))
	for i, a := range axes {
		group, half, lane := &groups[i/groupAxes], i%2, i%groupAxes/2
		places[i] = place{a.index, &group.Values[half][lane]}
		for cell, start := range a.starts[1:] {
			group.Starts[cell][half][lane] = start
		}
	}
	// Each row's bytes spill over into the next one's, or after the last row into spare room.
	codes, vector := make([]byte, v.Count*width+groupAxes/2), make([]uint16, v.Axes)
	leading := newPoints(v.Count, axes[:min(len(axes), boxAxes)])
	for row := range v.Count {
		v.Read(row, vector)
		for _, p := range places {
			*p.value = vector[p.index]
		}
		kernel.PackCells(codes[row*width:], groups)
		leading.set(row, vector)
	}
	return codes, leading
}

func (l level) putRows(tree []byte, leaf int, rows []uint32, codes []byte) {
	var members [leafRows][]byte
	for lane := range members {
		// A short leaf repeats its rows, which leaves its box as it is.
		members[lane] = codes[int(rows[lane%len(rows)])*l.width:][:l.width]
		kernel.Prefetch(members[lane])
	}
	for i := range l.width {
		lanes := l.lanes(tree, leaf, i)
		for lane := range members {
			lanes[lane] = members[lane][i]
		}
	}
}

func (l layout) putBox(tree []byte, leaf int) {
	for axis := range l.boxes.width {
		var seen uint16
		for _, code := range l.rows[0].lanes(tree, leaf, axis/2) {
			seen |= 1 << (code >> (axis & 1 * 4) & 15)
		}
		l.boxes.lanes(tree, leaf/kernel.Lanes, axis)[leaf%kernel.Lanes] = byte(bits.TrailingZeros16(seen) | (bits.Len16(seen)-1)<<4)
	}
}

// lanes returns the i-th byte of all the items of a block.
func (l level) lanes(tree []byte, block, i int) *[kernel.Lanes]byte {
	offset, _ := l.stage(block, i-i%kernel.LookupPairs)
	return (*[kernel.Lanes]byte)(tree[offset+i%kernel.LookupPairs*kernel.Lanes:])
}
