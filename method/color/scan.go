package color

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/huedex/huedex/internal/simd"
	"github.com/huedex/huedex/method"
)

const (
	// The most promising leaves go first, to raise the score to beat. The others go in memory order.
	usuallyPromising = 32
	// Under a narrow filter, most leaves have no row to offer, so it takes more of them.
	sparselyPromising = 128
	// leavesAhead is how early a leaf is fetched.
	leavesAhead = 2
	// originsAhead is the same under a narrow filter, where most leaves need only their origins.
	originsAhead = 6
	blockMask    = 1<<lanes - 1
)

// scan is the state of one pass over a segment.
type scan struct {
	leafMeasurer
	method.Collector
	// noter is the collector, if it is one.
	noter   method.Noter
	allowed method.Mask
	// sparse says that many blocks have no allowed row.
	sparse bool
	count  int
	bounds []segmentBound
	// blockCosts are the least that a row of each block costs, and spent the same for each row of a leaf.
	blockCosts []float32
	spent      [leafRows]float32
	budget     float32
	leaves     []int
	insides    []uint16
}

var scans = sync.Pool{New: func() any { return new(scan) }}

// Scan drops a row once its costs leave it below the score to beat. It bounds them by the
// maxima of its block, and then measures one term after another.
func (s *scorer) Scan(segment method.Segment, collector method.Collector) {
	s.once.Do(s.buildBounds)
	sc := scans.Get().(*scan)
	sc.Collector = collector
	sc.allowed = segment.Allowed
	sc.count = segment.Count
	sc.noter, _ = collector.(method.Noter)
	sc.sparse = segment.Allowed.Count(segment.Count) < segment.Count/lanes
	sc.accelerator = accelerator{segment.Accelerator, padded(segment.Count)}
	sc.blockCosts = append(sc.blockCosts[:0], make([]float32, sc.accelerator.length/lanes)...)
	sc.insides = slices.Grow(sc.insides, len(sc.blockCosts))
	for i, b := range s.bounds {
		sc.bounds = append(sc.bounds, b.on(&sc.accelerator))
		sc.bounds[i].addLeastCosts(sc.blockCosts, sc.insides)
	}
	sc.updateBudget()
	sc.listLeaves()
	for i, leaf := range sc.leaves {
		if i+leavesAhead < len(sc.leaves) && !sc.sparse {
			ahead := sc.leaves[i+leavesAhead]
			sc.prefetch(sc.bounds[0].term, ahead, sc.nearRows(ahead))
		}
		if i+originsAhead < len(sc.leaves) && sc.sparse {
			simd.Prefetch(sc.accelerator.origins(sc.leaves[i+originsAhead]*leafRows, leafRows))
		}
		sc.visit(leaf)
	}
	// Nothing in the pool may point into a segment, which can be unmapped.
	*sc = scan{blockCosts: sc.blockCosts, leaves: sc.leaves, insides: sc.insides}
	scans.Put(sc)
}

// Sparsest makes the scorer a [method.SparseScanner].
func (*scorer) Sparsest() int { return 330 }

func (sc *scan) updateBudget() { sc.budget = budgetFor(sc.Threshold()) }

// listLeaves lists the leaves with a block within the budget, in the order to visit them.
func (sc *scan) listLeaves() {
	promising := usuallyPromising
	if sc.sparse {
		promising = sparselyPromising
	}
	// A key has the sum of a leaf's costs, which sorts as its bits do, above its place in the list.
	best := slices.Repeat([]uint64{math.MaxUint64}, promising+1)
	sc.leaves = append(sc.leaves[:0], make([]int, promising)...)
	for leaf := range len(sc.blockCosts) / leafBlocks {
		c := (*[leafBlocks]float32)(sc.blockCosts[leaf*leafBlocks:])
		if over(c[0], sc.budget)&over(c[1], sc.budget)&over(c[2], sc.budget)&over(c[3], sc.budget) != 0 {
			continue
		}
		key := uint64(math.Float32bits(c[0]+c[1]+c[2]+c[3]))<<32 | uint64(len(sc.leaves))
		if key < best[promising-1] {
			at, _ := slices.BinarySearch(best, key)
			best = slices.Insert(best[:promising], at, key)
		}
		sc.leaves = append(sc.leaves, leaf)
	}
	for i, key := range best[:promising] {
		// The promising leaves move to the front. A -1 marks a place that is empty.
		sc.leaves[i] = -1
		if key != math.MaxUint64 {
			sc.leaves[i] = sc.leaves[uint32(key)]
			sc.leaves[uint32(key)] = -1
		}
	}
	sc.leaves = slices.DeleteFunc(sc.leaves, func(leaf int) bool { return leaf < 0 })
}

// nearRows returns a leaf's rows whose blocks are within the budget.
func (sc *scan) nearRows(leaf int) (rows uint64) {
	for block, cost := range sc.blockCosts[leaf*leafBlocks:][:leafBlocks] {
		rows |= (over(cost, sc.budget) - 1) & blockMask << (block * lanes)
	}
	return rows & (math.MaxUint64 >> max(0, (leaf+1)*leafRows-sc.count))
}

// over is 1 for a cost above a budget. The sign bit keeps a branch that cannot be predicted out of the loops.
func over(cost, budget float32) uint64 { return uint64(math.Float32bits(budget-cost) >> 31) }

// visit measures a leaf, and offers the rows that stay within the budget.
func (sc *scan) visit(leaf int) {
	alive := sc.nearRows(leaf)
	if sc.sparse {
		alive = sc.allowedRows(leaf, alive)
	}
	if alive == 0 {
		return
	}
	sc.spent = [leafRows]float32{}
	// unmeasured is the least that the terms yet to be measured cost in each block.
	unmeasured := [leafBlocks]float32(sc.blockCosts[leaf*leafBlocks:])
	for n := range sc.bounds {
		s := &sc.bounds[n]
		sc.measure(s.term, leaf, alive)
		for block := range unmeasured {
			if first := block * lanes; alive>>first&blockMask != 0 {
				unmeasured[block] -= s.leastCost(leaf*leafBlocks + block)
				alive &^= sc.charge(s.bound, first, sc.budget-unmeasured[block]) << first
			}
		}
		if alive == 0 {
			// The next leaf is much like this one, so the same term is likely to end it.
			sc.bounds[max(n-1, 0)], sc.bounds[n] = *s, sc.bounds[max(n-1, 0)]
			return
		}
	}
	for origins := sc.accelerator.origins(leaf*leafRows, leafRows); alive != 0; alive &= alive - 1 {
		row := bits.TrailingZeros64(alive)
		if sc.noter != nil {
			sc.noter.Note(originOf(origins, row), bestScoreAt(sc.spent[row]))
		} else if sc.spent[row] <= sc.budget {
			sc.Offer(originOf(origins, row))
			sc.updateBudget()
		}
	}
}

func originOf(origins []byte, row int) int {
	return int(binary.LittleEndian.Uint32(origins[originSize*row:]))
}

// allowedRows keeps those of a leaf's rows that the filter passes. It has no branch on a row.
func (sc *scan) allowedRows(leaf int, rows uint64) (allowed uint64) {
	if rows == 0 {
		return 0
	}
	start, end := blocksOf(rows)
	origins := sc.accelerator.origins(leaf*leafRows, leafRows)
	for row := end - 1; row >= start; row-- {
		origin := uint(originOf(origins, row))
		allowed = allowed<<1 | sc.allowed[origin/64]>>(origin%64)&1
	}
	return rows & (allowed << start)
}

// charge adds the latest measures' costs to the rows of a block, and returns those that are then above a budget.
func (sc *scan) charge(b *bound, first int, budget float32) (above uint64) {
	of := func(measure int) *[lanes]int16 { return (*[lanes]int16)(sc.measures[measure][first:]) }
	masses, peaks, insides := of(mass), of(peak), of(inside)
	spent := (*[lanes]float32)(sc.spent[first:])
	weight := float32(b.weight)
	for i := lanes - 1; i >= 0; i-- {
		factor := b.rowFactors[mass][uint8(masses[i]>>bucketShift)] *
			b.rowFactors[peak][uint8(peaks[i]>>bucketShift)] *
			b.rowFactors[inside][uint8(insides[i]>>bucketShift)]
		spent[i] += weight * (factor - 1)
		above = above<<1 | over(spent[i], budget)
	}
	return above
}
