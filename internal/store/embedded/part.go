package embedded

import (
	"errors"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/segment"
	"github.com/huedex/huedex/internal/store/embedded/wire"
	"github.com/huedex/huedex/method"
)

// errMoved means that the index has moved on from a snapshot, and taken away something that it needs.
var errMoved = errors.New("the index changed while it was being read")

// source is a segment's bytes. They are mapped when first read, and unmapped with
// the last snapshot that has them.
type source struct {
	*segment.Layout
	store *diskStore
	// inline is set for a small segment, which the catalog holds instead of a file.
	inline []byte
	users  atomic.Int64

	opened  atomic.Pointer[segment.Reader]
	opening sync.Mutex
	mapped  []byte
}

func (s *source) reader() *segment.Reader {
	if reader := s.opened.Load(); reader != nil {
		return reader
	}
	return s.open()
}

func (s *source) open() *segment.Reader {
	s.opening.Lock()
	defer s.opening.Unlock()
	if reader := s.opened.Load(); reader != nil {
		return reader
	}
	data := s.inline
	if data == nil {
		var err error
		if data, err = s.store.disk.Map(s.store.path(s.Name.File())); err != nil {
			s.explain(err)
			// Nothing is remembered, so a file that is put back is found.
			return segment.NewReader(s.Layout, nil)
		}
		s.mapped = data
	}
	s.opened.Store(segment.NewReader(s.Layout, data))
	return s.opened.Load()
}

// explain returns only if the file is absent although the catalog still lists it.
func (s *source) explain(cause error) {
	latest, err := s.store.reload()
	if err != nil {
		panic(segment.Abort{Err: err})
	}
	defer latest.release()
	if !slices.ContainsFunc(latest.segments, func(l listed) bool { return l.name == s.Name }) {
		panic(segment.Abort{Err: errMoved})
	}
	if !errors.Is(cause, fs.ErrNotExist) {
		panic(segment.Abort{Err: cause})
	}
}

func (s *source) release() {
	if s.users.Add(-1) == 0 {
		unmap(s.mapped)
	}
}

// evict tells the system that this process is done, for now, with what it has read.
func (s *source) evict() {
	if s.opened.Load() != nil && len(s.mapped) > 0 {
		evict(s.mapped)
	}
}

// layoutOf returns nil if no row has the column.
func (s *source) layoutOf(serial int) *segment.ColumnLayout {
	for i := range s.Columns {
		if s.Columns[i].Serial == serial {
			return &s.Columns[i]
		}
	}
	return nil
}

// marks are all that changes about a segment. Here a nil mask is the empty set.
type marks struct {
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

func (m *marks) encode() []byte {
	var e wire.Encoder
	e.Count(m.changed)
	for _, mask := range []method.Mask{m.dead, m.missing} {
		used := slices.ContainsFunc(mask, func(word uint64) bool { return word != 0 })
		if e.Bool(used); used {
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

// part is a segment as a snapshot sees it.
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
	p.liveCount, p.presentCount = p.live.Count(p.Count), p.present.Count(p.Count)
	return p
}

// presentByFolder counts the present rows of each folder.
func (p *part) presentByFolder() map[store.FolderID]int {
	if p.byFolder.Load() == nil {
		p.byFolder.Store(new(p.reader().CountFolders(p.present)))
	}
	return *p.byFolder.Load()
}

// having returns the rows that have a descriptor in a column.
func (p *part) having(serial int) method.Mask {
	switch c := p.layoutOf(serial); {
	case c == nil:
		return none(p.Count)
	case c.Complete():
		return nil
	}
	return p.reader().Column(serial).Has()
}
