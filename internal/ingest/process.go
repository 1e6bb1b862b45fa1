package ingest

import (
	"cmp"
	"context"
	"iter"

	"golang.org/x/sync/errgroup"
)

// lookahead bounds how far the walk runs ahead of decoding. Within it the time
// left is known, and beyond it memory does not grow. Tests lower it.
var lookahead = 1 << 17

// outlet takes what a producer finds: jobs for the workers, and changes that need no work.
type outlet[Job any] struct {
	queue  func(Job) error
	commit func(change) error
}

// queueAll returns the producer of some jobs.
func queueAll[Job any](jobs iter.Seq[Job]) func(context.Context, outlet[Job]) error {
	return func(_ context.Context, out outlet[Job]) error {
		for job := range jobs {
			if err := out.queue(job); err != nil {
				return err
			}
		}
		return nil
	}
}

// process runs work, on every core, for each job that produce queues, and commits the changes.
func process[Job any](ctx context.Context, r *run, work func(context.Context, Job) (change, error),
	produce func(ctx context.Context, out outlet[Job]) error,
) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	changes := make(chan change, min(commitSize, lookahead))
	committed := make(chan error, 1)
	go func(ctx context.Context) {
		err := r.commitAll(ctx, changes)
		stop(err)
		committed <- err
	}(context.WithoutCancel(ctx))

	group, ctx := errgroup.WithContext(ctx)
	commit := func(c change) error { return send(ctx, changes, c) }
	jobs := make(chan Job, lookahead)
	group.Go(func() error {
		defer close(jobs)
		r.tally.advance(func(progress *Progress) { progress.Counting = true })
		defer r.tally.advance(func(progress *Progress) { progress.Counting = false })
		queue := func(job Job) error {
			r.tally.advance(func(progress *Progress) { progress.Total++ })
			return send(ctx, jobs, job)
		}
		return produce(ctx, outlet[Job]{queue: queue, commit: commit})
	})
	for range r.Workers {
		group.Go(func() error {
			for job := range jobs {
				if err := ctx.Err(); err != nil {
					return err
				}
				c, err := work(ctx, job)
				if err == nil {
					err = commit(c)
				}
				if err != nil {
					return err
				}
				r.tally.advance(func(progress *Progress) { progress.Done++ })
			}
			return nil
		})
	}
	err := group.Wait()
	close(changes)
	return cmp.Or(<-committed, err)
}

// send prefers sending to giving up, so that finished work survives a cancellation.
func send[T any](ctx context.Context, to chan<- T, value T) error {
	select {
	case to <- value:
		return nil
	default:
	}
	select {
	case to <- value:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
