package boxtree

import (
	"math"
	"math/bits"
	"slices"

	"github.com/huedex/huedex/method"
)

// bounder computes lower bounds for the boxes or the rows of one level, in fixed point.
// A total is a distance, or under L2 its square, and a step is the unit of the fixed point.
type bounder struct {
	level
	tree method.Blob
	// largest is set under L∞, where terms are not added.
	largest bool
	tables  []terms
	// order has the tables that are likely to add most first, and none that adds nothing.
	order []uint64
	// scale is the number of steps in a total of 1.
	scale float64
	// stages are filled as blocks reach them, so that other columns are never read.
	stages []lookups
}

// reset makes room for a table for each of a level's columns.
func (b *bounder) reset(tree method.Blob, l level, metric Metric) {
	b.level, b.tree = l, tree
	b.largest = metric == LInf
	b.tables = slices.Grow(b.tables[:0], l.columns)[:l.columns]
	b.rescale(0)
}

// release drops all that points into the tree.
func (b *bounder) release() {
	b.tree = method.Blob{}
	b.rescale(0)
}

func (b *bounder) rescale(scale float64) {
	clear(b.stages)
	b.scale, b.stages = scale, b.stages[:0]
}

// rank orders the tables, and keeps at most the given number.
func (b *bounder) rank(most int) {
	b.order = b.order[:0]
	for i := range b.tables {
		gain := 0.0
		for _, term := range &b.tables[i] {
			gain += term
		}
		if gain > 0 {
			// Positive floats sort as their bits do, and the low ones make room for the index.
			b.order = append(b.order, ^math.Float64bits(gain)&^math.MaxUint16|uint64(i))
		}
	}
	slices.Sort(b.order)
	b.order = b.order[:min(most, len(b.order))]
}

// stage returns the tables of the n-th stage, which it builds on first use.
func (b *bounder) stage(n int) *lookups {
	if n == len(b.stages) {
		b.stages = append(b.stages, lookups{fresh: n == 0})
		for _, key := range b.order[n*stageColumns : min((n+1)*stageColumns, len(b.order))] {
			var entries [cells]uint16
			index := int(uint16(key))
			for cell, term := range &b.tables[index] {
				entries[cell] = steps(term*b.scale, maxEntry)
			}
			b.stages[n].Append(b.tree.Slice(b.offset+index*b.stride, b.stride), &entries)
		}
	}
	return &b.stages[n]
}

// limit returns the steps within which an item may have at most a total.
func (b *bounder) limit(total float64) uint16 {
	// One step more covers the rounding of floats, here and in the method's formula.
	return steps(total*b.scale+1, math.MaxUint16)
}

func steps(value float64, most uint16) uint16 {
	if value < float64(most) {
		return uint16(value)
	}
	return most
}

// bound takes the live blocks through the stages, and returns those that still have an item
// whose lower bound is at most cutoff.
func (b *bounder) bound(blocks []block, live []uint32, cutoff float64) []uint32 {
	limit := b.limit(cutoff)
	// Even with no columns, the first stage runs, to clear the totals.
	for n := 0; (n == 0 || n*stageColumns < len(b.order)) && len(live) > 0; n++ {
		if b.largest {
			live = b.stage(n).Max(blocks, live, limit)
		} else {
			live = b.stage(n).Add(blocks, live, limit)
		}
	}
	return live
}

// batch is blocks that go through the stages together.
type batch struct {
	blocks []block
	// all numbers them, until a stage shortens it.
	all []uint32
}

// add appends a block in which every item is a candidate, but not the padding after the last.
func (b *batch) add(l *level, index int) {
	n := len(b.blocks)
	b.blocks = slices.Grow(b.blocks, 1)[:n+1]
	b.all = append(b.all, uint32(n))
	b.blocks[n].Index = uint32(index)
	b.blocks[n].Within = math.MaxUint64 >> max(0, (index+1)*lanes-l.items)
}

// within counts the candidates in the live blocks.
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
