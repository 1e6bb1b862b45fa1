package store

// View reads one snapshot, from one goroutine at a time. Its parts serve different callers, and a
// function should take only the part that it needs. Missing pictures show only where a call says so.
type View interface {
	Summary
	Searcher
	Lookup
	Inventory
	NoteReader
}

// Summary describes an index as a whole.
type Summary interface {
	Folders() ([]Folder, error)
	// Columns lists what the index stores, in the order in which they were added.
	Columns() ([]Column, error)
	Totals() (Totals, error)
}

// Searcher selects pictures by filters and scores, for the read side.
// A column that the index does not have is no error: every picture lacks it.
type Searcher interface {
	// Search returns the best hits.
	Search(plan Plan) (Result, error)
	// Rows visits, in no set order and on the caller's goroutine, the selected
	// pictures that have all the columns. Descriptors are valid during the call.
	Rows(selection Selection, columns []Column, visit func(id ID, descriptors [][]byte) error) error
	// Counts counts the selected pictures, and answers each tally in turn on the caller's goroutine.
	Counts(selection Selection, tallies ...Tally) (pictures int, err error)
	// Hashes visits the selected pictures, in no set order, with the hashes of their contents.
	Hashes(selection Selection, visit func(ID, Hash)) error
	// List returns pictures in order of id.
	List(listing Listing) ([]Record, error)
	// TagNames lists, in order of bytes, the tag keys that some present picture has.
	// It leaves out properties.
	TagNames() ([]string, error)
}

// Lookup reads the pictures that a caller names, missing ones too.
type Lookup interface {
	// Records returns those of the pictures that exist, in the order asked.
	Records(ids []ID) ([]Record, error)
	// Find returns the picture under a key. If none is present there, it returns
	// the newest missing one, or else false.
	Find(folder FolderID, key string) (Record, bool, error)
	// Descriptors returns a copy of one picture's descriptors, with nil for each column that it lacks.
	Descriptors(id ID, columns []Column) ([][]byte, error)
	// ReducedCopy returns what was stored with an upload, or nil.
	ReducedCopy(id ID) ([]byte, error)
}

// Inventory tells the write side which files the index has seen.
type Inventory interface {
	// WithHash returns up to limit pictures that have this content, missing ones
	// first, and otherwise by id. A limit of 0 means all.
	WithHash(hash Hash, limit int) ([]Record, error)
	// Dirs lists the directories of a folder that directly hold a record or a
	// skip. The folder's root is "".
	Dirs(folder FolderID) ([]string, error)
	// Files lists the records, missing ones too, and the skips directly in a
	// directory. A name may recur: a missing record can share it with another entry.
	Files(folder FolderID, dir string) ([]File, error)
	// Skips lists the skips that have a Kind, by folder and key. A limit of 0 means all.
	Skips(limit int) ([]Skip, error)
}

// NoteReader reads an index's notes.
type NoteReader interface {
	// Notes returns, by key, the values of those of the notes that exist.
	Notes(kind string, keys []string) (map[string][]byte, error)
	// ListNotes returns the notes of a kind, or of every kind if it is empty, by kind and key.
	ListNotes(kind string) ([]Note, error)
}

// RecordsByID returns those of the pictures that exist.
func RecordsByID(view Lookup, ids []ID) (map[ID]Record, error) {
	records, err := view.Records(ids)
	byID := make(map[ID]Record, len(records))
	for _, record := range records {
		byID[record.ID] = record
	}
	return byID, err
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
	// AwaitingVectorIndex counts the pictures that have yet to join a database's vector indexes.
	AwaitingVectorIndex int
	// Bytes is the space that the whole index takes.
	Bytes int64
	// LastID is the highest id that was ever given or reserved.
	LastID ID
	// Identity is random, and tells the index from others. It is empty in an index of format 1.
	Identity string
	// Revision differs after every commit that changes a picture or a column.
	Revision int64
}
