package duplicates

import (
	"context"

	"github.com/huedex/huedex/method/fingerprint"
)

const (
	leafSize = 8
	// sampleSize is the number of prints that choose a split.
	sampleSize = 16
)

// tree is a k-d tree from which prints are taken as they join groups.
type tree struct {
	nodes []node
	// entries are in the order of the leaves.
	entries []entry
	// taken and leaves are by position in the input.
	taken  []bool
	leaves []int32
	queue  queue
}

type entry struct {
	print    fingerprint.Print
	position int32
}

// node holds a run of entries. Unless it is a leaf, those below split on its axis
// are in the next node, and the rest in upper.
type node struct {
	start, end    int32
	parent, upper int32
	// left is the number of its prints that are not taken.
	left  int32
	axis  int32
	split float32
}

func (n *node) isLeaf() bool { return n.upper == 0 }

func newTree(ctx context.Context, prints []fingerprint.Print) (*tree, error) {
	n := len(prints)
	t := &tree{entries: make([]entry, n), taken: make([]bool, n), leaves: make([]int32, n)}
	for i := range prints {
		t.entries[i] = entry{prints[i], int32(i)}
	}
	t.grow(ctx, 0, int32(n), -1)
	return t, ctx.Err()
}

func (t *tree) grow(ctx context.Context, start, end, parent int32) {
	id, entries := int32(len(t.nodes)), t.entries[start:end]
	t.nodes = append(t.nodes, node{start: start, end: end, parent: parent, left: end - start})
	if len(entries) > leafSize && ctx.Err() == nil {
		// Where the sample is all alike, the few that differ must be looked for.
		for _, stride := range []int{max(1, len(entries)/sampleSize), 1} {
			axis, split := bestSplit(entries, stride)
			if lower := int32(partition(entries, axis, split)); lower > 0 && start+lower < end {
				t.grow(ctx, start, start+lower, id)
				n := &t.nodes[id]
				n.axis, n.split, n.upper = int32(axis), split, int32(len(t.nodes))
				t.grow(ctx, start+lower, end, id)
				return
			}
		}
	}
	for i := range entries {
		t.leaves[entries[i].position] = id
	}
}

// bestSplit returns the axis on which a sample is widest for the reach of a copy, and its mean there.
func bestSplit(entries []entry, stride int) (best int, split float32) {
	var widest float64
	for axis := range fingerprint.Axes {
		var count, sum, squares float64
		origin := entries[0].print.Coordinate(axis)
		for i := 0; i < len(entries); i += stride {
			offset := float64(entries[i].print.Coordinate(axis) - origin)
			count, sum, squares = count+1, sum+offset, squares+offset*offset
		}
		reach := float64(entries[0].print.Reach(axis) + entries[len(entries)/2].print.Reach(axis))
		if width := (squares - sum*sum/count) / (reach * reach); width > widest {
			widest, best, split = width, axis, origin+float32(sum/count)
		}
	}
	return best, split
}

// partition moves the entries below split to the front, and counts them.
func partition(entries []entry, axis int, split float32) (lower int) {
	for i := range entries {
		if entries[i].print.Coordinate(axis) < split {
			entries[i], entries[lower] = entries[lower], entries[i]
			lower++
		}
	}
	return lower
}

func (t *tree) take(position int) {
	t.taken[position] = true
	for id := t.leaves[position]; id >= 0; id = t.nodes[id].parent {
		t.nodes[id].left--
	}
}
