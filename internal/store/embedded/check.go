package embedded

import (
	"bytes"
	"context"
	"errors"
	"fmt"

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
	c := &checker{ctx: ctx, store: s, repair: repair}
	err := segment.Guard(c.run)
	if damage, ok := errors.AsType[catalogDamage](err); ok {
		return append(c.problems, store.Problem{Description: damage.Error()}), nil
	}
	return c.problems, err
}

func (c *checker) run() (err error) {
	if c.tx, c.snapshot, err = c.store.load(readOnly, emptySnapshot()); err != nil {
		return err
	}
	defer c.tx.end()
	defer c.release()

	// Nothing is written to a catalog whose own structure is in doubt.
	var verdict string
	if err := c.tx.get(&verdict, `PRAGMA integrity_check(1)`); err != nil {
		return err
	}
	if verdict != "ok" {
		return damagedCatalog(c.store.dir, verdict)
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
	backup, backupSound := segment.DecodeBackup(sealed, p.Layout)
	recordAt := func(row int) []byte { return backup[row] }
	if !backupSound {
		c.report("the catalog's copy of the records of segment %s is damaged", p.Name.File())
		recordAt = p.reader.Encoded
	}
	for row := 0; backupSound && recordsErr == nil && row < p.Count; row++ {
		if !bytes.Equal(backup[row], p.reader.Encoded(row)) {
			c.report("segment %s and the catalog disagree about picture %v", p.Name.File(), segment.IDOf(backup[row]))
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

func (c *checker) checkCopies() error {
	var id store.ID
	var sealed []byte
	return c.tx.each(`SELECT id, data FROM copies`, nil, []any{&id, &sealed}, func() error {
		if _, sound := decodeCopy(id, sealed); !sound {
			c.report("the reduced copy of picture %v fails its checksum; upload the picture again", id)
		}
		return c.ctx.Err()
	})
}
