// Package store is the contract between the engine and a store. A store knows
// records and columns of bytes; it knows nothing of colors.
package store

import (
	"context"
	"errors"
)

// ErrNoIndex is the error for a location that holds no index.
var ErrNoIndex = errors.New("no index")

// ErrDamaged is wrapped by every error that a repair could mend.
var ErrDamaged = errors.New("the index is damaged")

// ErrReadOnly is wrapped by the error for a write to an index that can only be read.
var ErrReadOnly = errors.New("read-only")

// Options are what the engine passes when it opens a store.
type Options struct {
	// Create makes the index if there is none; otherwise that is ErrNoIndex.
	Create  bool
	Resolve Resolver
	// Waiting, if set, is told who holds the index when a write has to wait long.
	Waiting func(holder string)
}

// Opener opens the store at a location.
type Opener func(ctx context.Context, location string, options Options) (Store, error)

// Store is an index. It is safe for concurrent use, by goroutines and by processes.
type Store interface {
	// View calls read with a snapshot that has every commit acknowledged so far.
	// It may call read again, with a newer snapshot, if the first one goes away.
	View(ctx context.Context, read func(View) error) error
	// Apply commits a batch, whole or not at all. It is durable when Apply returns.
	Apply(ctx context.Context, batch *Batch) (Applied, error)
	// Tidy does the upkeep that commits have made due, such as merging segments.
	// It is cheap when none is, and blocks neither searches nor, for long, commits.
	Tidy(ctx context.Context) error
	// Check verifies checksums and consistency. With repair, it rebuilds what it
	// can and drops damaged descriptors, which leaves their pictures lacking them.
	// It never drops records, tags or copies.
	Check(ctx context.Context, repair bool) ([]Problem, error)
	Close() error
}

// Problem is one finding of a check.
type Problem struct {
	Description string
	Repaired    bool
}

// View reads one snapshot, from one goroutine at a time. Only the calls that say
// so return missing pictures.
type View interface {
	Folders() ([]Folder, error)
	// Columns lists what the index stores, in the order in which they were added.
	Columns() ([]Column, error)
	Totals() (Totals, error)

	// Search returns the best hits. Here and below, a column that the index does
	// not have is no error: every picture lacks it.
	Search(plan Plan) (Result, error)
	// Rows visits, in no set order and on the caller's goroutine, the selected
	// pictures that have all the columns. Descriptors are valid during the call.
	Rows(selection Selection, columns []Column, visit func(id ID, descriptors [][]byte) error) error
	// Counts counts the selected pictures, and their values for each of the tag keys.
	Counts(selection Selection, keys []string) (Counts, error)
	// TagNames lists, in order of bytes, the tag keys that some present picture has. It leaves out properties.
	TagNames() ([]string, error)

	// Records returns those of the pictures that exist, missing ones too, in the order asked.
	Records(ids []ID) ([]Record, error)
	// Descriptors returns a copy of one picture's descriptors, even if it is
	// missing, with nil for each column that it lacks.
	Descriptors(id ID, columns []Column) ([][]byte, error)
	// ReducedCopy returns what was stored with an upload, or nil.
	ReducedCopy(id ID) ([]byte, error)
	// Find returns the picture under a key. If none is present there, it returns
	// the newest missing one, or else false.
	Find(folder FolderID, key string) (Record, bool, error)
	// WithHash returns up to limit pictures that have this content, missing ones
	// first, and otherwise by id. A limit of 0 means all.
	WithHash(hash Hash, limit int) ([]Record, error)
	// List returns pictures in order of id.
	List(listing Listing) ([]Record, error)

	// Dirs lists the directories of a folder that directly hold a record or a
	// skip. The folder's root is "".
	Dirs(folder FolderID) ([]string, error)
	// Files lists the records, missing ones too, and the skips directly in a
	// directory. A name may recur: a missing record can share it with another entry.
	Files(folder FolderID, dir string) ([]File, error)
	// Skips lists the skips that have a Kind, by folder and key. A limit of 0 means all.
	Skips(limit int) ([]Skip, error)

	// Notes returns, by key, the values of those of the notes that exist.
	Notes(kind string, keys []string) (map[string][]byte, error)
	// ListNotes returns the notes of a kind, or of every kind if it is empty, by kind and key.
	ListNotes(kind string) ([]Note, error)
}

// Listing is one page of pictures.
type Listing struct {
	Filter Filter
	// After is the last id of the page before.
	After ID
	// Limit is the most pictures to list; 0 means all.
	Limit int
	// Missing lists the missing pictures instead of the present ones.
	Missing bool
}

// Totals sums up an index.
type Totals struct {
	// Pictures counts those present in each folder, and in Uploads.
	Pictures map[FolderID]int
	Missing  int
	// Described counts the present pictures that have a descriptor in each column.
	Described map[Column]int
	// ColumnBytes is the space that each column takes, with its accelerators.
	ColumnBytes map[Column]int64
	// Skipped counts the skips that have a Kind, by kind.
	Skipped map[string]int
	// Bytes is the space that the whole index takes.
	Bytes int64
	// LastID is the highest id that was ever given or reserved.
	LastID ID
	// Identity is random, and tells the index from others. It is empty in an index of format 1.
	Identity string
}

// Counts is the answer of [View.Counts].
type Counts struct {
	Pictures int
	// Values gives, for each key, the number of pictures that have each value.
	Values map[string]map[Value]int
}
