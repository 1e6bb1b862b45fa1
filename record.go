package huedex

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
)

// Record is an indexed picture. It has either a Path or a Key.
type Record struct {
	// ID stays the same when the file is moved or edited, and is never used again.
	ID string
	// Path is a file's absolute path.
	Path string
	// Key is the caller's own name for a picture that was added with [Index.Add].
	Key string
	// Host is set when the file is on another machine.
	Host string
	// Offline is set while the file's folder is absent, as on an unplugged drive.
	Offline bool
	// Missing is set when the file is gone. Only [Index.Get] returns such a record.
	Missing bool
	// Hash digests the file's bytes; copies have the same.
	Hash [16]byte
	// Bytes is the file's size.
	Bytes int64
	// Format is jpeg, png, gif, webp, tiff, bmp, avif or heic.
	Format string
	// Width and Height are the upright picture's.
	Width, Height int
	// Taken is the camera's wall clock, given as UTC, or zero when unknown.
	Taken time.Time
	Tags  Tags
}

func publicRecord(roots crawl.Roots, stored store.Record) Record {
	record := Record{
		ID: stored.ID.String(), Missing: stored.Missing, Hash: stored.Hash, Bytes: stored.Bytes,
		Format: stored.Format, Width: stored.Width, Height: stored.Height, Taken: stored.Taken, Tags: stored.Tags,
	}
	folder, inFolder := roots.Folder(stored.Folder)
	if !inFolder {
		record.Key = stored.Key
		return record
	}
	record.Path, record.Offline = crawl.Tree{Root: folder.Path}.Path(stored.Key), folder.Offline
	if folder.Host != roots.Host {
		record.Host = folder.Host
	}
	return record
}

func publicRecords(roots crawl.Roots, stored []store.Record) []Record {
	records := make([]Record, len(stored))
	for i := range stored {
		records[i] = publicRecord(roots, stored[i])
	}
	return records
}

func parseID(text string) (store.ID, bool) {
	id, err := strconv.ParseInt(text, 10, 64)
	return store.ID(id), err == nil && id > 0
}

// snapshot is one consistent view of an index.
type snapshot struct {
	store.View
	roots crawl.Roots
}

// inSnapshot returns what get finds in the index as it is now.
func inSnapshot[T any](ctx context.Context, ix *Index, get func(snapshot) (T, error)) (T, error) {
	return store.Read(ctx, ix.store, func(view store.View) (value T, err error) {
		roots, err := ix.roots(view)
		if err != nil {
			return value, err
		}
		return get(snapshot{view, roots})
	})
}

// lookUp returns the record that a source names, or false.
func (s snapshot) lookUp(source Source) (store.Record, bool, error) {
	switch source.kind {
	case byID:
		id, valid := parseID(source.name)
		if !valid {
			return store.Record{}, false, nil
		}
		records, err := s.Records([]store.ID{id})
		if len(records) == 0 {
			return store.Record{}, false, err
		}
		return records[0], true, err
	case byKey:
		return s.Find(store.Uploads, source.name)
	case byPath:
		return s.lookUpPath(source.name)
	}
	return store.Record{}, false, nil
}

// lookUpPath tries a link under its own name first, and then its target.
func (s snapshot) lookUpPath(path string) (store.Record, bool, error) {
	for _, resolve := range []func(string) (string, error){crawl.ResolveParent, crawl.Resolve} {
		resolved, err := resolve(path)
		if err != nil {
			return store.Record{}, false, err
		}
		if folder, key, inside := s.roots.Locate(resolved); inside {
			if record, found, err := s.Find(folder.ID, key); found || err != nil {
				return record, found, err
			}
		}
	}
	return store.Record{}, false, nil
}

func (s snapshot) require(source Source) (store.Record, error) {
	record, found, err := s.lookUp(source)
	if err == nil && !found {
		err = fmt.Errorf("%s is %w", source, ErrNotFound)
	}
	return record, err
}

// Get returns the record of a picture that is named by [ID], [Key] or [File].
func (ix *Index) Get(ctx context.Context, source Source) (Record, error) {
	return inSnapshot(ctx, ix, func(s snapshot) (Record, error) {
		stored, err := s.require(source)
		if err != nil {
			return Record{}, err
		}
		return publicRecord(s.roots, stored), nil
	})
}

// List returns up to limit pictures that pass a filter, in order of id. For the
// next page, pass the last id as after.
func (ix *Index) List(ctx context.Context, filter Filter, after string, limit int) ([]Record, error) {
	afterID, valid := parseID(after)
	if after != "" && !valid {
		return nil, invalidf("%q is not an id", after)
	}
	limit, err := pageSize(limit)
	if err != nil {
		return nil, err
	}
	return inSnapshot(ctx, ix, func(s snapshot) ([]Record, error) {
		compiled, err := filter.compile(s)
		if err != nil {
			return nil, err
		}
		stored, err := s.List(store.Listing{Filter: compiled, After: afterID, Limit: limit})
		return publicRecords(s.roots, stored), err
	})
}
