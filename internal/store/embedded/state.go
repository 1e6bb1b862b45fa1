package embedded

import (
	"crypto/rand"
	"maps"
	"slices"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/segment"
	"github.com/huedex/huedex/internal/store/embedded/wire"
)

// state is the one value in the catalog that every commit rewrites.
type state struct {
	// version counts commits. tablesVersion is the last that changed a copy, a skip or a note.
	version, tablesVersion int
	lastID                 store.ID
	lastFolder             store.FolderID
	lastColumn             int
	// folders are in order of id.
	folders []store.Folder
	columns []column
	// skipped counts the skips of each kind, the empty one too.
	skipped  map[string]int
	segments []listed
	// format repeats the catalog's, under the checksum. In format 1, the state ends before it.
	format int
	// notes counts the notes of each kind.
	notes map[string]int
	// identity is that of [store.Totals].
	identity string
}

// column has a serial number, so that one that is dropped and added again starts empty.
type column struct {
	store.Column
	serial int
}

// listed names a live segment, and the commit that last changed its marks.
type listed struct {
	name    segment.Name
	changed int
}

func newState() *state {
	return (&state{skipped: map[string]int{}, notes: map[string]int{}}).next()
}

// next returns the state for the following commit, which replaces the folders and columns if it changes them.
func (s *state) next() *state {
	next := *s
	next.version++
	next.segments = slices.Clone(s.segments)
	next.skipped = maps.Clone(s.skipped)
	next.notes = maps.Clone(s.notes)
	next.format = formatVersion
	if next.identity == "" {
		next.identity = rand.Text()
	}
	return &next
}

// serial returns 0, which no segment has, for a column that the index lacks.
func (s *state) serial(wanted store.Column) int {
	for i := range s.columns {
		if s.columns[i].Column == wanted {
			return s.columns[i].serial
		}
	}
	return 0
}

func (s *state) columnBySerial(serial int) (store.Column, bool) {
	i := slices.IndexFunc(s.columns, func(c column) bool { return c.serial == serial })
	if i < 0 {
		return store.Column{}, false
	}
	return s.columns[i].Column, true
}

func (s *state) storeColumns() []store.Column {
	return lists.Map(s.columns, func(c column) store.Column { return c.Column })
}

// setColumns keeps the serial numbers of those that the state has already.
func (s *state) setColumns(wanted []store.Column) {
	columns := make([]column, len(wanted))
	for i, c := range wanted {
		columns[i] = column{c, s.serial(c)}
		if columns[i].serial == 0 {
			s.lastColumn++
			columns[i].serial = s.lastColumn
		}
	}
	s.columns = columns
}

func (s *state) hasFolder(id store.FolderID) bool {
	_, found := store.FindFolder(s.folders, id)
	return found || id == store.Uploads
}

// position returns -1 for a segment that the state does not list.
func (s *state) position(name segment.Name) int {
	return slices.IndexFunc(s.segments, func(l listed) bool { return l.name == name })
}

func (s *state) encode() []byte {
	var e wire.Encoder
	e.Count(s.version)
	e.Count(s.tablesVersion)
	e.Int(int64(s.lastID))
	e.Int(int64(s.lastFolder))
	e.Count(s.lastColumn)
	e.Count(len(s.folders))
	for _, folder := range s.folders {
		e.Int(int64(folder.ID))
		e.Text(folder.Path)
		e.Text(folder.Host)
		e.Bool(folder.Offline)
		e.Count(len(folder.Exclude))
		for _, glob := range folder.Exclude {
			e.Text(glob)
		}
	}
	e.Count(len(s.columns))
	for _, c := range s.columns {
		e.Count(c.serial)
		e.Text(c.Spec)
		e.Int(int64(c.Version))
		e.Int(int64(c.Pipeline))
		e.Count(c.Width)
	}
	encodeCounts(&e, s.skipped)
	e.Count(len(s.segments))
	for _, entry := range s.segments {
		e.Word(uint64(entry.name))
		e.Count(entry.changed)
	}
	e.Count(s.format)
	encodeCounts(&e, s.notes)
	e.Text(s.identity)
	return e.Seal()
}

func encodeCounts(e *wire.Encoder, counts map[string]int) {
	e.Count(len(counts))
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		e.Text(kind)
		e.Count(counts[kind])
	}
}

func decodeCounts(d *wire.Decoder) map[string]int {
	counts := map[string]int{}
	for range d.Items() {
		kind := d.Text()
		counts[kind] = d.Count()
	}
	return counts
}

func decodeState(sealed []byte) (*state, bool) {
	d := wire.Unseal(sealed)
	s := &state{
		version: d.Count(), tablesVersion: d.Count(),
		lastID: store.ID(d.Int()), lastFolder: store.FolderID(d.Int()), lastColumn: d.Count(),
		format: 1, notes: map[string]int{},
	}
	for range d.Items() {
		folder := store.Folder{ID: store.FolderID(d.Int()), Path: d.Text(), Host: d.Text(), Offline: d.Bool()}
		for range d.Items() {
			folder.Exclude = append(folder.Exclude, d.Text())
		}
		s.folders = append(s.folders, folder)
	}
	for range d.Items() {
		s.columns = append(s.columns, column{
			serial: d.Count(),
			Column: store.Column{Spec: d.Text(), Version: int(d.Int()), Pipeline: int(d.Int()), Width: d.Count()},
		})
	}
	s.skipped = decodeCounts(d)
	for range d.Items() {
		s.segments = append(s.segments, listed{segment.Name(d.Word()), d.Count()})
	}
	if len(d.Rest) > 0 {
		s.format = d.Count()
		s.notes = decodeCounts(d)
		s.identity = d.Text()
	}
	return s, !d.Failed
}
