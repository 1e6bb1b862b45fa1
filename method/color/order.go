package color

import (
	"math"
	"slices"
)

const (
	// The most promising leaves go first, to raise the score to beat. The others go in memory order.
	usuallyPromising = 4
	// While there is no score to beat, more of them pay.
	firstPromising = 12
	// Under a narrow filter, most leaves have no row to offer, so it takes this many times more.
	sparseFactor = 4
)

// visitPromising visits the leaves that may cost least, and rules them out for any further visit.
func (sc *scan) visitPromising() {
	var blocks batch
	for turn, leaf := range sc.promisingLeaves() {
		first := leaf.number() * leafBlocks
		ahead, _ := sc.nextBatch(&sc.rooms[turn%2], first, first+leafBlocks)
		sc.visit(blocks, ahead)
		blocks = ahead
		for block := range leafBlocks {
			sc.blockCosts[first+block] = ruledOut
		}
	}
	sc.visit(blocks, nil)
	// With the best first, few of the others need their score.
	slices.Sort(sc.candidates)
	sc.offerCandidates()
}

// promisingLeaves returns the few whose blocks have the least sum of costs, among those within the budget.
func (sc *scan) promisingLeaves() []costed {
	wanted := usuallyPromising
	if sc.budget == unlimited {
		wanted = firstPromising
	}
	if sc.sparse {
		wanted *= sparseFactor
	}
	best := make([]costed, 0, wanted+1)
	worst := costed(math.MaxUint64)
	for number := range len(sc.blockCosts) / leafBlocks {
		c := (*[leafBlocks]float32)(sc.blockCosts[number*leafBlocks:])
		leaf := newCosted(number, c[0]+c[1]+c[2]+c[3])
		if leaf > worst || slices.Min(c[:]) > sc.budget {
			continue
		}
		at, _ := slices.BinarySearch(best, leaf)
		best = slices.Insert(best, at, leaf)
		if len(best) >= wanted {
			best = best[:wanted]
			worst = best[wanted-1]
		}
	}
	return best
}

// visitInOrder visits all the blocks that are within the budget.
func (sc *scan) visitInOrder() {
	blocks, next := sc.nextBatch(&sc.rooms[0], 0, len(sc.blockCosts))
	for turn := 1; len(blocks) > 0; turn++ {
		var ahead batch
		ahead, next = sc.nextBatch(&sc.rooms[turn%2], next, len(sc.blockCosts))
		sc.visit(blocks, ahead)
		sc.offerCandidates()
		blocks = ahead
	}
}

// nextBatch collects the first blocks of a range that are within the budget, and says where it stopped.
func (sc *scan) nextBatch(room *[batchBlocks]int32, start, end int) (blocks batch, next int) {
	costs := sc.blockCosts[:end]
	budget := sc.budget
	for start < end && costs[start] > budget {
		start++
	}
	end = min(end, start+batchSpan)
	count := 0
	for next = start; next < end && count < batchBlocks; next++ {
		room[count] = int32(next)
		count += int(isWithin(costs[next], budget))
	}
	return room[:count], next
}
