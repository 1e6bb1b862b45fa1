package boxtree

import (
	"math"
	"math/bits"
	"slices"

	"github.com/huedex/huedex/internal/lists"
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
	order []uint32
	// sums and sorter are room for finding that order.
	sums []uint32
	sorter
	// scale is the number of steps in a total of 1.
	scale float64
	// stages are filled as blocks reach them, so that other columns are never read.
	stages []lookups
}

// reset makes room for a table for each of a level's columns.
func (b *bounder) reset(tree method.Blob, l level, metric Metric) {
	b.level, b.tree = l, tree
	b.largest = metric == LInf
	b.tables = lists.Resized(b.tables, l.columns)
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

// rank orders the tables by their sums, to within a sixteenth, and keeps at most the given number.
func (b *bounder) rank(most int) {
	b.unsorted = b.unsorted[:0]
	b.sums = b.sums[:0]
	var largest uint32
	for i := range b.tables {
		if sum := b.tables[i].sum(); sum > 0 {
			// Positive floats sort as their bits do. These are the exponent and the next four.
			leadingBits := math.Float32bits(sum) >> 19
			largest = max(largest, leadingBits)
			b.sums = append(b.sums, leadingBits)
			b.unsorted = append(b.unsorted, uint32(i))
		}
	}
	b.keys = b.keys[:0]
	for _, sum := range b.sums {
		b.keys = append(b.keys, uint8(min(largest-sum, math.MaxUint8)))
	}
	b.order = b.sort()[:min(most, len(b.keys))]
}

// stage returns the tables of the n-th stage, which it builds on first use.
func (b *bounder) stage(n int) *lookups {
	if n == len(b.stages) {
		b.stages = append(b.stages, lookups{fresh: n == 0})
		for _, index := range b.order[n*stageColumns : min((n+1)*stageColumns, len(b.order))] {
			codes := b.tree.Slice(b.offset+int(index)*b.stride, b.stride)
			b.stages[n].Append(codes, &b.tables[index], float32(b.scale))
		}
	}
	return &b.stages[n]
}

// limit returns the steps within which an item may have at most a total.
func (b *bounder) limit(total float64) uint16 {
	// One step more covers the rounding of floats, here and in the method's formula.
	if steps := total*b.scale + 1; steps < math.MaxUint16 {
		return uint16(steps)
	}
	return math.MaxUint16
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

// add makes a candidate of every item in a group, but not of the padding after the last.
func (b *batch) add(l *level, group int) {
	index := uint32(group / blockGroups)
	last := len(b.blocks) - 1
	if last < 0 || b.blocks[last].Index != index {
		last++
		b.blocks = slices.Grow(b.blocks, 1)[:last+1]
		b.all = append(b.all, uint32(last))
		b.blocks[last].Index = index
		b.blocks[last].Within = [blockGroups]uint64{}
	}
	b.blocks[last].Within[group%blockGroups] = math.MaxUint64 >> max(0, (group+1)*groupItems-l.items)
}

// within counts the candidates in the live blocks.
func (b *batch) within(live []uint32) (count int) {
	for _, i := range live {
		for _, word := range b.blocks[i].Within {
			count += bits.OnesCount64(word)
		}
	}
	return count
}

func (b *batch) empty() { b.blocks, b.all = b.blocks[:0], b.all[:0] }

func (t *terms) sum() (sum float32) {
	for i := 0; i < cells; i += 4 {
		sum += (t[i] + t[i+1]) + (t[i+2] + t[i+3])
	}
	return sum
}

// sides splits an axis's terms between a box's ends: its lowest cell counts if
// that is above the nearest cell, and its highest if that is below.
func (t *terms) sides(lowest, highest *terms) {
	nearest := slices.Index(t[:], slices.Min(t[:]))
	*lowest, *highest = terms{}, terms{}
	copy(lowest[nearest+1:], t[nearest+1:])
	copy(highest[:], t[:nearest])
}
