package embedded

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/huedex/huedex/internal/store/embedded/segment"
	"github.com/huedex/huedex/method"
)

func (s *diskStore) Tidy(ctx context.Context) error {
	if s.unwritable != nil {
		return nil
	}
	if due, err := s.tidyIsDue(); !due || err != nil {
		return err
	}
	unlock, err := s.tidier.acquire(ctx, nil)
	if err != nil {
		return err
	}
	defer unlock()
	// Sweeping comes first too, since a full disk may need the room.
	for merged := true; merged; {
		if err := s.sweep(ctx); err != nil {
			return err
		}
		if merged, err = s.mergeNext(ctx); err != nil && !errors.Is(err, errMoved) {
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
	defer segment.Catch(&err, segment.Guard())
	sources := s.nextMerge(latest)
	if merged = sources != nil; merged {
		var drafts []draft
		for _, p := range sources {
			drafts = appendLive(drafts, p, &p.marks, p.reader().Encoded)
		}
		sortDrafts(drafts)
		err = s.replace(ctx, sources, drafts, s.build(ctx, drafts, latest.columns, place.cell))
	}
	return merged, err
}

// replace commits a segment that was built outside the writer's lock, with the
// marks that its sources have gained since.
func (s *diskStore) replace(ctx context.Context, sources []*part, drafts []draft, b *built) error {
	listed := false
	err := s.write(ctx, func(c *commit) {
		now := map[*part]*part{}
		for _, p := range sources {
			// A commit drops a file only when all its rows are dead, or takes them elsewhere.
			if i := c.base.position(p.Name); i >= 0 {
				now[p] = c.base.parts[i]
				c.drop(now[p])
			}
		}
		for row, d := range drafts {
			if p := now[d.old.part]; p == nil || p.isDead(d.old.row) {
				b.marks.kill(row)
			} else {
				b.marks.setMissing(row, p.isMissing(d.old.row))
			}
		}
		if listed = b.marks.dead.Count(b.Count) < b.Count; listed {
			c.add(b)
		}
	})
	if !listed && b.inline == nil {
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

func (p *part) weight() int {
	return max(p.liveCount, p.RecordBytes()/p.Count*p.liveCount/recordBytesPerRow)
}

// nextMerge returns the parts to be written anew as one, or nil.
func (s *diskStore) nextMerge(latest *snapshot) []*part {
	var open []*part
	total := 0
	for _, p := range latest.parts {
		if p.inline == nil && p.weight() <= method.MaxSegmentRows/2 {
			open, total = append(open, p), total+p.weight()
		}
	}
	slices.SortStableFunc(open, func(a, b *part) int { return cmp.Compare(b.weight(), a.weight()) })
	if total >= method.MaxSegmentRows {
		room := method.MaxSegmentRows
		return slices.DeleteFunc(open, func(p *part) bool {
			if p.weight() > room {
				return true
			}
			room -= p.weight()
			return false
		})
	}
	for i, largest := range open {
		if total >= growth*largest.weight() || total <= smallMerge && total >= smallGrowth*largest.weight() {
			return open[i:]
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

// isStale reports whether a part has much that is dead, a dropped column, or another version's accelerator.
func (s *diskStore) isStale(state *state, p *part) bool {
	return p.liveCount*4 < p.Count*3 || slices.ContainsFunc(p.Columns, func(stored segment.ColumnLayout) bool {
		column, kept := state.columnBySerial(stored.Serial)
		if !kept || p.inline != nil {
			return !kept
		}
		m := s.method(column)
		return m != nil && m.Column().AcceleratorVersion != stored.AcceleratorVersion
	})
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

// sweep removes what crashes and refused removals have left. With the tidier's
// lock and the writer's, no file is still being written.
func (s *diskStore) sweep(ctx context.Context) error {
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
	if latest.release(); len(strays) == 0 || err != nil {
		return err
	}
	// A commit overwrites any failed one in the log, which a crash could bring back with these names.
	return s.writeLocked(ctx, func(c *commit) { c.dropped = strays })
}
