package duplicates

import (
	"slices"
	"sort"

	"github.com/huedex/huedex/method/fingerprint"
)

// patience is how many prints in a row may fail before a search gives up. Only
// in a crowd of look-alikes are so many within reach. The likeliest leaves come
// first, so little is lost, and the time stays in proportion to the pictures.
const patience = 200

// branch is a node yet to be searched, and the sum of the squares of how far the
// splits on the way there are from the print.
type branch struct {
	node int32
	cost float32
}

// queue is in falling order of cost.
type queue []branch

func (q *queue) push(b branch) {
	at := sort.Search(len(*q), func(i int) bool { return (*q)[i].cost < b.cost })
	*q = slices.Insert(*q, at, b)
}

func (q *queue) pop() (b branch) {
	b, *q = (*q)[len(*q)-1], (*q)[:len(*q)-1]
	return b
}

// takeCopies takes the copies of a print out of the tree, by Beis and Lowe's best bin first.
func (t *tree) takeCopies(p *fingerprint.Print) (positions []int) {
	t.queue = append(t.queue[:0], branch{})
	for misses := 0; len(t.queue) > 0 && misses < patience; {
		leaf := t.descend(p, t.queue.pop())
		if leaf.left == 0 {
			continue
		}
		for i := leaf.start; i < leaf.end; i++ {
			switch e := &t.entries[i]; {
			case t.taken[e.position]:
			case fingerprint.IsCopy(p, &e.print):
				t.take(int(e.position))
				positions, misses = append(positions, int(e.position)), 0
			default:
				misses++
			}
		}
	}
	return positions
}

// descend follows a print down to a leaf or an empty node, and queues the other
// sides that are within its reach.
func (t *tree) descend(p *fingerprint.Print, from branch) *node {
	for id := from.node; ; {
		n := &t.nodes[id]
		if n.isLeaf() || n.left == 0 {
			return n
		}
		offset := (p.Coordinate(int(n.axis)) - n.split) / p.Reach(int(n.axis))
		near, far := id+1, n.upper
		if offset >= 0 {
			near, far = far, near
		}
		if offset*offset <= 1 {
			t.queue.push(branch{far, from.cost + offset*offset})
		}
		id = near
	}
}
