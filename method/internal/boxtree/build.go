package boxtree

import (
	"math/bits"
	"slices"

	"github.com/huedex/huedex/internal/simd"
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
	// Wide sorts rows into leaves by more axes, which pays when none of them stands out.
	Wide bool
	// SphereCenter, unless 0, is the value on every axis of a point from which all the
	// rows are about equally far, as vectors of one length are. It tightens unweighted L2.
	SphereCenter uint16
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
		codes = append(codes, readRefinements(v, axes, width)...)
	}
	h := header{axes: len(axes), refinements: len(codes) - 1, sphere: innerSphere(v)}
	l := newLayout(v.Count, h)
	tree := make([]byte, l.size)
	h.encode(tree)
	for i := range axes {
		axes[i].encode(tree[headerSize+i*axisSize:])
	}
	for leaf, rows := range slices.Collect(slices.Chunk(leading.order(leafRows), leafRows)) {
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
	groups := make([]cellGroup, ceilDiv(len(axes), groupAxes))
	// A place is where the kernel wants an axis's value.
	type place struct {
		index int
		value *uint16
	}
	places := make([]place, len(axes))
	for i, a := range axes {
		group, half, lane := &groups[i/groupAxes], i%2, i%groupAxes/2
		places[i] = place{a.index, &group.Values[half][lane]}
		for cell, start := range a.starts[1:cells] {
			group.Starts[cell][half][lane] = start
		}
	}
	// Each row's bytes spill over into the next one's, or after the last row into spare room.
	codes := make([]byte, v.Count*width+groupAxes/2)
	vector := make([]uint16, v.Axes)
	splitAxes := boxAxes
	if v.Wide {
		splitAxes = wideAxes
	}
	leading := newPoints(v.Count, axes[:min(len(axes), splitAxes)])
	for row := range v.Count {
		v.Read(row, vector)
		for _, p := range places {
			*p.value = vector[p.index]
		}
		packCells(codes[row*width:][:16*len(groups)], groups)
		leading.set(row, vector)
	}
	return codes, leading
}

// putRows turns a leaf's codes, which are two axes to a byte, into a group of each column.
func (l level) putRows(tree []byte, leaf int, rows []uint32, codes []byte) {
	width := ceilDiv(l.columns, 2)
	var members [leafRows][]byte
	for lane := range members {
		// A short leaf repeats its rows, which leaves its box as it is.
		members[lane] = codes[int(rows[lane%len(rows)])*width:][:width]
		simd.Prefetch(members[lane])
	}
	var spare [codeBytes]byte
	for i := range width {
		even, odd := l.codes(tree, 2*i, leaf), &spare
		if 2*i+1 < l.columns {
			odd = l.codes(tree, 2*i+1, leaf)
		}
		for lane := range even {
			first, second := members[lane][i], members[codeBytes+lane][i]
			even[lane], odd[lane] = first&15|second<<4, first>>4|second&0xf0
		}
	}
}

func (l layout) putBox(tree []byte, leaf int) {
	group, lane := leaf/groupItems, leaf%groupItems
	for axis := range l.boxes.columns / 2 {
		var seen uint16
		for _, code := range l.rows[0].codes(tree, axis, leaf) {
			seen |= 1<<(code&15) | 1<<(code>>4)
		}
		for side, cell := range [2]int{bits.TrailingZeros16(seen), bits.Len16(seen) - 1} {
			l.boxes.codes(tree, 2*axis+side, group)[lane%codeBytes] |= byte(cell) << (lane / codeBytes * 4)
		}
	}
}

func (l level) codes(tree []byte, column, group int) *[codeBytes]byte {
	return (*[codeBytes]byte)(tree[l.offset+column*l.stride+group*codeBytes:])
}
