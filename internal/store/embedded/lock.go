package embedded

import (
	"context"
	"fmt"
	"time"

	"github.com/gofrs/flock"
)

// patience is how long a write waits before it says for whom.
const patience = time.Second

// lock excludes other goroutines and other processes. The system frees it when a process dies.
type lock struct {
	path string
	turn chan struct{}
}

func newLock(path string) lock { return lock{path, make(chan struct{}, 1)} }

// acquire calls waiting, which may be nil, once if another process holds the lock for long.
func (l lock) acquire(ctx context.Context, waiting func()) (func(), error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	select {
	case l.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	file := flock.New(l.path)
	release := func() {
		_ = file.Close()
		<-l.turn
	}
	locked, err := file.TryLock()
	if !locked && err == nil {
		// Polling would starve behind a busy writer, and the system's wait cannot be interrupted.
		result := make(chan error, 1)
		go func() { result <- file.Lock() }()
		for long := time.After(patience); !locked && err == nil; {
			select {
			case err = <-result:
				locked = err == nil
			case <-long:
				if waiting != nil {
					waiting()
				}
			case <-ctx.Done():
				go func() { <-result; release() }()
				return nil, ctx.Err()
			}
		}
	}
	if err != nil {
		release()
		return nil, fmt.Errorf("locking %s: %w", l.path, err)
	}
	return release, nil
}

func (s *diskStore) lockWriter(ctx context.Context) (release func(), err error) {
	release, err = s.writer.acquire(ctx, func() {
		if s.options.Waiting != nil {
			s.options.Waiting(s.notice.holder())
		}
	})
	if err == nil {
		if err = s.signNotice(); err != nil {
			release()
		}
	}
	return release, err
}
