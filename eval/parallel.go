package eval

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// each calls step with 0 to count-1 on all cores, until one fails.
func (e *experiment) each(ctx context.Context, count int, step func(i int) error) error {
	workers, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	var progress sync.Mutex
	done := 0
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() error {
			for ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= count {
					return nil
				}
				if err := step(i); err != nil {
					return err
				}
				if e.Progress != nil {
					progress.Lock()
					done++
					e.Progress(done, count)
					progress.Unlock()
				}
			}
			return ctx.Err()
		})
	}
	return workers.Wait()
}
