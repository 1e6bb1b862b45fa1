package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/huedex/huedex/internal/store"
)

const (
	// defaultStepSize is two of the largest commits of an indexing run.
	defaultStepSize = 8192

	// pollInterval keeps an idle mirror near the database.
	pollInterval = time.Second
	// After a failure, the pause doubles up to longestPause. When there is no room, it is noRoomPause.
	longestPause = time.Minute
	noRoomPause  = 10 * time.Minute
)

var (
	errTooLarge  = errors.New("the index is too large for the mirror")
	errStartAnew = errors.New("the mirror must be filled anew")
)

// state is what a step has reached. It never changes.
type state struct {
	Status
	// whole is nil unless the copy has exactly what the database had at the revision.
	whole    *replica
	revision int64
	// gaps is that of the copy, as it was then.
	gaps int64
	// step is the number of the step, and replaced is closed once there is a later state.
	step     int64
	replaced chan struct{}
}

// follower brings a copy up to date, a step at a time.
type follower struct {
	Options
	db store.Followed

	// These three are shared with the readers. steps counts those that have begun.
	latest atomic.Pointer[state]
	steps  atomic.Int64
	wake   chan struct{}

	// replica is nil until the next step opens or makes one.
	replica *replica
	// budget is what the estimated size of the index must stay under. It shrinks if the estimate proves too low.
	budget   int64
	failures int
}

func newFollower(db store.Followed, options Options) *follower {
	options.StepSize = cmp.Or(options.StepSize, defaultStepSize)
	f := &follower{Options: options, db: db, wake: make(chan struct{}, 1), budget: options.MaxBytes}
	f.latest.Store(&state{replaced: make(chan struct{})})
	return f
}

func (f *follower) requestStep() {
	select {
	case f.wake <- struct{}{}:
	default:
	}
}

// run takes steps until the context ends.
func (f *follower) run(ctx context.Context, pause time.Duration) {
	defer f.close()
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-f.wake:
			pause = f.step(ctx)
		case <-time.After(pause):
			pause = f.step(ctx)
		}
	}
}

// step reads one snapshot of the database, commits it to the copy, and publishes the outcome.
// It returns how long to wait before the next step.
func (f *follower) step(ctx context.Context) time.Duration {
	f.steps.Add(1)
	err := f.advance(ctx)
	for errors.Is(err, errStartAnew) || errors.Is(err, store.ErrFeedLost) {
		f.discard(Status{State: Filling})
		err = f.advance(ctx)
	}
	switch {
	case err == nil && f.replica.pending.Len() > 0:
		return 0
	case err == nil:
		f.failures = 0
		return pollInterval
	case ctx.Err() != nil:
		return 0
	case errors.Is(err, errTooLarge):
		f.discard(Status{State: TooLarge, Reason: "the index needs more than " + humanize.Bytes(uint64(f.MaxBytes))})
		return noRoomPause
	}
	// A copy that is whole stays so, and is used for as long as the database does not change.
	failed := *f.latest.Load()
	failed.State = Failed
	failed.Reason = err.Error()
	f.publish(&failed)
	if errors.Is(err, syscall.ENOSPC) {
		return noRoomPause
	}
	f.failures++
	return min(pollInterval<<min(f.failures-1, 10), longestPause)
}

func (f *follower) advance(ctx context.Context) (err error) {
	if f.replica != nil && !f.replica.isSound() {
		f.discard(Status{State: Filling})
	}
	if f.replica == nil {
		if f.replica, err = openReplica(ctx, f.Options, f.db.Name()); err != nil {
			return fmt.Errorf("opening the mirror: %w", err)
		}
	}
	r := f.replica
	var u *update
	err = f.db.ViewFeed(ctx, func(db store.FeedView) (err error) {
		u, err = f.readUpdate(db)
		return err
	})
	if err != nil {
		return err
	}
	if u != nil {
		if err := f.commit(ctx, u); err != nil {
			return err
		}
	}
	switch {
	case r.bytes > f.MaxBytes && r.wasWhole:
		// A new copy has no rows that were replaced, and so may fit.
		return errStartAnew
	case r.bytes > f.MaxBytes:
		f.budget = min(f.budget, int64(r.pictures)*estimatePicture(r.columns)*9/10)
		return errTooLarge
	case r.pending.Len() > 0:
		f.publishPartial()
	default:
		r.wasWhole = true
		f.publish(&state{
			Status: Status{State: Current, Bytes: r.bytes},
			whole:  r, revision: r.position.Revision(), gaps: r.gaps.Load(),
		})
	}
	return nil
}

func (f *follower) commit(ctx context.Context, u *update) error {
	if u.pending.Len() > 0 {
		f.publishPartial()
		f.replica.gaps.Add(1)
	}
	err := f.replica.commit(ctx, u)
	if err == nil || ctx.Err() != nil {
		return err
	}
	err = fmt.Errorf("writing the mirror: %w", err)
	f.discard(Status{State: Failed, Reason: err.Error()})
	return err
}

func (f *follower) publishPartial() {
	status := Status{State: Filling, Bytes: f.replica.bytes}
	if f.replica.wasWhole {
		status.State = Behind
	}
	f.publish(&state{Status: status})
}

func (f *follower) publish(next *state) {
	next.step = f.steps.Load()
	next.replaced = make(chan struct{})
	previous := f.latest.Swap(next)
	close(previous.replaced)
	if f.Changed != nil && next.State != previous.State {
		f.Changed(next.Status)
	}
}

// discard sends reads to the database, and then deletes the copy.
func (f *follower) discard(status Status) {
	f.publish(&state{Status: status})
	f.replica.remove()
	f.replica = nil
}

// close keeps the copy only if a later mirror can use it.
func (f *follower) close() {
	f.Changed = nil
	f.publish(&state{Status: Status{State: Failed, Reason: "the index is closed"}})
	switch r := f.replica; {
	case r == nil:
	case r.position == nil || r.pending.Len() > 0:
		r.remove()
	default:
		r.close()
	}
}
