package embedded

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/huedex/huedex/internal/store/embedded/segment"
	"github.com/huedex/huedex/method"
)

func (s *diskStore) Tidy(ctx context.Context) error {
	if s.unwritable != nil {
		return nil
	}
	defer s.saveSpare(spareInterval)
	if due, err := s.tidyIsDue(); !due || err != nil {
		return err
	}
	unlock, err := s.mergeLock.acquire(ctx, nil)
	if err != nil {
		return err
	}
	defer unlock()
	// Stray files go before each merge too, since a full disk may need the room.
	for merged := true; merged; {
		if err := s.removeStrays(ctx); err != nil {
			return err
		}
		if merged, err = s.mergeNext(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *diskStore) tidyIsDue() (bool, error) {
	latest, err := s.latest()
	if err != nil {
		return false, err
	}
	defer latest.release()
	strays, err := s.strays(latest.state)
	return len(strays) > 0 || s.nextMerge(latest) != nil, err
}

func (s *diskStore) mergeNext(ctx context.Context) (merged bool, err error) {
	latest, err := s.latest()
	if err != nil {
		return false, err
	}
	defer latest.release()
	sources := s.nextMerge(latest)
	if sources == nil {
		return false, nil
	}
	return true, segment.Guard(func() error {
		var rows []newRow
		for _, p := range sources {
			rows = appendLive(rows, p, &p.marks, p.reader.Encoded)
		}
		sortRows(rows)
		return s.replace(ctx, sources, rows, latest.columns, rowRef.cell)
	})
}

// replace writes the rows of some parts as one segment. It takes the write lock only to commit
// that, with the marks that the parts have gained meanwhile.
func (s *diskStore) replace(
	ctx context.Context, sources []*part, rows []newRow, columns []column, cell cellReader,
) error {
	b, err := s.build(ctx, rows, columns, cell)
	if err != nil {
		return err
	}
	added := false
	err = s.write(ctx, func(c *commit) error {
		now := map[*part]*part{}
		for _, p := range sources {
			// A commit drops a part only when all its rows are dead, or takes them elsewhere.
			if i := c.base.position(p.Name); i >= 0 {
				now[p] = c.base.parts[i]
				c.drop(now[p])
			}
		}
		for i := range rows {
			old := rows[i].old
			if p := now[old.part]; p == nil || p.isDead(old.row) {
				b.marks.kill(i)
			} else {
				b.marks.setMissing(i, p.isMissing(old.row))
			}
		}
		added = b.marks.dead.Count(b.Count) < b.Count
		if added {
			c.add(b)
		}
		return nil
	})
	if !added && b.inline == nil {
		s.removeSegments([]segment.Name{b.Name})
	}
	return err
}

const (
	// Merging waits until it makes a segment this many times its largest source,
	// so a picture is copied only a few times in all. Small merges are cheap, and come sooner.
	growth, smallGrowth = 8, 4
	smallMerge          = 1 << 13
	// recordBytesPerRow makes rows with very many tags count as several.
	recordBytesPerRow = 512
)

// weight is the number of rows that a part takes up in a merged segment.
func (p *part) weight() int {
	return max(p.liveCount, p.RecordBytes()/p.Count*p.liveCount/recordBytesPerRow)
}

// nextMerge returns the parts to be written anew as one, or nil.
func (s *diskStore) nextMerge(latest *snapshot) []*part {
	var unfilled []*part
	total := 0
	for _, p := range latest.parts {
		if p.inline == nil && p.weight() <= method.MaxSegmentRows/2 {
			unfilled = append(unfilled, p)
			total += p.weight()
		}
	}
	slices.SortStableFunc(unfilled, func(a, b *part) int { return cmp.Compare(b.weight(), a.weight()) })
	if total >= method.MaxSegmentRows {
		room := method.MaxSegmentRows
		return slices.DeleteFunc(unfilled, func(p *part) bool {
			if p.weight() > room {
				return true
			}
			room -= p.weight()
			return false
		})
	}
	for i, largest := range unfilled {
		if total >= growth*largest.weight() || total <= smallMerge && total >= smallGrowth*largest.weight() {
			return unfilled[i:]
		}
		total -= largest.weight()
	}
	for _, p := range latest.parts {
		if s.isStale(latest.state, p) {
			return []*part{p}
		}
	}
	return nil
}

// isStale reports whether a part has many dead rows, a dropped column, or an outdated accelerator.
func (s *diskStore) isStale(state *state, p *part) bool {
	for _, stored := range p.Columns {
		column, kept := state.columnBySerial(stored.Serial)
		if !kept {
			return true
		}
		m := s.method(column)
		if p.inline == nil && m != nil && m.Column().AcceleratorVersion != stored.AcceleratorVersion {
			return true
		}
	}
	return p.liveCount*4 < p.Count*3
}

// strays lists the segment files that a state does not name.
func (s *diskStore) strays(state *state) (names []segment.Name, err error) {
	entries, err := os.ReadDir(s.dir)
	for _, entry := range entries {
		if name, ours := segment.ParseFile(entry.Name()); ours && state.position(name) < 0 {
			names = append(names, name)
		}
	}
	return names, err
}

// removeStrays removes what crashes and refused removals have left. The caller holds the
// merge lock, so with the write lock no file is still being written.
func (s *diskStore) removeStrays(ctx context.Context) error {
	unlock, err := s.lockWriter(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	latest, err := s.latest()
	if err != nil {
		return err
	}
	strays, err := s.strays(latest.state)
	latest.release()
	if len(strays) == 0 || err != nil {
		return err
	}
	// A commit overwrites any failed one in the log, which a crash could bring back with these names.
	return s.writeLocked(ctx, func(c *commit) error {
		c.dropped = strays
		return nil
	})
}
