package color

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/simd"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color/internal/kernel"
)

const (
	// rowsAhead is how early a descriptor is fetched.
	rowsAhead = 8
	// ruledOut is a cost above every budget.
	ruledOut = 2 * unlimited
)

// scan is the state of one pass over a segment. All but the request is memory for the next pass to reuse.
type scan struct {
	measurer
	// spent is what each row of a batch costs under the terms that have been measured.
	spent [batchRows]float32
	// rooms hold the current batch and the one ahead.
	rooms [2][batchBlocks]int32
	// blockCosts are the least that a row of each block costs.
	blockCosts []float32
	scratch    blockScratch
	// candidates are the rows that are yet to be offered.
	candidates []costed
	request
}

// request is what a scan looks for, and for whom.
type request struct {
	method.Collector
	// noter is the collector, if it is one.
	noter   method.Noter
	count   int
	rows    method.Blob
	allowed method.Mask
	// sparse says that many blocks have no allowed row.
	sparse bool
	// bounds are in the order in which to measure them, and sections are all that those read.
	bounds   []*bound
	sections sectionSet
	budget   float32
}

// costed has a cost in its high half, so that it sorts by that, and the number of a row or a leaf in its low half.
type costed uint64

func newCosted(number int, cost float32) costed {
	return costed(math.Float32bits(cost))<<32 | costed(number)
}

func (c costed) number() int   { return int(uint32(c)) }
func (c costed) cost() float32 { return math.Float32frombits(uint32(c >> 32)) }

var scans = sync.Pool{New: func() any { return new(scan) }}

// Scan drops a row once its costs leave it below the score to beat. It bounds them by the
// maxima of its block, and then measures one term after another.
func (s *scorer) Scan(segment method.Segment, collector method.Collector) {
	s.once.Do(s.buildBounds)
	sc := scans.Get().(*scan)
	sc.accelerator = accelerator{segment.Accelerator, blocksFor(segment.Count)}
	sc.fetcher.next.Base = segment.Accelerator.Slice(0, 1)
	sc.request = request{
		Collector: collector,
		count:     segment.Count,
		rows:      segment.Rows,
		allowed:   segment.Allowed,
		sparse:    segment.Allowed.Count(segment.Count) < segment.Count/lanes,
		bounds:    slices.Clone(s.bounds),
	}
	sc.noter, _ = collector.(method.Noter)
	sc.updateBudget()
	sc.blockCosts = lists.Resized(sc.blockCosts, sc.accelerator.blocks)
	clear(sc.blockCosts)
	for _, b := range s.bounds {
		sc.sections |= b.sections
		b.chargeBlocks(sc.blockCosts, sc.budget, &sc.accelerator, &sc.scratch)
	}
	sc.visitPromising()
	sc.visitInOrder()
	// Nothing in the pool may point into a segment, which can be unmapped.
	sc.accelerator = accelerator{}
	sc.request = request{}
	sc.fetcher = fetcher{}
	scans.Put(sc)
}

// Sparsest makes the scorer a [method.SparseScanner].
func (*scorer) Sparsest() int { return 500 }

func (sc *scan) updateBudget() { sc.budget = budgetFor(sc.Threshold()) }

// isWithin is 1 for a cost within a budget. The sign bit keeps a branch that cannot be predicted out of the loops.
func isWithin(cost, budget float32) uint64 { return uint64(^math.Float32bits(budget-cost) >> 31) }

// visit measures a batch, and makes candidates of the rows that stay within the budget.
// It fetches the batch ahead meanwhile.
func (sc *scan) visit(blocks, ahead batch) {
	sc.planFetch(ahead)
	if sc.sparse {
		blocks = sc.keepAllowed(blocks)
	} else {
		clear(sc.spent[:len(blocks)*lanes])
	}
	var keptBefore float32
	for n := 0; n < len(sc.bounds) && len(blocks) > 0; n++ {
		b := sc.bounds[n]
		sc.measure(b, blocks)
		b.chargeRows(sc.spent[:len(blocks)*lanes], sc.budget, &sc.buckets)
		count := kernel.Keep(blocks, sc.spent[:], sc.budget)
		kept := float32(count) / float32(len(blocks))
		if kept < keptBefore-0.5 {
			// This term ruled out far more than the one before, and the next batch is much like this one.
			sc.bounds[n-1], sc.bounds[n] = b, sc.bounds[n-1]
		}
		keptBefore = kept
		blocks = blocks[:count]
	}
	sc.fetcher.finish(&sc.accelerator)
	sc.addCandidates(blocks)
}

// planFetch tells the fetcher what a batch will need.
func (sc *scan) planFetch(blocks batch) {
	f := &sc.fetcher
	f.next.Blocks = blocks
	if sc.sparse {
		// Most blocks need only their origins.
		f.early = 1 << originSection
		return
	}
	if len(sc.bounds) > 0 {
		f.early = sc.bounds[0].sections
	}
	f.late = sc.sections &^ f.early
	if sc.noter != nil {
		f.late |= 1 << originSection
	}
}

// keepAllowed rules out the rows that the filter does not pass, and keeps the blocks that have another.
func (sc *scan) keepAllowed(blocks batch) batch {
	// A table takes the place of a branch that cannot be predicted.
	costs := [2]float32{ruledOut, 0}
	for i, block := range blocks {
		origins := sc.accelerator.block(originSection, block)
		for lane := range lanes {
			row := uint(originOf(origins, lane))
			sc.spent[i*lanes+lane] = costs[sc.allowed[row/64]>>(row%64)&1]
		}
	}
	return blocks[:kernel.Keep(blocks, sc.spent[:], sc.budget)]
}

// addCandidates adds the rows that are within the budget after all terms. A noter is told of them at once.
func (sc *scan) addCandidates(blocks batch) {
	for i, block := range blocks {
		origins := sc.accelerator.block(originSection, block)
		spent := (*[lanes]float32)(sc.spent[i*lanes:])
		var within uint64
		for lane := min(lanes, sc.count-int(block)*lanes) - 1; lane >= 0; lane-- {
			within = within<<1 | isWithin(spent[lane], sc.budget)
		}
		for ; within != 0; within &= within - 1 {
			lane := bits.TrailingZeros64(within)
			if row := originOf(origins, lane); sc.noter != nil {
				sc.noter.Note(row, bestScoreAt(spent[lane]))
			} else {
				sc.candidates = append(sc.candidates, newCosted(row, spent[lane]))
			}
		}
	}
}

// offerCandidates offers those that are still within the budget when their turn comes.
func (sc *scan) offerCandidates() {
	for i, candidate := range sc.candidates {
		if sc.budget == unlimited && i+rowsAhead < len(sc.candidates) {
			// With no score to beat, as in a count, every candidate will be scored.
			simd.Prefetch(sc.rows.Slice(sc.candidates[i+rowsAhead].number()*width, traitsOffset))
		}
		if candidate.cost() <= sc.budget {
			sc.Offer(candidate.number())
			sc.updateBudget()
		}
	}
	sc.candidates = sc.candidates[:0]
}
