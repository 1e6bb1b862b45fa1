// Package embedded is the embedded store: a folder with a SQLite catalog, which is the
// only commit point, and immutable segments of pictures.
//
// A row never changes. A commit marks rows as dead or missing, and writes new ones
// to a new segment; so a snapshot is a list of segments with their marks, and a
// search reads nothing but memory.
package embedded

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

var errClosed = errors.New("the index is closed")

type diskStore struct {
	dir     string
	disk    disk
	options store.Options
	// unwritable says why the index can only be read, or is nil.
	unwritable error
	catalog    *sql.DB
	notice     notice
	// methods caches what the resolver gave for each column.
	methods sync.Map

	// writer is held for each commit, and tidier by whoever writes a segment outside one.
	writer, tidier lock
	// committing is set while this store holds writer and current is the latest snapshot.
	committing atomic.Bool

	// loading is held while a snapshot is read from the catalog.
	loading sync.Mutex
	mutex   sync.Mutex
	// current is nil once the store is closed.
	current *snapshot
}

// Open is an [store.Opener] for the index in a folder.
func Open(ctx context.Context, location string, options store.Options) (store.Store, error) {
	s, err := open(ctx, location, options, osDisk{})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func open(ctx context.Context, location string, options store.Options, disk disk) (*diskStore, error) {
	dir, err := filepath.Abs(location)
	if err != nil {
		return nil, err
	}
	s := &diskStore{
		dir: dir, disk: disk, options: options, current: emptySnapshot(),
		writer: newLock(filepath.Join(dir, writerLockFile)),
		tidier: newLock(filepath.Join(dir, tidierLockFile)),
	}
	s.notice.path = s.path(noticeFile)
	if err := s.findOrCreate(ctx); err != nil {
		return nil, err
	}
	if !disk.Writable(dir) || !disk.Writable(s.path(catalogFile)) {
		s.unwritable = fmt.Errorf("the index in %s is %w", dir, store.ErrReadOnly)
	}
	s.catalog = openCatalog(s.path(catalogFile), s.unwritable != nil)
	first, err := s.reload()
	if s.unwritable == nil && lacksRoom(err) {
		// Even to read, SQLite makes two small files unless it is told not to.
		_ = s.catalog.Close()
		s.unwritable = fmt.Errorf("the index in %s could only be opened for reading; is its disk full? (%w)", dir, err)
		s.catalog = openCatalog(s.path(catalogFile), true)
		first, err = s.reload()
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	first.release()
	return s, nil
}

func (s *diskStore) path(file string) string { return filepath.Join(s.dir, file) }

// Close lets views that are under way finish with what they have mapped.
func (s *diskStore) Close() error {
	s.loading.Lock()
	defer s.loading.Unlock()
	if !s.install(nil) {
		return nil
	}
	s.notice.close()
	return s.catalog.Close()
}

// method returns nil for a column that this program cannot accelerate.
func (s *diskStore) method(column store.Column) method.Method {
	cached, known := s.methods.Load(column)
	if !known && s.options.Resolve != nil {
		if m, ok := s.options.Resolve(column); ok {
			cached = m
		}
		s.methods.Store(column, cached)
	}
	m, _ := cached.(method.Method)
	return m
}

// held returns the current snapshot, to be released.
func (s *diskStore) held() (*snapshot, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.current == nil {
		return nil, errClosed
	}
	s.current.users.Add(1)
	return s.current, nil
}

// install replaces the current snapshot, and reports whether there was one.
func (s *diskStore) install(next *snapshot) bool {
	s.mutex.Lock()
	previous := s.current
	s.current = next
	s.mutex.Unlock()
	if previous != nil {
		previous.release()
	}
	return previous != nil
}

// latest returns a snapshot with every acknowledged commit, to be released.
func (s *diskStore) latest() (*snapshot, error) {
	ours := s.committing.Load()
	current, err := s.held()
	if err != nil || ours || s.notice.shows(current.version) {
		return current, err
	}
	current.release()
	return s.reload()
}

func (s *diskStore) reload() (*snapshot, error) {
	tx, latest, err := s.begin(readOnly)
	if err == nil {
		tx.end()
	}
	return latest, err
}

// begin starts a transaction, and returns the snapshot that it sees, to be released.
func (s *diskStore) begin(mode *sql.TxOptions) (*transaction, *snapshot, error) {
	s.loading.Lock()
	defer s.loading.Unlock()
	current, err := s.held()
	if err != nil {
		return nil, nil, err
	}
	defer current.release()
	tx, err := s.transaction(mode)
	if err != nil {
		return nil, nil, err
	}
	next, err := s.load(tx, current)
	if err != nil {
		tx.end()
		return nil, nil, err
	}
	if next != current {
		next.users.Add(1)
		s.install(next)
	}
	s.notice.open()
	return tx, next, nil
}
