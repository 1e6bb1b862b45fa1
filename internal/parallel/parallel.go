// Package parallel spreads a loop over threads.
package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// AllCores is the number of threads that uses every core.
const AllCores = 0

// Each calls step with 0 to count-1, on a number of threads. It starts no more steps once
// one has failed or the context has ended, and then returns that error.
func Each(ctx context.Context, threads, count int, step func(i int) error) error {
	if threads == AllCores {
		threads = runtime.GOMAXPROCS(0)
	}
	workers, stopped := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range min(threads, count) {
		workers.Go(func() error {
			for stopped.Err() == nil {
				i := int(taken.Add(1)) - 1
				if i >= count {
					break
				}
				if err := step(i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := workers.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
