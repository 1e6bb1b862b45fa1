// Package mirror keeps a local copy of a shared index in the embedded store, and reads from that.
//
// The database stays the truth. Before each read, the mirror asks it for its revision, and catches up
// if that has changed. Whenever the copy cannot be shown to be current, the read goes to the database.
package mirror

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/huedex/huedex/internal/store"
)

// Options are the settings of a mirror.
type Options struct {
	// Dir holds the copies of any number of processes and databases. The default is in the user's cache folder.
	Dir      string
	MaxBytes int64
	Resolve  store.Resolver
	// StepSize is the most pictures in one step, and so the most that a read waits for.
	StepSize int
	// Changed, if set, is told of each new state.
	Changed func(Status)
}

// Status has the fields of huedex.MirrorStatus, which documents them.
type Status struct {
	State  string
	Reason string
	Bytes  int64
}

// The states of a mirror. In all but the first, reads go to the database.
const (
	Current  = "current"
	Filling  = "filling"
	Behind   = "behind"
	TooLarge = "too large"
	Failed   = "failed"
)

// Mirror is a store that reads from its copy, and passes every other call to the database.
type Mirror struct {
	store.Followed
	// latest is what the follower has reached.
	latest atomic.Pointer[state]
	// wake asks for a step, and nextStep is closed when the next one to begin has ended.
	wake     chan struct{}
	nextStep atomic.Pointer[chan struct{}]
	stop     func()
}

// state is the outcome of a step.
type state struct {
	Status
	// whole is nil unless the copy has exactly what the database had at the revision.
	whole    *replica
	revision int64
	// gaps is that of the copy, as it was then.
	gaps int64
}

// Start begins to follow a database. A small index, or a copy that is nearly current, is ready when it returns.
func Start(ctx context.Context, db store.Followed, options Options) *Mirror {
	options.StepSize = cmp.Or(options.StepSize, defaultStepSize)
	m := &Mirror{Followed: db, wake: make(chan struct{}, 1)}
	m.latest.Store(&state{})
	m.nextStep.Store(new(make(chan struct{})))
	f := &follower{Options: options, db: db, latest: &m.latest, budget: options.MaxBytes}
	pause := f.step(ctx)

	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var worker sync.WaitGroup
	worker.Go(func() { m.follow(ctx, f, pause) })
	m.stop = func() {
		cancel()
		worker.Wait()
	}
	return m
}

// Stop ends the mirror and keeps its copy for the next one. It leaves the database open.
func (m *Mirror) Stop() { m.stop() }

func (m *Mirror) follow(ctx context.Context, f *follower, pause time.Duration) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-m.wake:
		case <-time.After(pause):
		}
		ended := m.nextStep.Swap(new(make(chan struct{})))
		pause = f.step(ctx)
		close(*ended)
	}
	f.close()
	close(*m.nextStep.Load())
}

// current returns a state that has every commit acknowledged so far, or else one that is not whole.
func (m *Mirror) current(ctx context.Context) (*state, error) {
	if s := m.latest.Load(); s.whole == nil {
		return s, nil
	}
	revision, err := m.Revision(ctx)
	if err != nil {
		return nil, err
	}
	if s := m.latest.Load(); s.whole == nil || s.revision == revision {
		return s, nil
	}
	ended := *m.nextStep.Load()
	m.requestStep()
	select {
	case <-ended:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	s := m.latest.Load()
	if s.State != Current {
		return &state{Status: s.Status}, nil
	}
	return s, nil
}

func (m *Mirror) requestStep() {
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

// Status says where a read would go now.
func (m *Mirror) Status(ctx context.Context) (Status, error) {
	s, err := m.current(ctx)
	switch {
	case err != nil:
		return Status{}, err
	case s.whole != nil:
		// The last step may have failed, but then nothing has changed since the one before.
		return Status{State: Current, Bytes: s.Bytes}, nil
	}
	return s.Status, nil
}

// View implements [store.Store].
func (m *Mirror) View(ctx context.Context, read func(store.View) error) error {
	s, err := m.current(ctx)
	if err != nil {
		return err
	}
	if s.whole == nil {
		return m.Followed.View(ctx, read)
	}
	v := &view{ctx: ctx, db: m.Followed, revision: s.revision}
	localErr := s.whole.View(ctx, func(local store.View) error {
		if s.whole.gaps.Load() != s.gaps {
			return v.outdate()
		}
		v.View = local
		return read(v)
	})
	damaged := errors.Is(localErr, store.ErrDamaged)
	closed := localErr != nil && s.whole.gaps.Load() != s.gaps
	if !v.outdated.Load() && !damaged && !closed {
		return localErr
	}
	err = m.Followed.View(ctx, read)
	if damaged && !errors.Is(err, store.ErrDamaged) {
		s.whole.damaged.Store(true)
		m.requestStep()
	}
	return err
}
