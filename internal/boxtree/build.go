package boxtree

import (
	"encoding/binary"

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
	// Read fills in a row's vector.
	Read func(row int, vector []uint16)
}

// Build returns the tree of the vectors, or nil if they are too few to need one.
func Build(v Vectors) []byte {
	if v.Count <= 2*leafRows {
		return nil
	}
	axes := chooseAxes(v)
	l := newLayout(v.Count, len(axes))
	tree := make([]byte, l.size)
	binary.LittleEndian.PutUint32(tree, uint32(len(axes)))
	for i := range axes {
		axes[i].encode(tree[countSize+i*axisSize:])
	}
	codes, leading := quantize(v, axes, l.rows.width)
	box := make([]byte, l.boxes.width)
	for place, row := range leading.order() {
		code := codes[int(row)*l.rows.width:][:l.rows.width]
		l.rows.put(tree, place, code)
		number := tree[l.numbers+place*numberSize:]
		number[0], number[1], number[2] = byte(row), byte(row>>8), byte(row>>16)
		if place%leafRows == 0 {
			for i := range box {
				box[i] = cells - 1
			}
		}
		for i, span := range box {
			cell := uint32(code[i/2]) >> (i % 2 * 4) & 15
			box[i] = byte(min(uint32(span&15), cell) | max(uint32(span>>4), cell)<<4)
		}
		if place%leafRows == leafRows-1 || place == v.Count-1 {
			l.boxes.put(tree, place/leafRows, box)
		}
	}
	return tree
}

// quantize returns each row's cells, two to a byte, and its values on the leading axes.
func quantize(v Vectors, axes []axis, width int) ([]byte, points) {
	codes, vector := make([]byte, v.Count*width), make([]uint16, v.Axes)
	leading := points{axes: min(len(axes), boxAxes)}
	leading.values = make([]uint16, 0, v.Count*leading.axes)
	for row := range v.Count {
		v.Read(row, vector)
		code := codes[row*width:][:width]
		for i := range axes {
			code[i/2] |= axes[i].cell(vector[axes[i].index]) << (i % 2 * 4)
		}
		for i := range leading.axes {
			leading.values = append(leading.values, vector[axes[i].index])
		}
	}
	return codes, leading
}

// put stores one box's or row's bytes.
func (l level) put(tree []byte, item int, code []byte) {
	for first := 0; first < l.width; first += kernel.LookupPairs {
		offset, width := l.stage(item/kernel.Lanes, first)
		for i, b := range code[first : first+width] {
			tree[offset+i*kernel.Lanes+item%kernel.Lanes] = b
		}
	}
}
