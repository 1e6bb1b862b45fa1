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
	"github.com/huedex/huedex/internal/store/embedded/wire"
	"github.com/huedex/huedex/method"
)

const (
	// A segment of fewer rows than fileRows stays in the catalog, so a small commit syncs once.
	fileRows = 64
	// writeSize is large so that the system caches files in large pages, which map far faster.
	writeSize = 4 << 20
)

// draft is a row of a segment that is to be written.
type draft struct {
	id      store.ID
	encoded []byte
	missing bool
	// Descriptors come from fresh, by position in the state's columns, or else from the old row.
	fresh [][]byte
	old   place
}

func sortDrafts(drafts []draft) {
	slices.SortFunc(drafts, func(a, b draft) int { return cmp.Compare(a.id, b.id) })
}

// appendLive adds the rows of a part that are not dead.
func appendLive(drafts []draft, p *part, marks *marks, encoded func(row int) []byte) []draft {
	drafts = slices.Grow(drafts, p.liveCount)
	for row := range p.Count {
		if !marks.isDead(row) {
			record := encoded(row)
			drafts = append(drafts, draft{id: segment.IDOf(record), encoded: record, missing: marks.isMissing(row), old: place{p, row}})
		}
	}
	return drafts
}

// flush writes the pending pictures to new segments.
func (e *editor) flush() {
	drafts := make([]draft, 0, len(e.pending))
	var scratch wire.Encoder
	for _, p := range e.pending {
		scratch = scratch[:0]
		segment.EncodeRecord(&scratch, &p.Record)
		if old := p.old; old.part != nil {
			if !p.newContent && p.fresh == nil && bytes.Equal(scratch, old.part.reader().Encoded(old.row)) {
				e.edit(old.part).setMissing(old.row, p.Missing)
				continue
			}
			e.edit(old.part).kill(old.row)
		}
		d := draft{id: p.ID, encoded: bytes.Clone(scratch), missing: p.Missing, fresh: p.fresh}
		if !p.newContent {
			d.old = p.old
		}
		drafts = append(drafts, d)
	}
	// Taking in each small segment that is not far larger keeps them few, and copies a row only a few times.
	for _, p := range slices.Backward(e.base.parts) {
		if p.inline != nil && p.liveCount < 2*len(drafts) {
			drafts = appendLive(drafts, p, e.marksOf(p), p.reader().Encoded)
			e.drop(p)
		}
	}
	sortDrafts(drafts)
	for chunk := range slices.Chunk(drafts, method.MaxSegmentRows) {
		e.add(e.store.build(e.ctx, chunk, e.columns, place.cell))
	}
}

// built is a segment that is on the disk, if it has a file, but not yet in the catalog.
type built struct {
	*segment.Layout
	marks  *marks
	inline []byte
	ledger []byte
}

// build writes drafts, which are in order of id, as a segment.
func (s *diskStore) build(ctx context.Context, drafts []draft, columns []column, oldCell func(place, int) []byte) *built {
	b := &built{marks: new(marks).editable(len(drafts))}
	cells, size := make([][]byte, len(drafts)), 0
	for row, d := range drafts {
		cells[row], size = d.encoded, size+2*len(d.encoded)
		b.marks.setMissing(row, d.missing)
	}
	for _, c := range columns {
		size += c.Width * len(drafts)
	}
	b.ledger = segment.EncodeLedger(cells)
	name, inline, spent := segment.Name(rand.Uint64()), len(drafts) < fileRows, spentParts(drafts)

	write := func(out segment.Output) {
		w := segment.NewWriter(out, name, cells)
		for i, c := range columns {
			must(ctx.Err())
			for row := range drafts {
				cells[row] = drafts[row].cell(i, c.serial, oldCell)
			}
			some := w.Column(c.serial, cells)
			// A large merge would otherwise keep all of its sources resident.
			for _, p := range spent {
				p.evict()
			}
			if m := s.method(c.Column); some && m != nil && !inline {
				w.Accelerate(m)
			}
		}
		var err error
		b.Layout, err = w.Finish()
		must(err)
	}
	if inline {
		var out memoryOutput
		write(&out)
		b.inline = out.Bytes()
	} else {
		s.writeFile(s.path(name.File()), min(size, writeSize), write)
	}
	return b
}

func (d *draft) cell(position, serial int, oldCell func(place, int) []byte) []byte {
	switch {
	case d.fresh != nil && d.fresh[position] != nil:
		return d.fresh[position]
	case d.old.part != nil:
		return oldCell(d.old, serial)
	}
	return nil
}

// spentParts returns the parts whose live rows the drafts all replace.
func spentParts(drafts []draft) (spent []*part) {
	taken := map[*part]int{}
	for i := range drafts {
		if p := drafts[i].old.part; p != nil {
			if taken[p]++; taken[p] == p.liveCount {
				spent = append(spent, p)
			}
		}
	}
	return spent
}

// writeFile leaves either a durable file or none.
func (s *diskStore) writeFile(path string, bufferSize int, write func(segment.Output)) {
	file, err := s.disk.Create(path)
	must(err)
	durable := false
	defer func() {
		if !durable {
			_ = file.Close()
			_ = s.disk.Remove(path)
		}
	}()
	out := &fileOutput{file: file, disk: s.disk, path: path, pending: make([]byte, 0, bufferSize)}
	write(out)
	must(out.flush())
	must(errors.Join(file.Sync(), file.Close()))
	must(s.disk.SyncDir(s.dir))
	durable = true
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
		n := min(len(rest), cap(f.pending)-f.size%cap(f.pending))
		if f.pending, f.size, rest = append(f.pending, rest[:n]...), f.size+n, rest[n:]; f.size%cap(f.pending) == 0 {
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
