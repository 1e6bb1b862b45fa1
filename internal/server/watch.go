package server

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/api"
)

// activity is what the page polls.
type activity struct {
	mu    sync.Mutex
	state api.Progress
}

func (a *activity) update(change func(*api.Progress)) api.Progress {
	a.mu.Lock()
	defer a.mu.Unlock()
	change(&a.state)
	return a.state
}

func (a *activity) changed() { a.update(advance) }

// advance counts by the clock, so that no number recurs after a restart.
func advance(state *api.Progress) { state.Changes = max(state.Changes+1, time.Now().UnixMilli()) }

// Watch indexes folders and follows their changes until the context ends. Passed may be nil.
func (s *Server) Watch(ctx context.Context, options huedex.SyncOptions, passed func(huedex.Pass)) error {
	s.activity.update(func(state *api.Progress) { state.Indexing, state.Counting = true, true })
	defer s.activity.update(func(state *api.Progress) { state.Indexing, state.Counting = false, false })
	show := options.Progress
	options.Progress = func(progress huedex.Progress) {
		s.activity.update(func(state *api.Progress) {
			// A rescan that finds nothing to read is no news.
			if state.Indexing = state.Indexing || progress.Total > 0; state.Indexing {
				state.Done, state.Total, state.Counting = progress.Done, progress.Total, progress.Counting
			}
		})
		if show != nil {
			show(progress)
		}
	}
	err := s.whole.Watch(ctx, options, func(pass huedex.Pass) {
		s.activity.update(func(state *api.Progress) {
			state.Indexing, state.Counting, state.Error = false, false, ""
			if pass.Err != nil {
				state.Error = pass.Err.Error()
			}
			if pass.Changed() {
				advance(state)
			}
		})
		if pass.Err != nil {
			s.log.Warn("indexing failed, and will be tried again", "error", pass.Err)
		} else if pass.Changed() {
			s.log.Info("indexed", "added", pass.Added, "updated", pass.Updated, "moved", pass.Moved, "missing", pass.Missing, "skipped", len(pass.Skipped))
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
	status, err := s.ix.Status(c)
	if err != nil {
		return api.Progress{}, err
	}
	skipped, offline := 0, []string{}
	for _, count := range status.Skipped {
		skipped += count
	}
	for _, folder := range status.Folders {
		if folder.Offline {
			offline = append(offline, folder.Path)
		}
	}
	progress := s.activity.update(func(state *api.Progress) {
		// This notices commits in the middle of a pass, and those of other processes.
		if state.Pictures != status.Pictures || len(state.Offline) != len(offline) {
			advance(state)
		}
		state.Pictures, state.Skipped, state.Offline = status.Pictures, skipped, offline
	})
	if c.access < read {
		progress.Skipped, progress.Offline, progress.Error = 0, []string{}, ""
	}
	return progress, nil
}
