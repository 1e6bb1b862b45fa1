package embedded

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/segment"
)

// The files of an index, besides its segments and SQLite's own.
const (
	catalogFile   = "catalog.db"
	logFile       = catalogFile + "-wal"
	sharedFile    = catalogFile + "-shm"
	spareFile     = "catalog.spare"
	draftFile     = "catalog.new"
	noticeFile    = "notice"
	writeLockFile = "writer.lock"
	mergeLockFile = "tidier.lock"
)

// What an interrupted creation leaves, and what systems put in an empty folder or volume.
var (
	draftFiles    = []string{draftFile + "-wal", draftFile + "-shm", draftFile + "-journal", draftFile}
	harmlessFiles = []string{writeLockFile, noticeFile, "lost+found", ".DS_Store", "desktop.ini"}
)

func (s *diskStore) findOrCreate(ctx context.Context) error {
	nearest := nearestExisting(s.dir)
	if kind := s.disk.NetworkKind(nearest); kind != "" {
		return fmt.Errorf("%s is on a network file system (%s), whose locks cannot keep an index safe; "+
			"put the index on a local disk or in PostgreSQL (the pictures may stay where they are)", s.dir, kind)
	}
	if found, err := s.findIndex(); found || err != nil {
		return err
	}
	if !s.options.Create {
		return fmt.Errorf("%w in %s", store.ErrNoIndex, s.dir)
	}
	if err := s.create(ctx, nearest); err != nil {
		return fmt.Errorf("creating an index in %s: %w", s.dir, err)
	}
	return nil
}

func nearestExisting(path string) string {
	for {
		if _, err := os.Stat(path); err == nil || filepath.Dir(path) == path {
			return path
		}
		path = filepath.Dir(path)
	}
}

// findIndex reports whether the folder has an index, even one that has lost its catalog.
// It fails if there is none and the folder is not ours to use.
func (s *diskStore) findIndex() (bool, error) {
	entries, err := os.ReadDir(s.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("%s cannot hold an index: %w", s.dir, err)
	}
	// Looking after the listing allows for another process that is creating the index.
	if _, err := os.Stat(s.path(catalogFile)); !errors.Is(err, fs.ErrNotExist) {
		return err == nil, err
	}
	foreign := ""
	for _, entry := range entries {
		name := entry.Name()
		if _, ours := segment.ParseFile(name); ours || name == logFile || name == spareFile {
			return true, nil
		}
		if foreign == "" && !slices.Contains(draftFiles, name) && !slices.Contains(harmlessFiles, name) {
			foreign = name
		}
	}
	if foreign != "" {
		return false, fmt.Errorf("%s is not an index, and holds other files, such as %q; "+
			"an index needs a folder of its own", s.dir, foreign)
	}
	return false, nil
}

// create makes the catalog under another name, so that one under the real name is always whole.
func (s *diskStore) create(ctx context.Context, existing string) error {
	if err := s.disk.MakePrivateDir(s.dir); err != nil {
		return err
	}
	unlock, err := s.lockWriter(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if found, err := s.findIndex(); found || err != nil {
		return err
	}
	if err := s.writeDraft(func(*transaction) error { return nil }); err != nil {
		return err
	}
	if err := s.disk.Rename(s.path(draftFile), s.path(catalogFile)); err != nil {
		return err
	}
	for dir := s.dir; ; dir = filepath.Dir(dir) {
		if err := s.disk.SyncDir(dir); err != nil || dir == existing {
			return err
		}
	}
}

// writeDraft makes a new catalog under the draft's name, with what fill adds.
func (s *diskStore) writeDraft(fill func(*transaction) error) error {
	for _, name := range draftFiles {
		if err := s.disk.Remove(s.path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	file, err := s.disk.Create(s.path(draftFile))
	if err != nil {
		return err
	}
	const unsynced = "_pragma=synchronous(off)&_pragma=journal_mode(off)"
	draft, err := sql.Open("sqlite", catalogURI(s.path(draftFile), unsynced))
	if err == nil {
		err = errors.Join(s.fillDraft(draft, fill), draft.Close())
	}
	if err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

func (s *diskStore) fillDraft(draft *sql.DB, fill func(*transaction) error) error {
	if _, err := draft.Exec(schema, formatVersion, newState().encode()); err != nil {
		return err
	}
	tx, err := beginOn(draft, s.dir, readWrite)
	if err != nil {
		return err
	}
	defer tx.end()
	tx.keep(fill(tx))
	if tx.err != nil {
		return tx.err
	}
	if err := tx.tx.Commit(); err != nil {
		return err
	}
	_, err = draft.Exec(`PRAGMA journal_mode = WAL`)
	return err
}
