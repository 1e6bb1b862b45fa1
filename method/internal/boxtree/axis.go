package boxtree

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// axis is one of the vector's coordinates, cut into cells.
type axis struct {
	index int
	// starts holds each cell's least value. The first is 0, and they never fall.
	// A last 0 follows, so that each cell ends one before the next entry.
	starts [cells + 1]uint16
}

// chooseAxes returns the axes on which a sample of the rows spreads most, widest first.
func chooseAxes(v Vectors) []axis {
	size := min(max(v.Count/32, 64), 2048)
	sample := make([]uint16, v.Axes*size)
	vector := make([]uint16, v.Axes)
	for i := range size {
		v.Read(i*v.Count/size, vector)
		for index, value := range vector {
			sample[index*size+i] = value
		}
	}
	axes, spreads := make([]axis, v.Axes), make([]float64, v.Axes)
	for index := range axes {
		axes[index].index = index
		spreads[index] = meanDeviation(sample[index*size:][:size])
	}
	slices.SortStableFunc(axes, func(a, b axis) int { return cmp.Compare(spreads[b.index], spreads[a.index]) })
	axes = axes[:min(v.Keep, v.Axes)]
	for i := range axes {
		axes[i].cut(sample[axes[i].index*size:][:size])
	}
	return axes
}

func meanDeviation(values []uint16) float64 {
	var sum, deviation float64
	for _, value := range values {
		sum += float64(value)
	}
	for _, value := range values {
		deviation += math.Abs(float64(value) - sum/float64(len(values)))
	}
	return deviation / float64(len(values))
}

// cut spaces the cells by the square root of the sample's density, which gives
// the average row the narrowest cell.
func (a *axis) cut(sample []uint16) {
	slices.Sort(sample)
	// Gaps between neighbors would be mostly noise, or zero for small integers.
	const parts = 64
	quantile := func(i int) float64 { return float64(sample[i*(len(sample)-1)/parts]) }
	var cumulative [parts + 1]float64
	for i := range parts {
		cumulative[i+1] = cumulative[i] + math.Sqrt(quantile(i+1)-quantile(i)+0.01)
	}
	for cell, i := 1, 0; cell < cells; cell++ {
		goal := cumulative[parts] * float64(cell) / cells
		for cumulative[i+1] < goal {
			i++
		}
		start := quantile(i) + (quantile(i+1)-quantile(i))*(goal-cumulative[i])/(cumulative[i+1]-cumulative[i])
		a.starts[cell] = uint16(min(max(start+0.5, float64(a.starts[cell-1])+1), math.MaxUint16))
	}
}

func (a *axis) encode(dst []byte) {
	for cell, start := range a.starts[:cells] {
		binary.LittleEndian.PutUint16(dst[2*cell:], start)
	}
	binary.LittleEndian.PutUint16(dst, uint16(a.index))
}

func (a *axis) decode(data *[axisSize]byte) {
	a.index = int(binary.LittleEndian.Uint16(data[:]))
	for cell := 1; cell < cells; cell++ {
		a.starts[cell] = binary.LittleEndian.Uint16(data[2*cell:])
	}
}

// cellGroup cuts 32 axes into 16 cells each. An axis is named by the half of a
// byte that its cell goes to, and then by the byte.
type cellGroup struct {
	// Values are the ones to be placed.
	Values [2][16]uint16
	// Starts holds the least value of cells 1 to 15, in rising order.
	Starts [15][2][16]uint16
}

// packCellsPlain writes 16 bytes for each group: the cells in which its values lie.
func packCellsPlain(codes []byte, groups []cellGroup) {
	for i := range 16 * len(groups) {
		g := &groups[i/16]
		codes[i] = g.cell(0, i%16) | g.cell(1, i%16)<<4
	}
}

// cell finds the cell of a value by a binary search without branches.
func (g *cellGroup) cell(half, lane int) uint8 {
	cell, value := 0, int(g.Values[half][lane])
	for step := 8; step > 0; step >>= 1 {
		cell |= (int(g.Starts[cell+step-1][half][lane]) - value - 1) >> 31 & step
	}
	return uint8(cell)
}
