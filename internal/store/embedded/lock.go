package embedded

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/gofrs/flock"
)

// This file is how the processes that share an index take turns, and learn of each other's commits.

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
	release, err = s.writeLock.acquire(ctx, func() {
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

// notice is a small file in which each writer puts its name, and the version that it
// is about to commit. While that is a snapshot's version, the snapshot is the latest,
// which one read of 8 bytes tells at a fraction of the cost of asking SQLite. The file
// is never synced: a process always starts from the catalog.
type notice struct {
	path string
	file atomic.Pointer[os.File]
}

const (
	holderOffset = 8
	holderSize   = 120
)

// open does nothing if there is no such file yet; then no snapshot counts as the latest.
func (n *notice) open() {
	if n.file.Load() == nil {
		if file, err := os.Open(n.path); err == nil {
			n.file.Store(file)
		}
	}
}

func (n *notice) close() {
	if file := n.file.Swap(nil); file != nil {
		_ = file.Close()
	}
}

func (n *notice) shows(version int) bool {
	var word [holderOffset]byte
	_, err := n.file.Load().ReadAt(word[:], 0)
	return err == nil && binary.LittleEndian.Uint64(word[:]) == uint64(version)
}

// version returns 0 if the file cannot be read.
func (n *notice) version() int {
	data, _ := os.ReadFile(n.path)
	return int(binary.LittleEndian.Uint64(append(data, make([]byte, holderOffset)...)) % (1 << 48))
}

func (n *notice) holder() string {
	data, _ := os.ReadFile(n.path)
	name := strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return -1
		}
		return r
	}, string(data[min(len(data), holderOffset):]))
	return cmp.Or(name, "another process")
}

// signNotice leaves out the arguments, which may hold a password.
func (s *diskStore) signNotice() error {
	name := make([]byte, holderSize)
	copy(name, fmt.Sprintf("process %d (%s)", os.Getpid(), filepath.Base(os.Args[0])))
	return s.disk.Patch(s.notice.path, holderOffset, name)
}

func (s *diskStore) announce(version int) error {
	return s.disk.Patch(s.notice.path, 0, binary.LittleEndian.AppendUint64(nil, uint64(version)))
}
