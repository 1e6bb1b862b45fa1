package boxtree

import (
	"math"
	"math/bits"
	"slices"

	"github.com/huedex/huedex/method"
)

// gauge bounds the items of one level, in whole steps.
type gauge struct {
	level
	tree    method.Blob
	largest bool
	tables  []terms
	// order has the tables that are likely to add most first, and none that adds nothing.
	order []uint64
	// scale is the number of steps in a total of 1.
	scale float64
	// stages are filled as blocks reach them, so that other columns are never read.
	stages []Lookups
}

// reset makes room for a table for each of a level's columns.
func (g *gauge) reset(tree method.Blob, l level, metric Metric) {
	g.level, g.tree, g.largest = l, tree, metric == LInf
	g.tables = slices.Grow(g.tables[:0], l.columns)[:l.columns]
	g.rescale(0)
}

// release drops all that points into the tree.
func (g *gauge) release() {
	g.tree = method.Blob{}
	g.rescale(0)
}

func (g *gauge) rescale(scale float64) {
	clear(g.stages)
	g.scale, g.stages = scale, g.stages[:0]
}

// rank orders the tables, and keeps at most the given number.
func (g *gauge) rank(most int) {
	g.order = g.order[:0]
	for i := range g.tables {
		gain := 0.0
		for _, term := range &g.tables[i] {
			gain += term
		}
		if gain > 0 {
			// Positive floats sort as their bits do, and the low ones make room for the index.
			g.order = append(g.order, ^math.Float64bits(gain)&^math.MaxUint16|uint64(i))
		}
	}
	slices.Sort(g.order)
	g.order = g.order[:min(most, len(g.order))]
}

func (g *gauge) stage(n int) *Lookups {
	if n == len(g.stages) {
		g.stages = append(g.stages, Lookups{})
		for _, key := range g.order[n*MaxColumns : min((n+1)*MaxColumns, len(g.order))] {
			var entries [cells]uint16
			index := int(uint16(key))
			for cell, term := range &g.tables[index] {
				entries[cell] = steps(term*g.scale, MaxEntry)
			}
			g.stages[n].Append(g.tree.Slice(g.offset+index*g.stride, g.stride), &entries)
		}
	}
	return &g.stages[n]
}

// limit returns the steps within which an item may have at most a total.
func (g *gauge) limit(total float64) uint16 {
	// One step more covers the rounding of floats, here and in the method's formula.
	return steps(total*g.scale+1, math.MaxUint16)
}

func steps(value float64, most uint16) uint16 {
	if value < float64(most) {
		return uint16(value)
	}
	return most
}

// bound takes the live blocks through the stages, and returns those that still have an item within reach.
func (g *gauge) bound(blocks []Block, live []uint32, reach float64) []uint32 {
	for _, i := range live {
		clear(blocks[i].Totals[:])
	}
	limit := g.limit(reach)
	for n := 0; n*MaxColumns < len(g.order) && len(live) > 0; n++ {
		if g.largest {
			live = g.stage(n).Max(blocks, live, limit)
		} else {
			live = g.stage(n).Add(blocks, live, limit)
		}
	}
	return live
}

// batch is blocks that go through the stages together.
type batch struct {
	blocks []Block
	// all numbers them, until a stage shortens it.
	all []uint32
}

// add appends a block with all its items within reach, but not the padding after the last.
func (b *batch) add(l *level, index int) {
	n := len(b.blocks)
	b.blocks, b.all = slices.Grow(b.blocks, 1)[:n+1], append(b.all, uint32(n))
	b.blocks[n].Index, b.blocks[n].Within = uint32(index), math.MaxUint64>>max(0, (index+1)*Lanes-l.items)
}

// within counts the items of the live blocks that are within reach.
func (b *batch) within(live []uint32) (count int) {
	for _, i := range live {
		count += bits.OnesCount64(b.blocks[i].Within)
	}
	return count
}

func (b *batch) empty() { b.blocks, b.all = b.blocks[:0], b.all[:0] }

// sides splits an axis's terms between a box's ends: its lowest cell counts if
// that is above the nearest cell, and its highest if that is below.
func (t *terms) sides(lowest, highest *terms) {
	nearest := slices.Index(t[:], slices.Min(t[:]))
	*lowest, *highest = terms{}, terms{}
	copy(lowest[nearest+1:], t[nearest+1:])
	copy(highest[:], t[:nearest])
}
