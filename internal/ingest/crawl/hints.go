package crawl

import (
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// maxWatches leaves most of the system's watches to other programs.
const maxWatches = 1 << 14

// maxHints is the number of changed paths at which a rescan is the cheaper way.
const maxHints = 1 << 12

// Hints collects the paths that the system says have changed. They are only
// hints: network mounts send none, and watches run out.
type Hints struct {
	// Arrived has a value while there are hints to take.
	Arrived chan struct{}

	watcher *fsnotify.Watcher
	mu      sync.Mutex
	watched map[string]bool
	// left has the watched directories that were renamed or deleted.
	left    map[string]bool
	paths   map[string]bool
	lost    bool
	partial bool
}

// NewHints starts listening. Where that fails, there are simply no hints.
func NewHints() *Hints {
	h := &Hints{
		Arrived: make(chan struct{}, 1),
		watched: map[string]bool{}, left: map[string]bool{}, paths: map[string]bool{},
	}
	// With kqueue, as on macOS, every file in a watched directory costs a descriptor. On
	// Windows a watch is an open handle, which keeps the folders above it from being renamed.
	if runtime.GOOS == "linux" {
		if watcher, err := fsnotify.NewWatcher(); err == nil {
			h.watcher = watcher
			go h.listen()
		}
	}
	return h
}

// Watch asks for hints about a directory's entries.
func (h *Hints) Watch(dir string) {
	h.mu.Lock()
	full := len(h.watched) >= maxWatches && !h.watched[dir]
	h.mu.Unlock()
	err := errors.ErrUnsupported
	if h.watcher != nil && !full {
		// Adding is repeated, since the directory may have been replaced by another.
		err = h.watcher.Add(dir)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case err == nil:
		h.watched[dir] = true
	case errors.Is(err, fs.ErrNotExist):
		delete(h.watched, dir)
	default:
		h.partial = true
	}
}

// Partial reports whether some directory could not be watched.
func (h *Hints) Partial() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.partial
}

// Take returns the changed paths, and whether some were lost.
func (h *Hints) Take() (paths map[string]bool, lost bool) {
	paths, lost, stale := h.take()
	// A watch follows its directory, and would go on giving hints under the old path.
	for _, dir := range stale {
		_ = h.watcher.Remove(dir) // The system may have ended it.
	}
	return paths, lost
}

func (h *Hints) take() (paths map[string]bool, lost bool, stale []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.left) > 0 {
		for dir := range h.watched {
			for above, below := dir, ""; above != below; above, below = filepath.Dir(above), above {
				if h.left[above] {
					stale = append(stale, dir)
					delete(h.watched, dir)
					break
				}
			}
		}
		clear(h.left)
	}
	select {
	case <-h.Arrived:
	default:
	}
	paths, lost = h.paths, h.lost
	h.paths = map[string]bool{}
	h.lost = false
	return paths, lost, stale
}

// Add records a path to look at again. An empty path means that anything may have changed.
func (h *Hints) Add(path string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if path == "" || len(h.paths) >= maxHints {
		h.lost = true
	} else {
		h.paths[path] = true
	}
	select {
	case h.Arrived <- struct{}{}:
	default:
	}
}

func (h *Hints) leave(path string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.watched[path] {
		h.left[path] = true
	}
}

func (h *Hints) listen() {
	for {
		select {
		case event, open := <-h.watcher.Events:
			if !open {
				return
			}
			if event.Has(fsnotify.Rename | fsnotify.Remove) {
				h.leave(event.Name)
			}
			h.Add(event.Name)
		case _, open := <-h.watcher.Errors:
			if !open {
				return
			}
			h.Add("")
		}
	}
}

// Close stops listening.
func (h *Hints) Close() error {
	if h.watcher == nil {
		return nil
	}
	return h.watcher.Close()
}
