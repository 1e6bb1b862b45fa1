package thumbnail

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/zeebo/xxh3"
)

const (
	// suffix marks our own files, the only ones that are ever deleted.
	suffix = ".thumb"
	// A file ends with a checksum, since it is not synced and a power cut may tear it.
	checksumBytes = 8
	// touchAfter spares most hits the write that records their use.
	touchAfter = time.Hour
)

// Cache keeps files in a private folder, and drops the least recently used past
// a size. Processes may share the folder. A failure only makes it miss.
type Cache struct {
	dir      string
	capacity int64
	warn     func(error)
	warned   sync.Once

	mu sync.Mutex
	// used is what the last trim left, plus what was put since that began.
	used               int64
	measured, trimming bool
	trimmed            sync.Cond

	uploads memory
}

// NewCache returns a cache of at most capacity bytes. The first failure to write goes to warn.
func NewCache(dir string, capacity int64, warn func(error)) *Cache {
	c := &Cache{dir: dir, capacity: capacity, warn: warn}
	c.trimmed.L = &c.mu
	return c
}

// Close waits for the clean-up that may be under way.
func (c *Cache) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.awaitTrim()
}

func (c *Cache) awaitTrim() {
	for c.trimming {
		c.trimmed.Wait()
	}
}

func (c *Cache) path(name string) string {
	return filepath.Join(c.dir, fmt.Sprintf("%02x", uint8(xxh3.HashString(name))), name+suffix)
}

func (c *Cache) get(name string) ([]byte, bool) {
	path := c.path(name)
	stored, err := os.ReadFile(path)
	end := len(stored) - checksumBytes
	if err != nil || end <= 0 || binary.LittleEndian.Uint64(stored[end:]) != xxh3.Hash(stored[:end]) {
		return nil, false
	}
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > touchAfter {
		_ = os.Chtimes(path, time.Time{}, time.Now())
	}
	return stored[:end], true
}

func (c *Cache) has(name string) bool {
	_, err := os.Stat(c.path(name))
	return err == nil
}

// hasRoom reports whether under half of the capacity is used.
func (c *Cache) hasRoom() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.startTrim()
	c.awaitTrim()
	return c.used < c.capacity/2
}

func (c *Cache) put(name string, data []byte) {
	stored := binary.LittleEndian.AppendUint64(slices.Clip(data), xxh3.Hash(data))
	if int64(len(stored)) > c.capacity {
		return
	}
	// A reader that comes too early fails the checksum, so no rename is needed.
	path := c.path(name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, stored, 0o600)); err != nil {
		c.warned.Do(func() { c.warn(err) })
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.used += int64(len(stored))
	c.startTrim()
}

// startTrim starts one if it is due. The caller holds the lock.
func (c *Cache) startTrim() {
	if !c.trimming && (!c.measured || c.used > c.capacity) {
		c.trimming = true
		go c.trimUntilWithin()
	}
}

func (c *Cache) trimUntilWithin() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for !c.measured || c.used > c.capacity {
		c.used = 0
		c.mu.Unlock()
		left := c.trim()
		c.mu.Lock()
		c.used += left
		c.measured = true
	}
	c.trimming = false
	c.trimmed.Broadcast()
}

type cachedFile struct {
	path string
	used time.Time
	size int64
}

func (c *Cache) list() (files []cachedFile, bytes int64) {
	_ = filepath.WalkDir(c.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, suffix) {
			return nil //nolint:nilerr // what cannot be listed cannot be deleted either
		}
		if info, err := entry.Info(); err == nil {
			files = append(files, cachedFile{path, info.ModTime(), info.Size()})
			bytes += info.Size()
		}
		return nil
	})
	return files, bytes
}

// Sweep deletes the thumbnails of each picture that is not wanted any more.
func (c *Cache) Sweep(wanted func(id string) bool) {
	files, _ := c.list()
	for _, file := range files {
		if id, _, _ := strings.Cut(filepath.Base(file.path), "-"); !wanted(id) {
			_ = os.Remove(file.path)
		}
	}
}

// trim returns the bytes that it leaves. It frees a fifth, so that it is seldom needed.
func (c *Cache) trim() int64 {
	files, left := c.list()
	if left <= c.capacity {
		return left
	}
	slices.SortFunc(files, func(a, b cachedFile) int { return a.used.Compare(b.used) })
	for ; left > c.capacity/5*4; files = files[1:] {
		_ = os.Remove(files[0].path)
		left -= files[0].size
	}
	return left
}

// memoryBytes holds about 2,000 thumbnails of uploads.
const memoryBytes = 32 << 20

// memory keeps the thumbnails of uploads. They are quick to make again from the index's reduced
// copies, and they never reach the disk, so deleting an upload leaves nothing of it behind.
type memory struct {
	mu    sync.Mutex
	files map[string][]byte
	used  int
}

func (m *memory) get(name string) ([]byte, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	data, found := m.files[name]
	return data, found
}

func (m *memory) put(name string, data []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.files == nil {
		m.files = map[string][]byte{}
	}
	m.used += cap(data) - cap(m.files[name])
	m.files[name] = data
	// A map's order is random, so this drops random ones.
	for other, data := range m.files {
		if m.used <= memoryBytes {
			break
		}
		delete(m.files, other)
		m.used -= cap(data)
	}
}
