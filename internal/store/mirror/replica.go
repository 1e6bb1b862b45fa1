package mirror

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/zeebo/xxh3"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded"
)

// Each copy is a folder with a lock file and an embedded index. Its name has a digest of the
// database's name, and a random part. No name is used twice, so a process whose copy was deleted
// never finds another's in its place.
const (
	lockFile = "lock"
	// indexDir is hidden, so that watching a folder above it does not turn each commit into another.
	indexDir = ".index"
)

var replicaName = regexp.MustCompile(`^mirror-[0-9a-f]{16}-[A-Z2-7]{26,}$`)

// abandonedAfter is how long a copy that no process has open is kept.
const abandonedAfter = 30 * 24 * time.Hour

// positionNote is the kind of the note with a copy's position. It is committed with the pictures,
// and is there only while the copy is whole, so a crash leaves either a true position or none.
const positionNote = "mirror position"

// replica is a copy that this process has to itself.
type replica struct {
	store.Store
	dir  string
	lock *flock.Flock

	// gaps counts the times that the copy has stopped being whole, so that a read can tell if it was meanwhile.
	gaps atomic.Int64
	// damaged is set by a read that found it so.
	damaged atomic.Bool

	// The copy has what the database had at the position, apart from what is pending. A new one has no position.
	position *store.Position
	pending  store.Changed
	wasWhole bool

	// These describe the copy as of its last commit.
	columns  []store.Column
	folders  []store.Folder
	pictures int
	bytes    int64
}

// openReplica takes a copy of the named database that no process has open, or else makes one.
// On the way, it deletes the copies that are of no use to anyone.
func openReplica(ctx context.Context, options Options, database string) (*replica, error) {
	if options.Dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return nil, err
		}
		options.Dir = filepath.Join(cache, "huedex", "mirrors")
	}
	if err := os.MkdirAll(options.Dir, 0o700); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(options.Dir)
	if err != nil {
		return nil, err
	}
	prefix := fmt.Sprintf("mirror-%016x-", xxh3.HashString(database))
	var taken *replica
	for _, entry := range entries {
		wanted := taken == nil && strings.HasPrefix(entry.Name(), prefix)
		if !entry.IsDir() || !replicaName.MatchString(entry.Name()) || !wanted && !isAbandoned(entry) {
			continue
		}
		r, err := lockReplica(filepath.Join(options.Dir, entry.Name()))
		switch {
		case err != nil:
			// Another process has it.
		case wanted && r.open(ctx, store.Options{Resolve: options.Resolve}) == nil && r.position != nil:
			taken = r
		case ctx.Err() != nil:
			r.close()
		default:
			r.remove()
		}
	}
	if taken != nil {
		return taken, nil
	}
	return newReplica(ctx, filepath.Join(options.Dir, prefix+rand.Text()), options.Resolve)
}

func isAbandoned(entry os.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && time.Since(info.ModTime()) > abandonedAfter
}

func newReplica(ctx context.Context, dir string, resolve store.Resolver) (*replica, error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	r, err := lockReplica(dir)
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	if err := r.open(ctx, store.Options{Create: true, Resolve: resolve}); err != nil {
		r.remove()
		return nil, err
	}
	return r, nil
}

func lockReplica(dir string) (*replica, error) {
	r := &replica{dir: dir, lock: flock.New(filepath.Join(dir, lockFile))}
	locked, err := r.lock.TryLock()
	if err == nil && !locked {
		err = fmt.Errorf("another process has %s", dir)
	}
	return r, err
}

func (r *replica) open(ctx context.Context, options store.Options) error {
	local, err := embedded.Open(ctx, filepath.Join(r.dir, indexDir), options)
	if err != nil {
		return err
	}
	maintained := store.Maintain(local)
	// Another version of huedex may have built the accelerators.
	maintained.RequestUpkeep()
	r.Store = maintained
	return r.View(ctx, func(view store.View) error {
		notes, err := view.ListNotes(positionNote)
		if err == nil && len(notes) > 0 {
			r.wasWhole = true
			err = json.Unmarshal(notes[0].Value, &r.position)
		}
		return errors.Join(err, r.survey(view))
	})
}

func (r *replica) survey(view store.View) (err error) {
	if r.columns, err = view.Columns(); err != nil {
		return err
	}
	if r.folders, err = view.Folders(); err != nil {
		return err
	}
	totals, err := view.Totals()
	r.bytes = totals.Bytes
	r.pictures = totals.Missing
	for _, count := range totals.Pictures {
		r.pictures += count
	}
	return err
}

// isSound reports whether the copy is still there, and no read has found it damaged.
func (r *replica) isSound() bool {
	_, err := os.Stat(r.lock.Path())
	return err == nil && !r.damaged.Load()
}

func (r *replica) commit(ctx context.Context, u *update) (err error) {
	note := store.Note{Kind: positionNote}
	if u.pending.Len() == 0 {
		if note.Value, err = json.Marshal(u.position); err != nil {
			return err
		}
	}
	u.Notes = append(u.Notes, note)
	if _, err := r.Apply(ctx, &u.Batch); err != nil {
		return err
	}
	r.position = &u.position
	r.pending = u.pending
	return r.View(context.WithoutCancel(ctx), r.survey)
}

// A copy is only a cache, so a failure to close or delete it loses nothing.

func (r *replica) closeIndex() {
	r.gaps.Add(1)
	if r.Store != nil {
		_ = r.Close()
	}
}

func (r *replica) close() {
	r.closeIndex()
	now := time.Now()
	_ = os.Chtimes(r.dir, now, now)
	_ = r.lock.Close()
}

func (r *replica) remove() {
	r.closeIndex()
	_ = os.RemoveAll(filepath.Join(r.dir, indexDir))
	// Windows cannot delete a file that is open.
	_ = r.lock.Close()
	_ = os.RemoveAll(r.dir)
}
