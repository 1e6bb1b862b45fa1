package embedded

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/segment"
)

const (
	// A segment of fewer rows than fileRows is inline: it stays in the catalog, so a small commit syncs once.
	fileRows = 64
	// writeSize is large so that the system caches files in large pages, which map far faster.
	writeSize = 4 << 20
)

// newRow is a row of a segment that is to be written.
type newRow struct {
	id      store.ID
	record  []byte
	missing bool
	// Descriptors come from fresh, by position in the state's columns, or else from the old row.
	fresh [][]byte
	old   rowRef
}

// cellReader returns an old row's descriptor in a column, or nil.
type cellReader func(old rowRef, serial int) []byte

func (r *newRow) cell(position, serial int, oldCell cellReader) []byte {
	switch {
	case r.fresh != nil && r.fresh[position] != nil:
		return r.fresh[position]
	case r.old.part != nil:
		return oldCell(r.old, serial)
	}
	return nil
}

func sortRows(rows []newRow) {
	slices.SortFunc(rows, func(a, b newRow) int { return cmp.Compare(a.id, b.id) })
}

// appendLive adds the rows of a part that are not dead.
func appendLive(rows []newRow, p *part, marks *marks, recordAt func(row int) []byte) []newRow {
	rows = slices.Grow(rows, p.liveCount)
	for row := range p.Count {
		if !marks.isDead(row) {
			live := newRow{record: recordAt(row), missing: marks.isMissing(row), old: rowRef{p, row}}
			live.id = segment.HeadOf(live.record).ID
			rows = append(rows, live)
		}
	}
	return rows
}

// built is a segment that is on the disk, if it has a file, but not yet in the catalog.
type built struct {
	*segment.Layout
	marks  *marks
	inline []byte
	backup []byte
}

// build writes rows, which are in order of id, as a segment.
func (s *diskStore) build(ctx context.Context, rows []newRow, columns []column, oldCell cellReader) (*built, error) {
	b := &built{marks: new(marks).editable(len(rows))}
	records := make([][]byte, len(rows))
	sizeGuess := 0
	for i := range rows {
		records[i] = rows[i].record
		sizeGuess += 2 * len(records[i])
		b.marks.setMissing(i, rows[i].missing)
	}
	for _, c := range columns {
		sizeGuess += c.Width * len(rows)
	}
	b.backup = segment.EncodeBackup(records)
	name := segment.Name(rand.Uint64())
	inline := len(rows) < fileRows
	replaced := replacedParts(rows)

	write := func(out segment.Output) (err error) {
		w := segment.NewWriter(out, name, records)
		cells := make([][]byte, len(rows))
		for position, c := range columns {
			if err := ctx.Err(); err != nil {
				return err
			}
			for i := range rows {
				cells[i] = rows[i].cell(position, c.serial, oldCell)
			}
			written := w.Column(c.serial, cells)
			// A large merge would otherwise keep all of its sources resident.
			for _, p := range replaced {
				p.evict()
			}
			if m := s.method(c.Column); written && m != nil && !inline {
				w.Accelerate(m)
			}
		}
		b.Layout, err = w.Finish()
		return err
	}
	if !inline {
		return b, s.writeFile(s.path(name.File()), min(sizeGuess, writeSize), write)
	}
	var out memoryOutput
	err := write(&out)
	b.inline = out.Bytes()
	return b, err
}

// replacedParts returns the parts whose live rows are all among the new ones.
func replacedParts(rows []newRow) (replaced []*part) {
	taken := map[*part]int{}
	for i := range rows {
		if p := rows[i].old.part; p != nil {
			taken[p]++
			if taken[p] == p.liveCount {
				replaced = append(replaced, p)
			}
		}
	}
	return replaced
}

// writeFile leaves either a durable file or none.
func (s *diskStore) writeFile(path string, bufferSize int, write func(segment.Output) error) error {
	file, err := s.disk.Create(path)
	if err != nil {
		return err
	}
	out := &fileOutput{file: file, disk: s.disk, path: path, pending: make([]byte, 0, bufferSize)}
	err = segment.Guard(func() error { return write(out) })
	if err == nil {
		err = errors.Join(out.flush(), file.Sync())
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = s.disk.SyncDir(s.dir)
	}
	if err != nil {
		_ = s.disk.Remove(path)
	}
	return err
}

type memoryOutput struct{ bytes.Buffer }

func (m *memoryOutput) ReadBack(read func([]byte)) error {
	read(m.Bytes())
	return nil
}

// fileOutput writes up to multiples of its buffer's size, since a large page must also be aligned.
type fileOutput struct {
	file    file
	disk    disk
	path    string
	pending []byte
	// size counts the pending bytes too.
	size int
}

func (f *fileOutput) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		room := cap(f.pending) - f.size%cap(f.pending)
		n := min(len(rest), room)
		f.pending = append(f.pending, rest[:n]...)
		f.size += n
		rest = rest[n:]
		if n == room {
			if err := f.flush(); err != nil {
				return 0, err
			}
		}
	}
	return len(data), nil
}

func (f *fileOutput) flush() error {
	_, err := f.file.Write(f.pending)
	f.pending = f.pending[:0]
	return err
}

func (f *fileOutput) ReadBack(read func([]byte)) error {
	if err := f.flush(); err != nil {
		return err
	}
	written, err := f.disk.Map(f.path)
	if err == nil {
		defer unmap(written)
		read(written)
	}
	return err
}
