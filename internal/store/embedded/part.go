package embedded

import (
	"slices"
	"sync/atomic"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/segment"
	"github.com/huedex/huedex/internal/store/embedded/wire"
	"github.com/huedex/huedex/method"
)

// source is a segment's bytes. They are unmapped with the last snapshot that has them.
type source struct {
	*segment.Layout
	// inline is set for a small segment, which the catalog holds instead of a file.
	inline []byte
	mapped []byte
	reader *segment.Reader
	users  atomic.Int64
}

// mapSegment gives a source its reader, if it has none. If that fails, every read reports damage.
func (s *diskStore) mapSegment(from *source) (err error) {
	if from.reader != nil {
		return nil
	}
	data := from.inline
	if data == nil {
		from.mapped, err = s.disk.Map(s.path(from.Name.File()))
		data = from.mapped
	}
	from.reader = segment.NewReader(from.Layout, data)
	return err
}

func (s *source) release() {
	if s.users.Add(-1) == 0 {
		unmap(s.mapped)
	}
}

// evict tells the system that this process is done, for now, with what it has read.
func (s *source) evict() {
	if len(s.mapped) > 0 {
		evict(s.mapped)
	}
}

// marks are all that changes about a segment. Here a nil mask is the empty set.
type marks struct {
	// changed is the commit that wrote these marks.
	changed int
	// Dead rows were deleted or written anew. No row is both dead and missing.
	dead, missing method.Mask
}

func (m *marks) isDead(row int) bool    { return m.dead != nil && m.dead.Has(row) }
func (m *marks) isMissing(row int) bool { return m.missing != nil && m.missing.Has(row) }

func (m *marks) editable(count int) *marks {
	edited := &marks{dead: method.NewMask(count), missing: method.NewMask(count)}
	copy(edited.dead, m.dead)
	copy(edited.missing, m.missing)
	return edited
}

func (m *marks) kill(row int) {
	m.dead.Add(row)
	m.missing.Remove(row)
}

func (m *marks) setMissing(row int, missing bool) {
	if missing {
		m.missing.Add(row)
	} else {
		m.missing.Remove(row)
	}
}

func (m *marks) encodeMarks() []byte {
	var e wire.Encoder
	e.Count(m.changed)
	for _, mask := range []method.Mask{m.dead, m.missing} {
		used := slices.ContainsFunc(mask, func(word uint64) bool { return word != 0 })
		e.Bool(used)
		if used {
			segment.EncodeMask(&e, mask)
		}
	}
	return e.Seal()
}

func decodeMarks(sealed []byte, count int) (marks, bool) {
	d := wire.Unseal(sealed)
	m := marks{changed: d.Count()}
	for _, mask := range []*method.Mask{&m.dead, &m.missing} {
		if d.Bool() {
			*mask = segment.DecodeMask(d, count)
		}
	}
	return m, !d.Failed
}

// part is a segment as a snapshot sees it: its bytes, with the marks of that commit.
type part struct {
	*source
	marks
	// live rows are not dead; present ones are not missing either.
	live, present           method.Mask
	liveCount, presentCount int
	byFolder                atomic.Pointer[map[store.FolderID]int]
}

func newPart(source *source, marks marks) *part {
	p := &part{source: source, marks: marks}
	if marks.dead != nil {
		p.live = complement(marks.dead, p.Count)
	}
	p.present = p.live
	if marks.missing != nil {
		p.present = intersect(p.live, complement(marks.missing, p.Count))
	}
	p.liveCount = p.live.Count(p.Count)
	p.presentCount = p.present.Count(p.Count)
	return p
}

// presentByFolder counts the present rows of each folder.
func (p *part) presentByFolder() map[store.FolderID]int {
	if p.byFolder.Load() == nil {
		p.byFolder.Store(new(p.reader.CountFolders(p.present)))
	}
	return *p.byFolder.Load()
}

// having returns the rows that have a descriptor in a column.
func (p *part) having(serial int) method.Mask {
	if stored := p.reader.Column(serial); stored != nil {
		return stored.Has()
	}
	return none(p.Count)
}
