package ingest

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"
)

// lookahead bounds how far the walk runs ahead of decoding. Within it the time
// left is known, and beyond it memory does not grow.
const lookahead = 1 << 17

// process runs work, on every core, for each job that produce queues, and commits the changes.
func process[Job any](ctx context.Context, r *run, work func(context.Context, Job) (change, error),
	produce func(ctx context.Context, queue func(Job) error, commit func(change) error) error,
) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	changes := make(chan change, commitSize)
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
		r.tally.update(func(_ *Report, progress *Progress) { progress.Counting = true })
		defer r.tally.update(func(_ *Report, progress *Progress) { progress.Counting = false })
		return produce(ctx, func(job Job) error {
			r.tally.update(func(_ *Report, progress *Progress) { progress.Total++ })
			return send(ctx, jobs, job)
		}, commit)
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
				r.tally.update(func(_ *Report, progress *Progress) { progress.Done++ })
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
