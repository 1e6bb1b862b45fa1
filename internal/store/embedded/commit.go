package embedded

import (
	"context"
	"slices"

	"github.com/huedex/huedex/internal/store/embedded/segment"
)

// commit is one transaction of the writer. Its state is the one to come.
type commit struct {
	*state
	ctx   context.Context
	store *diskStore
	tx    *transaction
	base  *snapshot
	// edits are the new marks of the parts that change.
	edits map[*part]*marks
	// created and dropped are the segments with files that come and go.
	created, dropped []segment.Name
}

// write makes one commit of what change does.
func (s *diskStore) write(ctx context.Context, change func(*commit)) error {
	if s.unwritable != nil {
		return s.unwritable
	}
	unlock, err := s.lockWriter(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return s.writeLocked(ctx, change)
}

func (s *diskStore) writeLocked(ctx context.Context, change func(*commit)) error {
	tx, base, err := s.begin(readWrite)
	if err != nil {
		return err
	}
	s.committing.Store(true)
	defer s.committing.Store(false)
	c := &commit{state: base.next(), ctx: ctx, store: s, tx: tx, base: base, edits: map[*part]*marks{}}
	if err := c.run(change); err != nil {
		return err
	}
	// If this fails, the notice makes the next reader try.
	if next, err := s.reload(); err == nil {
		next.release()
	}
	s.removeSegments(c.dropped)
	return nil
}

func (c *commit) run(change func(*commit)) error {
	defer c.base.release()
	defer c.tx.end()
	if err := c.prepare(change); err != nil {
		c.store.removeSegments(c.created)
		return err
	}
	// A commit that reports failure may still be on the disk, so its files stay for Tidy to judge.
	if err := c.store.disk.Commit(c.tx.tx); err != nil {
		return catalogError(c.store.dir, err)
	}
	return nil
}

func (c *commit) prepare(change func(*commit)) (err error) {
	defer segment.Catch(&err, segment.Guard())
	if c.base.format == 1 {
		c.tx.exec(notesTable)
		c.tx.exec(`UPDATE state SET format = ?`, formatVersion)
	}
	change(c)
	for p, edited := range c.edits {
		if edited.dead.Count(p.Count) == p.Count {
			c.drop(p)
			continue
		}
		edited.changed = c.version
		c.segments[c.position(p.Name)].changed = c.version
		c.tx.exec(`UPDATE segments SET changed = ?, marks = ? WHERE name = ?`, c.version, edited.encode(), int64(p.Name))
	}
	c.tx.exec(`UPDATE state SET data = ?`, c.encode())
	must(c.ctx.Err())
	return c.store.announce(c.version)
}

// removeSegments leaves to a later Tidy what it cannot remove, as when Windows finds a file in use.
func (s *diskStore) removeSegments(names []segment.Name) {
	for _, name := range names {
		_ = s.disk.Remove(s.path(name.File()))
	}
}

func (s *state) position(name segment.Name) int {
	return slices.IndexFunc(s.segments, func(l listed) bool { return l.name == name })
}

// marksOf returns a part's marks as they are so far, read-only.
func (c *commit) marksOf(p *part) *marks {
	if edited := c.edits[p]; edited != nil {
		return edited
	}
	return &p.marks
}

func (c *commit) edit(p *part) *marks {
	if c.edits[p] == nil {
		c.edits[p] = p.editable(p.Count)
	}
	return c.edits[p]
}

func (c *commit) drop(p *part) {
	delete(c.edits, p)
	i := c.position(p.Name)
	c.segments = slices.Delete(c.segments, i, i+1)
	c.tx.exec(`DELETE FROM segments WHERE name = ?`, int64(p.Name))
	c.tx.exec(`DELETE FROM ledgers WHERE name = ?`, int64(p.Name))
	if p.inline == nil {
		c.dropped = append(c.dropped, p.Name)
	}
}

func (c *commit) add(b *built) {
	if b.inline == nil {
		c.created = append(c.created, b.Name)
	}
	b.marks.changed = c.version
	c.segments = append(c.segments, listed{b.Name, c.version})
	c.tx.exec(`INSERT INTO segments VALUES (?, ?, ?, ?, nullif(?, x''))`, int64(b.Name), c.version, b.Encode(), b.marks.encode(), b.inline)
	c.tx.exec(`INSERT INTO ledgers VALUES (?, ?)`, int64(b.Name), b.ledger)
}
