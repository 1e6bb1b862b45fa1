package mirror

import (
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

var errTooLarge = errors.New("the index is too large for the mirror")

// follower brings a copy up to date, a step at a time. Only one goroutine uses it.
type follower struct {
	Options
	db     store.Followed
	latest *atomic.Pointer[state]

	// replica is nil until the next step opens or makes one.
	replica *replica
	// budget is what the estimated size of the index must stay under. It shrinks if the estimate proves too low.
	budget   int64
	failures int
}

// step reads one snapshot of the database, commits it to the copy, and publishes the outcome.
// It returns how long to wait before the next step.
func (f *follower) step(ctx context.Context) time.Duration {
	err := f.advance(ctx)
	for errors.Is(err, store.ErrFeedLost) {
		f.discard(Status{State: Filling})
		err = f.advance(ctx)
	}
	switch {
	case err == nil && len(f.replica.pending) > 0:
		return 0
	case err == nil:
		f.failures = 0
		return pollInterval
	case ctx.Err() != nil:
		f.latest.Store(&state{Status: Status{State: Failed, Reason: err.Error()}})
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
	if r.bytes > f.MaxBytes {
		f.budget = min(f.budget, int64(r.pictures)*estimatePicture(r.columns)*9/10)
		return errTooLarge
	}
	if len(r.pending) > 0 {
		f.publishPartial()
		return nil
	}
	f.publish(&state{
		Status: Status{State: Current, Bytes: r.bytes},
		whole:  r, revision: r.position.Revision(), gaps: r.gaps.Load(),
	})
	return nil
}

func (f *follower) commit(ctx context.Context, u *update) error {
	if len(u.pending) > 0 {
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
	previous := f.latest.Swap(next)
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
	f.latest.Store(&state{Status: Status{State: Failed, Reason: "the index is closed"}})
	switch r := f.replica; {
	case r == nil:
	case r.position == nil || len(r.pending) > 0:
		r.remove()
	default:
		r.close()
	}
}
