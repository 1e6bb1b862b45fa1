package embedded

import (
	"fmt"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/segment"
)

// snapshot is the index as of one commit. It shares with the one before all that
// did not change.
type snapshot struct {
	*state
	parts []*part
	// skipDirs caches, for each folder, the set of directories that hold a skip.
	skipDirs *sync.Map
	users    atomic.Int64
}

func emptySnapshot() *snapshot {
	s := &snapshot{state: &state{}, skipDirs: &sync.Map{}}
	s.users.Add(1)
	return s
}

func (s *snapshot) release() {
	if s.users.Add(-1) == 0 {
		for _, p := range s.parts {
			p.release()
		}
	}
}

// load returns the snapshot that a transaction sees, to be released. It reads only
// the segments that have changed since an earlier one.
func (s *diskStore) load(tx *transaction, earlier *snapshot) (_ *snapshot, err error) {
	defer segment.Catch(&err, segment.Guard())
	var format int
	var data []byte
	if tx.one(&format, `SELECT format FROM state`); format > formatVersion {
		return nil, fmt.Errorf("the index in %s has format %d, and this huedex reads only up to format %d; use a newer huedex", s.dir, format, formatVersion)
	}
	tx.one(&data, `SELECT data FROM state`)
	state, sound := decodeState(data)
	tx.require(sound && format == state.format, "its state")
	if state.version == earlier.version {
		earlier.users.Add(1)
		return earlier, nil
	}

	parts := make(map[segment.Name]*part, len(state.segments))
	for _, p := range earlier.parts {
		parts[p.Name] = p
	}
	var name int64
	var layoutData, marksData, inline []byte
	tx.each(`SELECT name, layout, marks, inline FROM segments WHERE changed > ?`, []any{earlier.version}, []any{&name, &layoutData, &marksData, &inline}, func() {
		layout, sound := segment.DecodeLayout(layoutData)
		tx.require(sound && layout.Name == segment.Name(name), "a segment's layout")
		marks, sound := decodeMarks(marksData, layout.Count)
		tx.require(sound, "a segment's list of deletions")
		if known := parts[layout.Name]; known != nil {
			parts[layout.Name] = newPart(known.source, marks)
		} else {
			parts[layout.Name] = newPart(&source{Layout: layout, store: s, inline: inline}, marks)
		}
	})
	next := &snapshot{state: state, skipDirs: earlier.skipDirs}
	if state.sideVersion != earlier.sideVersion {
		next.skipDirs = &sync.Map{}
	}
	for _, entry := range state.segments {
		p := parts[entry.name]
		tx.require(p != nil && p.changed == entry.changed, "a segment's entry")
		next.parts = append(next.parts, p)
	}
	for _, p := range next.parts {
		p.users.Add(1)
	}
	next.users.Add(1)
	return next, nil
}

// place is a row of a segment. The zero place is nowhere.
type place struct {
	part *part
	row  int
}

func (p place) isMissing() bool { return p.part.isMissing(p.row) }
func (p place) id() store.ID    { return p.part.reader().ID(p.row) }

func (p place) record() store.Record {
	record := p.part.reader().Record(p.row)
	record.Missing = p.isMissing()
	return record
}

// cell returns nil if the row has no descriptor in the column.
func (p place) cell(serial int) []byte { return p.part.reader().Column(serial).Cell(p.row) }

// locate finds the one live row of a picture.
func (s *snapshot) locate(id store.ID) (place, bool) {
	for _, p := range s.parts {
		if p.FirstID <= id && id <= p.LastID {
			if row, found := p.reader().Row(id); found && !p.isDead(row) {
				return place{p, row}, true
			}
		}
	}
	return place{}, false
}

// withKey yields the live rows under a key, missing ones too.
func (s *snapshot) withKey(folder store.FolderID, key string) iter.Seq[place] {
	return func(yield func(place) bool) {
		digest := segment.KeyDigest(folder, key)
		for _, p := range s.parts {
			reader := p.reader()
			for row := range reader.Candidates(digest) {
				if p.isDead(row) {
					continue
				}
				if head := reader.Head(row); head.Folder == folder && string(head.Key) == key && !yield(place{p, row}) {
					return
				}
			}
		}
	}
}
