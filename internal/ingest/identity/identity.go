// Package identity decides which record belongs to which file after files were
// moved, copied, edited or deleted, so that ids and tags follow their pictures.
// [Decide] reads neither the disk nor the index.
package identity

import "github.com/huedex/huedex/internal/store"

// Place is a file's name in an indexed folder.
type Place struct {
	Folder store.FolderID
	Key    string
}

// State is what is known of a record's file.
type State uint8

const (
	// Staying means that the file is still in its place.
	Staying State = iota
	// Unseen means that the file may or may not be in its place, as on an unplugged drive.
	Unseen
	// Hidden means that the record's name is now excluded, or has a damaged file.
	Hidden
	// Left means that this run found the name gone, or holding other content.
	Left
	// Missing means that an earlier run found that.
	Missing
)

// Record is a picture that the index knows.
type Record struct {
	ID store.ID
	Place
	Hash store.Hash
	// Taken is the camera's time in Unix seconds, or 0.
	Taken int64
	// FileID is the file system's number for its file, or 0.
	FileID uint32
	State  State
	Tagged bool
	// OtherVolume is set when another card or drive has since been mounted at its folder's path.
	OtherVolume bool
}

// File is a picture file that is new or has changed.
type File struct {
	Place
	Hash  store.Hash
	Taken int64
	// Partner is nil unless the file stands for a RAW file and its JPEG, and so may take over the other's record.
	Partner *Partner
	// FileIDs are the numbers under which a record may know this very file.
	FileIDs [2]uint32
	// WasSkipped is set when the last run found a file here that it could not read.
	WasSkipped bool
}

// Partner names the other file of a pair in one of two ways.
type Partner struct {
	// Hash is the content of the RAW file beside a JPEG.
	Hash store.Hash
	// Key is the name of the JPEG that has gone from beside a RAW file.
	Key string
}

// Match says which picture a file is. The zero value is a new picture.
type Match struct {
	// Same is the record that has the file's content. It moves to the file, which need not be decoded.
	Same store.ID
	// Earlier is the record of which the file is an edit. If Same is set too, the two are merged.
	Earlier store.ID
	// IfAlike is set when the file may instead be another picture under a reused
	// name. Earlier then holds only if the two look alike.
	IfAlike bool
}

// Decisions is the answer of [Decide].
type Decisions struct {
	// Matches has an entry for each file.
	Matches []Match
	// Merges lists, under the id of a copy, the deleted originals whose tags it takes over.
	Merges map[store.ID][]store.ID
}

// Decide matches files with records. The records must include all that have the
// name or the content of a file, and all that share their content with one of these.
//
// Each step works on what the earlier ones left over, so their order is the order of evidence.
func Decide(records []Record, files []*File) Decisions {
	d := newDecider(records, files)
	d.eachContent(d.matchUntouched)
	d.eachContent(d.matchRenamed)
	d.eachContent(d.matchReturned)
	d.matchNames(d.isEditBesideCopy)
	d.eachContent(d.matchMoved)
	d.matchNames(d.isEdit)
	d.matchNames(d.mayBeEdit)
	d.eachContent(d.mergeWithCopies)
	return d.Decisions
}
