package huedex

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/huedex/huedex/internal/store"
)

// upkeep tidies the store in the background, so that no write waits for a merge.
type upkeep struct {
	store   store.Store
	due     chan struct{}
	cancel  context.CancelFunc
	stopped chan struct{}
	// owed is set from a commit until a tidying that began after it has succeeded.
	owed atomic.Bool
}

func startUpkeep(db store.Store) *upkeep {
	ctx, cancel := context.WithCancel(context.Background())
	u := &upkeep{store: db, due: make(chan struct{}, 1), cancel: cancel, stopped: make(chan struct{})}
	go func() {
		defer close(u.stopped)
		for {
			select {
			case <-ctx.Done():
				return
			case <-u.due:
				// A failure leaves the work owed, and stop reports it if it persists.
				_ = u.tidy()
			}
		}
	}()
	return u
}

func (u *upkeep) request() {
	u.owed.Store(true)
	select {
	case u.due <- struct{}{}:
	default:
	}
}

func (u *upkeep) tidy() error {
	if !u.owed.Swap(false) {
		return nil
	}
	if err := u.store.Tidy(context.Background()); err != nil {
		u.owed.Store(true)
		return fmt.Errorf("all is saved, but tidying the index failed: %w", err)
	}
	return nil
}

// stop finishes the work that is owed, since a short-lived process may be the only writer.
func (u *upkeep) stop() error {
	u.cancel()
	<-u.stopped
	return u.tidy()
}
