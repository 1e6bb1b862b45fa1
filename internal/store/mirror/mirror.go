// Package mirror keeps a local copy of a shared index in the embedded store, and reads from that.
//
// The database stays the truth. Before each read, the mirror asks it for its revision, and catches up
// if that has changed. Whenever the copy cannot be shown to be current, the read goes to the database.
package mirror

import (
	"context"
	"errors"
	"sync"

	"github.com/huedex/huedex/internal/store"
)

// Options are the settings of a mirror.
type Options struct {
	// Dir holds the copies of any number of processes and databases. The default is in the user's cache folder.
	Dir      string
	MaxBytes int64
	Resolve  store.Resolver
	// StepSize is the most pictures, and the most notes, in one step, and so the most that a read waits for.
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
	follower *follower
	stop     func()
}

// Start begins to follow a database. A small index, or a copy that is nearly current, is ready when it returns.
func Start(ctx context.Context, db store.Followed, options Options) *Mirror {
	f := newFollower(db, options)
	pause := f.step(ctx)

	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var worker sync.WaitGroup
	worker.Go(func() { f.run(ctx, pause) })
	stop := func() {
		cancel()
		worker.Wait()
	}
	return &Mirror{Followed: db, follower: f, stop: stop}
}

// Stop ends the mirror and keeps its copy for the next one. It leaves the database open.
func (m *Mirror) Stop() { m.stop() }

// current returns a state that has every commit acknowledged so far, or else one that is not whole.
func (m *Mirror) current(ctx context.Context) (*state, error) {
	f := m.follower
	if s := f.latest.Load(); s.whole == nil {
		return s, nil
	}
	// Any later step reads a snapshot from after this call began.
	begun := f.steps.Load()
	revision, err := m.Revision(ctx)
	if err != nil {
		return nil, err
	}
	for {
		s := f.latest.Load()
		switch {
		case s.whole == nil, s.revision == revision, s.step > begun && s.State == Current:
			return s, nil
		case s.step > begun:
			return &state{Status: s.Status}, nil
		}
		f.requestStep()
		select {
		case <-s.replaced:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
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

// View reads the copy if that is current. It reads the database instead, or again, if the copy
// is not, or proves to be damaged, or is given up in the middle of the read.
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
	givenUp := localErr != nil && s.whole.gaps.Load() != s.gaps
	if !v.outdated.Load() && !damaged && !givenUp {
		return localErr
	}
	err = m.Followed.View(ctx, read)
	// Damage that the database has too is not the copy's.
	if damaged && !errors.Is(err, store.ErrDamaged) {
		s.whole.damaged.Store(true)
		m.follower.requestStep()
	}
	return err
}
