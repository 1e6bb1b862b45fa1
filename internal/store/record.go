package store

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/tag"
)

// ID identifies a picture for good: it survives moves, and is never used again. It is never 0.
type ID int64

func (id ID) String() string { return strconv.FormatInt(int64(id), 10) }

// FolderID identifies an indexed folder.
type FolderID int64

// Uploads is the source of the pictures that have a caller's key instead of a file.
const Uploads FolderID = 0

// Folder is a root whose files are indexed. A file belongs to the nearest root above it.
type Folder struct {
	ID FolderID
	// Path is absolute, and may be any bytes.
	Path string
	// Host is the machine that has the files. It is empty for the machine of an embedded index.
	Host string
	// Exclude are globs of what not to index.
	Exclude []string
	// Offline is set while the folder is absent, unreadable or suddenly empty.
	Offline bool
}

// SamePlace reports whether two folders have the same host and path.
func (f Folder) SamePlace(other Folder) bool { return f.Host == other.Host && f.Path == other.Path }

// FindFolder finds where a folder is, or belongs, among folders that are in order of id.
func FindFolder(folders []Folder, id FolderID) (int, bool) {
	return slices.BinarySearchFunc(folders, id, func(f Folder, id FolderID) int { return cmp.Compare(f.ID, id) })
}

// FileKey names a file, or an upload.
type FileKey struct {
	Folder FolderID
	Key    string
}

// SplitKey cuts a key at its last slash.
func SplitKey(key string) (dir, name string) {
	slash := strings.LastIndexByte(key, '/')
	return key[:max(slash, 0)], key[slash+1:]
}

// Hash is the xxh3 of a file's bytes. It finds moves and copies, but is not an identity.
type Hash [16]byte

// Stamp digests what the file system says of a file, so that an unchanged file
// is not read again. Stores keep all 64 bits, and do not look inside.
type Stamp uint64

type (
	// Tags are a picture's labels.
	Tags = tag.Set
	// Value is one value of a tag.
	Value = tag.Value
)

// PropertyPrefix starts the name of each of a record's properties, and of no tag.
const PropertyPrefix = "file."

// IsProperty reports whether a name is that of a property.
func IsProperty(name string) bool { return strings.HasPrefix(name, PropertyPrefix) }

// Record is all that is known of a picture besides its descriptors.
type Record struct {
	ID     ID
	Folder FolderID
	// Key is the path inside the folder, with slashes, or the caller's key. It may
	// be any bytes. Among records that are not Missing, Folder and Key are unique.
	Key   string
	Hash  Hash
	Stamp Stamp
	// Bytes is the file's size.
	Bytes int64
	// Format is one of Formats.
	Format        string
	Width, Height int
	// Taken has whole seconds, and is zero when unknown.
	Taken time.Time
	Tags  Tags
	// Properties are the values that huedex derives from the file, under names that
	// start with [PropertyPrefix]. Filters and counts see them as they see tags.
	Properties Tags
	// Missing pictures keep their id, tags and descriptors, but are in no result.
	Missing bool
}

// RecordIDs returns the ids of records.
func RecordIDs(records []Record) []ID {
	return lists.Map(records, func(record Record) ID { return record.ID })
}

// FileKey returns the record's folder and key.
func (r *Record) FileKey() FileKey { return FileKey{r.Folder, r.Key} }

// AllTags returns the tags and the properties together, as stores keep them. It must not be changed.
func (r *Record) AllTags() Tags {
	if len(r.Properties) == 0 {
		return r.Tags
	}
	if len(r.Tags) == 0 {
		return r.Properties
	}
	all := maps.Clone(r.Tags)
	maps.Copy(all, r.Properties)
	return all
}

// SetStored gives values to the tag or the property of this name, as a store reads a record.
func (r *Record) SetStored(name string, values []Value) {
	set := &r.Tags
	if IsProperty(name) {
		set = &r.Properties
	}
	if *set == nil {
		*set = Tags{}
	}
	(*set)[name] = values
}

// Formats are the file types. Stores keep a position in this list, so it only grows.
var Formats = picture.Formats()

// Column identifies stored descriptors. Two are comparable only if their columns are equal.
type Column struct {
	Spec string
	// Version is the method's, and Pipeline is the picture package's.
	Version, Pipeline int
	Width             int
}

// Resolver returns the method whose descriptors a column holds, or false for a
// column that this program does not write, such as one of an older version.
// A store calls it to build accelerators.
type Resolver func(Column) (method.Method, bool)

// Skip is a file that gave no picture. It is not read again until its Stamp changes.
type Skip struct {
	Folder FolderID
	Key    string
	Stamp  Stamp
	// Kind groups skips, such as "camera RAW" or "damaged". It is empty for a file
	// that never claimed to be a picture, which is remembered but not reported.
	Kind   string
	Reason string
}

// Note is a small value that belongs to the index rather than to one picture, such as a remembered option.
type Note struct {
	// Kind says who uses the note, and is not empty. Key, which may be any bytes, is unique within a kind.
	Kind, Key string
	Value     []byte
}

// File is what a folder's last scan saw under one name.
type File struct {
	// Name is the last part of the key.
	Name  string
	Stamp Stamp
	// ID is 0 for a skipped file.
	ID      ID
	Missing bool
}
