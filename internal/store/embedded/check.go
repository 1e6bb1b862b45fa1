package embedded

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/segment"
)

// checker examines a snapshot of its own, so that no block counts as verified already.
type checker struct {
	*snapshot
	ctx      context.Context
	store    *diskStore
	tx       *transaction
	repair   bool
	problems []store.Problem
}

func (s *diskStore) Check(ctx context.Context, repair bool) ([]store.Problem, error) {
	if repair {
		if s.unwritable != nil {
			return nil, s.unwritable
		}
		unlock, err := s.mergeLock.acquire(ctx, nil)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	problems, err := s.check(ctx, repair)
	if err == nil && repair {
		// Some damage shows only in a write.
		err = s.write(ctx, func(*commit) error { return nil })
	}
	damage, inCatalog := errors.AsType[catalogDamage](err)
	switch {
	case !inCatalog:
		return problems, err
	case !repair:
		return append(problems, store.Problem{Description: damage.Error()}), nil
	}
	rebuilt, err := s.rebuildCatalog(ctx, damage)
	problems = append(problems, rebuilt...)
	if err != nil {
		return problems, err
	}
	remaining, err := s.check(ctx, true)
	return append(problems, remaining...), err
}

func (s *diskStore) check(ctx context.Context, repair bool) (_ []store.Problem, err error) {
	if err := s.refresh(); err != nil {
		return nil, err
	}
	c := &checker{ctx: ctx, store: s, repair: repair}
	s.loading.Lock()
	err = errClosed
	if s.current != nil {
		s.connect(readOnly)
		c.tx, c.snapshot, err = s.load(readOnly, emptySnapshot())
	}
	s.loading.Unlock()
	if err != nil {
		return nil, err
	}
	defer c.tx.end()
	defer c.release()
	err = segment.Guard(c.run)
	return c.problems, err
}

func (c *checker) run() error {
	// Nothing is written to a catalog whose own structure is in doubt.
	if err := c.checkCatalog(); err != nil {
		return err
	}
	for _, p := range c.parts {
		if err := c.checkPart(p); err != nil {
			return err
		}
		p.evict()
	}
	if len(c.problems) == 0 {
		c.checkPictures()
	}
	return c.checkCopies()
}

// checkCatalog verifies what has no checksum, or is not read with a snapshot.
func (c *checker) checkCatalog() error {
	var verdict, statement string
	if err := c.tx.get(&verdict, `PRAGMA integrity_check(1)`); err != nil {
		return err
	}
	if verdict != "ok" {
		return damagedCatalog(c.store.dir, oneLine(verdict))
	}
	err := c.tx.each(`SELECT sql FROM sqlite_schema WHERE sql NOT NULL`, nil, []any{&statement}, func() error {
		if !strings.Contains(oneLine(schema), oneLine(statement)+";") {
			return c.tx.damaged("a table's definition")
		}
		return nil
	})
	if err != nil {
		return err
	}
	tables := &view{snapshot: c.snapshot, ctx: c.ctx, store: c.store, tx: c.tx}
	notes, err := tables.ListNotes("")
	if err != nil {
		return err
	}
	noteCounts := map[string]int{}
	for _, note := range notes {
		noteCounts[note.Kind]++
	}
	skipCounts := map[string]int{}
	var kind string
	err = c.tx.each(`SELECT kind FROM skips`, nil, []any{&kind}, func() error {
		skipCounts[kind]++
		return nil
	})
	if err == nil && (!maps.Equal(noteCounts, c.notes) || !maps.Equal(skipCounts, c.skipped)) {
		return c.tx.damaged("a note or a skipped file")
	}
	return err
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (c *checker) report(format string, args ...any) {
	c.problems = append(c.problems, store.Problem{Description: fmt.Sprintf(format, args...)})
}

func (c *checker) checkPart(p *part) error {
	first := len(c.problems)
	columnErrs, recordsErr := p.reader.Verify()
	if recordsErr != nil {
		c.report("records: %s", problemOf(p, recordsErr))
	}
	for i, err := range columnErrs {
		column, kept := c.columnBySerial(p.Columns[i].Serial)
		// A file that is absent or cut short fails everywhere alike, and is reported once.
		if err != nil && kept && (recordsErr == nil || err.Error() != recordsErr.Error()) {
			c.report("%s: %s", column.Spec, problemOf(p, err))
		}
	}

	var sealed []byte
	if err := c.tx.get(&sealed, `SELECT records FROM ledgers WHERE name = ?`, int64(p.Name)); err != nil {
		return err
	}
	backup, backupSound := segment.DecodeBackup(sealed)
	backupSound = backupSound && p.Fits(backup)
	recordAt := func(row int) []byte { return backup[row] }
	if !backupSound {
		c.report("the catalog's copy of the records of segment %s is damaged", p.Name.File())
		recordAt = p.reader.Encoded
	}
	for row := 0; backupSound && recordsErr == nil && row < p.Count; row++ {
		if !bytes.Equal(backup[row], p.reader.Encoded(row)) {
			c.report("segment %s and the catalog disagree about picture %v", p.Name.File(), p.reader.ID(row))
			break
		}
	}
	if c.repair && len(c.problems) > first && (backupSound || recordsErr == nil) {
		return c.rebuild(p, recordAt, c.problems[first:])
	}
	return c.ctx.Err()
}

func problemOf(p *part, err error) string {
	if damage, ok := errors.AsType[segment.Damage](err); ok {
		return fmt.Sprintf("segment %s %s", p.Name.File(), damage.Problem)
	}
	return fmt.Sprintf("segment %s cannot be read", p.Name.File())
}

// rebuild writes a part anew, with every descriptor that is still sound.
func (c *checker) rebuild(p *part, recordAt func(row int) []byte, problems []store.Problem) error {
	lost := map[int]bool{}
	soundCell := func(at rowRef, serial int) (cell []byte) {
		err := segment.Guard(func() error {
			cell = at.cell(serial)
			return nil
		})
		if err != nil {
			lost[at.row] = true
		}
		return cell
	}
	rows := appendLive(nil, p, &p.marks, recordAt)
	if err := c.store.replace(c.ctx, []*part{p}, rows, c.columns, soundCell); err != nil {
		return err
	}
	for i := range problems {
		problems[i].Repaired = true
	}
	if len(lost) > 0 {
		problems[len(problems)-1].Description += fmt.Sprintf("; pictures that lost a descriptor: %d", len(lost))
	}
	return nil
}

// checkPictures verifies what the segments must agree on.
func (c *checker) checkPictures() {
	const enough = 20
	for _, p := range c.parts {
		for row := range p.live.Rows(p.Count) {
			here := rowRef{p, row}
			head := p.reader.Head(row)
			first, _ := c.locate(head.ID)
			switch {
			case len(c.problems) >= enough || row == 0 && c.ctx.Err() != nil:
				return
			case first != here:
				c.report("picture %v is stored twice", head.ID)
			case head.ID > c.lastID:
				c.report("picture %v has an id that was never given out", head.ID)
			case !c.hasFolder(head.Folder):
				c.report("picture %v is in the unknown folder %d", head.ID, head.Folder)
			case c.sharesKey(here, head):
				c.report("picture %v shares its key %q with another", head.ID, head.Key)
			}
		}
	}
}

func (c *checker) sharesKey(here rowRef, head segment.Head) bool {
	for other := range c.withKey(head.Folder, string(head.Key)) {
		if other != here && !other.isMissing() && !here.isMissing() {
			return true
		}
	}
	return false
}

// checkCopies names the uploads whose reduced copies are damaged.
func (c *checker) checkCopies() error {
	var id store.ID
	var sealed []byte
	return c.tx.each(`SELECT id, data FROM copies`, nil, []any{&id, &sealed}, func() error {
		owner, _, sound := decodeCopy(sealed)
		if sound && owner != id {
			return c.tx.damaged("the id of a reduced copy")
		}
		if !sound {
			c.report("the reduced copy of %s is damaged or lost; add or import that picture again", c.nameOf(id))
		}
		return c.ctx.Err()
	})
}

// nameOf includes an upload's key if that can be read.
func (c *checker) nameOf(id store.ID) string {
	name := "id:" + id.String()
	_ = segment.Guard(func() error {
		if at, found := c.locate(id); found {
			name = fmt.Sprintf("key:%s (%s)", at.record().Key, name)
		}
		return nil
	})
	return name
}
