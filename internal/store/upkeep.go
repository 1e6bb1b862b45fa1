package store

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
)

// Maintained is a store that runs its upkeep in the background after each commit, so that no
// write waits for a merge.
type Maintained struct {
	Store
	wake  chan struct{}
	close func() error
	// due is set from a commit until an upkeep that began after it has succeeded.
	due atomic.Bool
}

// Maintain starts the background upkeep of a store. Closing the result closes the store.
func Maintain(db Store) *Maintained {
	m := &Maintained{Store: db, wake: make(chan struct{}, 1)}
	stop := make(chan struct{})
	var worker sync.WaitGroup
	worker.Go(func() {
		for {
			select {
			case <-stop:
				return
			case <-m.wake:
				// A failure leaves the work due, and Close reports it if it persists.
				_ = m.runUpkeep()
			}
		}
	})
	m.close = sync.OnceValue(func() error {
		close(stop)
		worker.Wait()
		return errors.Join(m.runUpkeep(), db.Close())
	})
	return m
}

// Apply commits a batch, and requests the upkeep that it makes due.
func (m *Maintained) Apply(ctx context.Context, batch *Batch) (Applied, error) {
	applied, err := m.Store.Apply(ctx, batch)
	if err == nil {
		m.RequestUpkeep()
	}
	return applied, err
}

// RequestUpkeep makes the upkeep run soon, and at the latest in Close.
func (m *Maintained) RequestUpkeep() {
	m.due.Store(true)
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

// Close finishes the upkeep that is due, since a short-lived process may be the only writer.
func (m *Maintained) Close() error { return m.close() }

func (m *Maintained) runUpkeep() error {
	if !m.due.Swap(false) {
		return nil
	}
	if err := m.Tidy(context.Background()); err != nil {
		m.due.Store(true)
		return fmt.Errorf("all is saved, but tidying the index failed: %w", err)
	}
	return nil
}
