package embedded

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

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
		unlock, err := s.tidier.acquire(ctx, nil)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	for {
		c := &checker{ctx: ctx, store: s, repair: repair}
		err := c.run()
		if damage, ok := errors.AsType[catalogDamage](err); ok {
			return append(c.problems, store.Problem{Description: damage.Error()}), nil
		} else if !errors.Is(err, errMoved) {
			return c.problems, err
		}
	}
}

func (c *checker) run() (err error) {
	defer segment.Catch(&err, segment.Guard())
	c.tx, err = c.store.transaction(readOnly)
	must(err)
	defer c.tx.end()
	c.snapshot, err = c.store.load(c.tx, emptySnapshot())
	must(err)
	defer c.release()
	c.mapAll()

	// Nothing is written to a catalog whose own structure is in doubt.
	var verdict string
	if c.tx.one(&verdict, `PRAGMA integrity_check(1)`); verdict != "ok" {
		return damagedCatalog(c.store.dir, verdict)
	}
	for _, p := range c.parts {
		must(c.ctx.Err())
		c.checkPart(p)
		p.evict()
	}
	if len(c.problems) == 0 {
		c.checkPictures()
	}
	c.checkCopies()
	return nil
}

func (c *checker) report(format string, args ...any) {
	c.problems = append(c.problems, store.Problem{Description: fmt.Sprintf(format, args...)})
}

func (c *checker) checkPart(p *part) {
	first, reader := len(c.problems), p.reader()
	columnErrs, recordsErr := reader.Verify()
	if recordsErr != nil {
		c.report("records: %s", problemOf(p, recordsErr))
	}
	for i, err := range columnErrs {
		if column, kept := c.columnBySerial(p.Columns[i].Serial); err != nil && kept && (recordsErr == nil || err.Error() != recordsErr.Error()) {
			c.report("%s: %s", column.Spec, problemOf(p, err))
		}
	}

	var sealed []byte
	c.tx.one(&sealed, `SELECT records FROM ledgers WHERE name = ?`, int64(p.Name))
	ledger, sound := segment.DecodeLedger(sealed, p.Layout)
	encoded := func(row int) []byte { return ledger[row] }
	if !sound {
		c.report("the catalog's copy of the records of segment %s is damaged", p.Name.File())
		encoded = reader.Encoded
	}
	for row := 0; sound && recordsErr == nil && row < p.Count; row++ {
		if !bytes.Equal(ledger[row], reader.Encoded(row)) {
			c.report("segment %s and the catalog disagree about picture %v", p.Name.File(), segment.IDOf(ledger[row]))
			break
		}
	}
	if c.repair && len(c.problems) > first && (sound || recordsErr == nil) {
		c.rebuild(p, reader, encoded, c.problems[first:])
	}
}

func problemOf(p *part, err error) string {
	if damage, ok := errors.AsType[segment.Damage](err); ok {
		return fmt.Sprintf("segment %s %s", p.Name.File(), damage.Problem)
	}
	return fmt.Sprintf("segment %s cannot be read", p.Name.File())
}

// rebuild writes a part anew, with every descriptor that is still sound.
func (c *checker) rebuild(p *part, reader *segment.Reader, encoded func(row int) []byte, problems []store.Problem) {
	lost := map[int]bool{}
	salvage := func(at place, serial int) (cell []byte) {
		var err error
		defer func() {
			if errors.Is(err, store.ErrDamaged) {
				lost[at.row] = true
			} else {
				must(err)
			}
		}()
		defer segment.Catch(&err, segment.Guard())
		return reader.Column(serial).Cell(at.row)
	}
	drafts := appendLive(nil, p, &p.marks, encoded)
	must(c.store.replace(c.ctx, []*part{p}, drafts, c.store.build(c.ctx, drafts, c.columns, salvage)))
	for i := range problems {
		problems[i].Repaired = true
	}
	if len(lost) > 0 {
		problems[len(problems)-1].Description += fmt.Sprintf("; pictures that lost a descriptor: %d", len(lost))
	}
}

// checkPictures verifies what the segments must agree on.
func (c *checker) checkPictures() {
	const enough = 20
	for _, p := range c.parts {
		must(c.ctx.Err())
		for row := range p.live.Rows(p.Count) {
			here, head := place{p, row}, p.reader().Head(row)
			switch at, _ := c.locate(head.ID); {
			case len(c.problems) >= enough:
				return
			case at != here:
				c.report("picture %v is stored twice", head.ID)
			case head.ID > c.lastID:
				c.report("picture %v has an id that was never given out", head.ID)
			case !c.hasFolder(head.Folder):
				c.report("picture %v is in the unknown folder %d", head.ID, head.Folder)
			case !here.isMissing() && slices.ContainsFunc(slices.Collect(c.withKey(head.Folder, string(head.Key))),
				func(other place) bool { return other != here && !other.isMissing() }):
				c.report("picture %v shares its key %q with another", head.ID, head.Key)
			}
		}
	}
}

func (c *checker) checkCopies() {
	var id store.ID
	var sealed []byte
	c.tx.each(`SELECT id, data FROM copies`, nil, []any{&id, &sealed}, func() {
		must(c.ctx.Err())
		if _, sound := decodeCopy(id, sealed); !sound {
			c.report("the reduced copy of picture %v fails its checksum; upload the picture again", id)
		}
	})
}
