// Package rank finds the best hits of a plan among segments of descriptors.
//
// A method's scan only offers candidates. Its Score alone decides, so the hits are
// those of scoring every allowed row, whatever the accelerators and the threads.
package rank

import (
	"context"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

// Segment is a run of pictures, as a search sees it.
type Segment struct {
	Count int
	// Allowed marks the rows that are live, pass the filter and have every term's column.
	Allowed method.Mask
	// ID names the picture in a row. It may be called from any goroutine.
	ID func(row int) store.ID
	// LeastID is at most every id here. The closer it is, the sooner ties are passed over.
	LeastID store.ID
	// Columns has one entry for each term.
	Columns []Column
}

// Column is what a segment holds for one term.
type Column struct {
	Rows        method.Blob
	Accelerator method.Blob
	// Accelerated says that Accelerator is what the method made of Rows, even if
	// that is nothing. Without it, every allowed row is scored.
	Accelerated bool
}

// rowsPerThread is the least work that pays for waking another thread.
const rowsPerThread = 1 << 14

// Search returns a plan's hits, best first. The plan's Filter is for the store,
// which has put it into each segment's mask.
func Search(ctx context.Context, plan store.Plan, segments ...Segment) ([]store.Hit, error) {
	ranking := New(plan)
	if err := ranking.Scan(ctx, segments...); err != nil {
		return nil, err
	}
	return ranking.Hits(), nil
}

// Scan adds the segments' pictures to the ranking. A panic while it reads them,
// or a fault under a memory mapping, becomes a panic of the calling goroutine.
func (r *Ranking) Scan(ctx context.Context, segments ...Segment) error {
	if r.plan.Top <= 0 {
		return ctx.Err()
	}
	threads := r.threads(segments)
	scans := make([]topScan, len(segments))
	for i := range scans {
		scans[i] = topScan{scan: newScan(ctx, r.plan.Terms, &segments[i]), ranking: r, version: -1}
	}
	if r.leaders != nil {
		// The leaders of all segments give the rest of a product's scan a threshold near its final one.
		inParallel(threads, len(scans), func(i int) { scans[i].scoreLeaders() })
	}
	inParallel(threads, len(scans), func(i int) { scans[i].collect() })
	return ctx.Err()
}

func (r *Ranking) threads(segments []Segment) int {
	rows := 0
	for i := range segments {
		rows += segments[i].Count
	}
	threads := r.plan.Threads
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	return min(threads, len(segments), rows/rowsPerThread)
}

// inParallel runs a step for each number below count on several goroutines, the caller's among them.
func inParallel(threads, count int, step func(i int)) {
	var taken atomic.Int64
	work := func() {
		for i := int(taken.Add(1)) - 1; i < count; i = int(taken.Add(1)) - 1 {
			step(i)
		}
	}
	var failure atomic.Pointer[any]
	var others sync.WaitGroup
	for range threads - 1 {
		others.Go(func() {
			debug.SetPanicOnFault(true)
			defer func() {
				if cause := recover(); cause != nil {
					failure.CompareAndSwap(nil, &cause)
				}
			}()
			work()
		})
	}
	// Even after a panic here, nobody may still read when the caller unmaps.
	defer others.Wait()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	work()
	others.Wait()
	if cause := failure.Load(); cause != nil {
		panic(*cause)
	}
}
