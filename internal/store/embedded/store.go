// Package embedded is the embedded store: a folder with a SQLite catalog, which is the
// only commit point, and immutable segments of pictures.
//
// A row never changes. A commit marks rows as dead or missing, and writes new ones
// to a new segment. So a snapshot is a list of segments with their marks, and a
// search reads nothing but memory.
//
// One writer commits at a time. A segment is synced, with its folder, before the catalog
// names it, so every acknowledged commit is whole after a crash. Readers take no lock.
package embedded

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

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
	notice     notice
	// methods caches what the resolver gave for each column.
	methods sync.Map

	// writeLock is held for each commit, and mergeLock by whoever writes a segment outside one.
	writeLock, mergeLock lock
	// committing is set while this store holds writeLock and current is the latest snapshot.
	committing atomic.Bool

	// spareDue is set from a commit until the spare is written.
	spareDue atomic.Bool

	// loading is held while a snapshot is read from the catalog, and guards the next four fields.
	loading sync.Mutex
	// catalog is nil until it is needed. It is connected to catalogInfo's file.
	catalog     *sql.DB
	catalogInfo os.FileInfo
	// diskWasFull says that catalog only reads, since SQLite had no room for its log.
	diskWasFull bool
	spareSaved  time.Time

	// mutex guards current, which is nil once the store is closed.
	mutex   sync.Mutex
	current *snapshot
}

// Open is a [store.Opener] for the index in a folder.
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
	s := &diskStore{dir: dir, disk: disk, options: options, current: emptySnapshot()}
	s.writeLock = newLock(s.path(writeLockFile))
	s.mergeLock = newLock(s.path(mergeLockFile))
	s.notice.path = s.path(noticeFile)
	if err := s.findOrCreate(ctx); err != nil {
		return nil, err
	}
	if !s.mayWrite(".", catalogFile) {
		s.unwritable = fmt.Errorf("the index in %s is %w", dir, store.ErrReadOnly)
	}
	// A damaged index opens, so that it can be repaired. Until then, every other call fails.
	if err := s.refresh(); err != nil && !errors.Is(err, store.ErrDamaged) {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *diskStore) path(file string) string { return filepath.Join(s.dir, file) }

// mayWrite reports whether this process may change those of the files that exist.
func (s *diskStore) mayWrite(files ...string) bool {
	return !slices.ContainsFunc(files, func(file string) bool {
		_, err := os.Stat(s.path(file))
		return err == nil && !s.disk.Writable(s.path(file))
	})
}

// Close lets views that are under way finish with what they have mapped.
func (s *diskStore) Close() error {
	s.saveSpare(0)
	s.loading.Lock()
	defer s.loading.Unlock()
	if s.current == nil {
		return nil
	}
	s.install(nil)
	s.notice.close()
	return s.disconnect()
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

// install makes a snapshot the current one. The caller holds s.loading.
func (s *diskStore) install(next *snapshot) {
	s.mutex.Lock()
	previous := s.current
	s.current = next
	s.mutex.Unlock()
	previous.release()
}

// latest returns a snapshot with every acknowledged commit, to be released.
func (s *diskStore) latest() (*snapshot, error) {
	ours := s.committing.Load()
	s.mutex.Lock()
	current := s.current.retain()
	s.mutex.Unlock()
	if current == nil {
		return nil, errClosed
	}
	if ours || current.version > 0 && s.notice.shows(current.version) {
		return current, nil
	}
	current.release()
	tx, latest, err := s.begin(readOnly)
	if err == nil {
		tx.end()
	}
	return latest, err
}

// refresh makes the catalog's last commit the current snapshot.
func (s *diskStore) refresh() error {
	tx, latest, err := s.begin(readOnly)
	if err == nil {
		tx.end()
		latest.release()
	}
	return err
}

// begin starts a transaction, and returns the snapshot that it sees, to be released.
func (s *diskStore) begin(mode *sql.TxOptions) (*transaction, *snapshot, error) {
	s.loading.Lock()
	defer s.loading.Unlock()
	if s.current == nil {
		return nil, nil, errClosed
	}
	s.connect(mode)
	tx, next, err := s.load(mode, s.current)
	if lacksRoom(err) && s.unwritable == nil && !s.diskWasFull {
		// Even to read, SQLite makes two small files unless it is told not to.
		_ = s.disconnect()
		s.diskWasFull = true
		if mode == readWrite {
			return nil, nil, fmt.Errorf("the index in %s can only be read; is its disk full? (%w)", s.dir, err)
		}
		s.connect(mode)
		tx, next, err = s.load(mode, s.current)
	}
	if err != nil {
		return nil, nil, err
	}
	s.install(next.retain())
	s.notice.open()
	return tx, next, nil
}

// connect makes s.catalog fit for a transaction. The caller holds s.loading.
func (s *diskStore) connect(mode *sql.TxOptions) {
	info, _ := os.Stat(s.path(catalogFile))
	if !os.SameFile(info, s.catalogInfo) {
		// A repair has replaced the file, perhaps in another process.
		_ = s.disconnect()
		s.install(emptySnapshot())
		s.catalogInfo = info
		// On Windows, the first comparison is what reads the file's identity.
		os.SameFile(info, info)
	}
	if s.diskWasFull && mode == readWrite {
		_ = s.disconnect()
		s.diskWasFull = false
	}
	if s.catalog == nil {
		s.catalog = openCatalog(s.path(catalogFile), s.unwritable != nil || s.diskWasFull)
	}
}

func (s *diskStore) disconnect() error {
	if s.catalog == nil {
		return nil
	}
	err := s.catalog.Close()
	s.catalog = nil
	return err
}
