package server

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
)

// activity is what the page polls.
type activity struct {
	mu    sync.Mutex
	state api.Progress
	// recountAt is when the counts are due again; nil is now.
	recountAt atomic.Pointer[time.Time]
	// identity and revision are the index's, as of the last count.
	identity atomic.Pointer[string]
	revision atomic.Int64
}

func (a *activity) update(change func(*api.Progress)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	change(&a.state)
}

func (a *activity) current() (state api.Progress) {
	a.update(func(now *api.Progress) { state = *now })
	return state
}

func (a *activity) changed() {
	a.recountAt.Store(nil)
	a.update(advance)
}

// advance counts by the clock, so that no number recurs after a restart.
func advance(state *api.Progress) { state.Changes = max(state.Changes+1, time.Now().UnixMilli()) }

// Watch indexes folders, follows their changes and makes their thumbnails until the context ends.
// It calls passed, unless that is nil, after each pass over the folders.
func (s *Server) Watch(ctx context.Context, options huedex.SyncOptions, passed func(huedex.Pass)) error {
	s.activity.update(func(state *api.Progress) { state.Indexing, state.Counting = true, true })
	defer s.activity.update(func(state *api.Progress) { state.Indexing, state.Counting = false, false })
	show := options.Progress
	options.Progress = func(progress huedex.Progress) {
		s.activity.update(func(state *api.Progress) {
			// A rescan that finds nothing to read is no news.
			state.Indexing = state.Indexing || progress.Total > 0
			if state.Indexing {
				state.Done, state.Total, state.Counting = progress.Done, progress.Total, progress.Counting
			}
		})
		if show != nil {
			show(progress)
		}
	}
	stock, stopStocking := s.stockWhenAsked(ctx)
	defer stopStocking()
	first := true
	err := s.whole.Watch(ctx, options, func(pass huedex.Pass) {
		if pass.Changed() {
			s.activity.changed()
		}
		if first || pass.Changed() {
			stock()
		}
		first = false
		s.activity.update(func(state *api.Progress) {
			state.Indexing, state.Counting = false, false
			state.Error = ""
			if pass.Err != nil {
				state.Error = pass.Err.Error()
			}
		})
		if pass.Err != nil {
			s.log.Warn("indexing failed, and will be tried again", "error", pass.Err)
		} else if pass.Changed() {
			s.log.Info("indexed", "added", pass.Added, "updated", pass.Updated, "moved", pass.Moved,
				"missing", pass.Missing, "skipped", len(pass.Skipped))
		}
		if passed != nil {
			passed(pass)
		}
	})
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

func (s *Server) progress(c *call, _ *struct{}) (api.Progress, error) {
	if err := s.recount(c); err != nil {
		return api.Progress{}, err
	}
	progress := s.activity.current()
	if c.access < read {
		progress.Skipped, progress.Offline, progress.Error = 0, nil, ""
	}
	progress.Offline = append([]string{}, progress.Offline...)
	return progress, nil
}

// recount notices commits in the middle of a pass, and those of other processes.
// Counting a large shared index is slow, so polls spend at most a twentieth of the time on it.
func (s *Server) recount(ctx context.Context) error {
	start := time.Now()
	if due := s.activity.recountAt.Load(); due != nil && start.Before(*due) {
		return nil
	}
	status, err := s.shown.Status(ctx)
	if err != nil {
		return err
	}
	s.activity.identity.Store(new(fmt.Sprintf("%08x", uint32(xxh3.HashString(status.Identity)))))
	revised := s.activity.revision.Swap(status.Revision) != status.Revision
	s.activity.recountAt.Store(new(start.Add(20 * time.Since(start))))
	var offline []string
	skipped := 0
	for _, count := range status.Skipped {
		skipped += count
	}
	for _, folder := range status.Folders {
		if folder.Offline {
			offline = append(offline, folder.Path)
		}
	}
	s.activity.update(func(state *api.Progress) {
		if revised || state.Pictures != status.Pictures {
			advance(state)
		}
		state.Pictures, state.Skipped, state.Offline = status.Pictures, skipped, offline
	})
	return nil
}
