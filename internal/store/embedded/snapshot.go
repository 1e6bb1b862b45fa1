package embedded

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/segment"
)

// snapshot is the index as of one commit. It shares all that did not change with the one before.
type snapshot struct {
	*state
	parts []*part
	// skipDirs caches, for each folder, the set of directories that hold a skip.
	skipDirs *sync.Map
	// lastNote is the one read last. Every query by text reads the same one, and so runs no SQL.
	lastNote atomic.Pointer[store.Note]
	// fileAbsent says that the file of a segment was not found when this was loaded.
	fileAbsent bool
	users      atomic.Int64
}

func emptySnapshot() *snapshot {
	return (&snapshot{state: &state{}, skipDirs: &sync.Map{}}).retain()
}

// retain counts one more user of a snapshot, which may be nil.
func (s *snapshot) retain() *snapshot {
	if s != nil {
		s.users.Add(1)
	}
	return s
}

func (s *snapshot) release() {
	if s.users.Add(-1) == 0 {
		for _, p := range s.parts {
			p.release()
		}
	}
}

// load starts a transaction, and returns the snapshot that it sees, to be released.
func (s *diskStore) load(mode *sql.TxOptions, earlier *snapshot) (*transaction, *snapshot, error) {
	// The spare is read first, so that it cannot be of a later commit than the transaction.
	var spareVersion int
	var spareIdentity string
	if earlier.version == 0 {
		spareVersion, spareIdentity = s.spareHeader()
	}
	for triedVersion := 0; ; {
		tx, err := beginOn(s.catalog, s.dir, mode)
		if err != nil {
			return nil, nil, err
		}
		next, err := s.readSnapshot(tx, earlier)
		if err == nil && next.identity == spareIdentity && next.version < spareVersion {
			// SQLite ends its log at the first damage, and says nothing.
			next.release()
			err = damagedCatalog(s.dir, "it lacks its latest commits")
		}
		if err != nil {
			tx.end()
			return nil, nil, err
		}
		// An absent file was either merged away a moment ago, as a newer commit will show, or is lost.
		if !next.fileAbsent || next.version == triedVersion {
			return tx, next, nil
		}
		triedVersion = next.version
		next.release()
		tx.end()
	}
}

func (s *diskStore) readState(tx *transaction) (*state, error) {
	var format int
	var data []byte
	err := tx.each(`SELECT format, data FROM state`, nil, []any{&format, &data}, func() error { return nil })
	if err != nil {
		// A newer format may have nothing else in common with this one.
		_ = tx.get(&format, `SELECT format FROM state`)
	}
	state, sound := decodeState(data)
	const newer = "has format %d, and this huedex reads only up to format %d"
	switch {
	case format > formatVersion && sound && state.format != format:
		return nil, damagedCatalog(s.dir, fmt.Sprintf("it "+newer+", but no newer one wrote it", format, formatVersion))
	case format > formatVersion:
		return nil, fmt.Errorf("the index in %s "+newer+"; use a newer huedex", s.dir, format, formatVersion)
	case err != nil:
		return nil, err
	case !sound || state.format != format:
		return nil, tx.damaged("its state")
	}
	return state, nil
}

// readSnapshot reads only the segments that have changed since an earlier snapshot.
func (s *diskStore) readSnapshot(tx *transaction, earlier *snapshot) (*snapshot, error) {
	state, err := s.readState(tx)
	if err != nil {
		return nil, err
	}
	if state.version == earlier.version {
		return earlier.retain(), nil
	}
	parts, err := readParts(tx, earlier)
	if err != nil {
		return nil, err
	}
	next := (&snapshot{state: state, skipDirs: earlier.skipDirs}).retain()
	if state.tablesVersion != earlier.tablesVersion {
		next.skipDirs = &sync.Map{}
	}
	for _, entry := range state.segments {
		p := parts[entry.name]
		if p == nil || p.changed != entry.changed {
			next.release()
			return nil, tx.damaged("a segment's entry")
		}
		p.users.Add(1)
		next.parts = append(next.parts, p)
		if err := s.mapSegment(p.source); errors.Is(err, fs.ErrNotExist) {
			next.fileAbsent = true
		} else if err != nil {
			next.release()
			return nil, err
		}
	}
	return next, nil
}

// readParts returns the parts of an earlier snapshot, with those that are new or changed since.
func readParts(tx *transaction, earlier *snapshot) (map[segment.Name]*part, error) {
	parts := make(map[segment.Name]*part, len(earlier.parts)+1)
	for _, p := range earlier.parts {
		parts[p.Name] = p
	}
	var name int64
	var layoutData, marksData, inline []byte
	const query = `SELECT name, layout, marks, inline FROM segments WHERE changed > ?`
	err := tx.each(query, []any{earlier.version}, []any{&name, &layoutData, &marksData, &inline}, func() error {
		layout, sound := segment.DecodeLayout(layoutData)
		if !sound || layout.Name != segment.Name(name) {
			return tx.damaged("a segment's layout")
		}
		marks, sound := decodeMarks(marksData, layout.Count)
		if !sound {
			return tx.damaged("a segment's list of deletions")
		}
		from := &source{Layout: layout, inline: inline}
		if known := parts[layout.Name]; known != nil {
			from = known.source
		}
		parts[layout.Name] = newPart(from, marks)
		return nil
	})
	return parts, err
}

// rowRef points to a row of a segment. The zero value points nowhere.
type rowRef struct {
	part *part
	row  int
}

func (r rowRef) isMissing() bool { return r.part.isMissing(r.row) }
func (r rowRef) id() store.ID    { return r.part.reader.ID(r.row) }

func (r rowRef) record() store.Record {
	record := r.part.reader.Record(r.row)
	record.Missing = r.isMissing()
	return record
}

// cell returns nil if the row has no descriptor in the column.
func (r rowRef) cell(serial int) []byte { return r.part.reader.Column(serial).Cell(r.row) }

// locate finds the one live row of a picture.
func (s *snapshot) locate(id store.ID) (rowRef, bool) {
	for _, p := range s.parts {
		if p.FirstID <= id && id <= p.LastID {
			if row, found := p.reader.Row(id); found && !p.isDead(row) {
				return rowRef{p, row}, true
			}
		}
	}
	return rowRef{}, false
}

// withKey yields the live rows under a key, missing ones too.
func (s *snapshot) withKey(folder store.FolderID, key string) iter.Seq[rowRef] {
	return func(yield func(rowRef) bool) {
		digest := segment.KeyDigest(folder, key)
		for _, p := range s.parts {
			for row := range p.reader.Candidates(digest) {
				if p.isDead(row) {
					continue
				}
				head := p.reader.Head(row)
				if head.Folder == folder && string(head.Key) == key && !yield(rowRef{p, row}) {
					return
				}
			}
		}
	}
}
