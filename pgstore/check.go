package pgstore

import (
	"context"
	"fmt"

	"github.com/huedex/huedex/internal/store"
)

// Check looks for what the tables' constraints cannot rule out. Checksums are the server's job.
func (s *pgStore) Check(ctx context.Context, repair bool) (problems []store.Problem, err error) {
	begin := beginRead
	if repair {
		begin = beginWrite
	}
	err = s.transact(ctx, begin, func(t *tx) error {
		if repair {
			t.lock()
		}
		if _, err := t.layout(); err != nil {
			return err
		}
		c := checker{tx: t, repair: repair}
		err := c.check()
		problems = c.problems
		return err
	})
	if err == nil && repair {
		err = s.Tidy(ctx)
	}
	return problems, err
}

type checker struct {
	*tx
	repair   bool
	problems []store.Problem
}

// report notes a problem, and queues the statement that mends it.
func (c *checker) report(description, mend string, args ...any) {
	c.problems = append(c.problems, store.Problem{Description: description, Repaired: c.repair})
	if c.repair {
		c.queue(mend, args...)
	}
}

// pictures reports those that a query finds. The mend gets their ids.
func (c *checker) pictures(query, what, mend string) error {
	var ids []store.ID
	c.eachRow(query, nil, func(id store.ID, _ [][]byte) error {
		ids = append(ids, id)
		return nil
	})
	err := c.send()
	if err == nil && len(ids) > 0 {
		c.report(fmt.Sprintf("pictures that %s: %d, such as %s", what, len(ids), ids[0]), mend, numbers(ids))
	}
	return err
}

func (c *checker) check() error {
	l := c.known
	for _, column := range l.columns {
		if err := c.column(column); err != nil {
			return err
		}
	}
	if err := c.pictures("SELECT id FROM huedex.pictures WHERE id > (SELECT last_id FROM huedex.state)", "have ids that would be given again",
		"UPDATE huedex.state SET last_id = greatest(last_id, (SELECT max(id) FROM unnest($1::bigint[]) AS id))"); err != nil || l.shards == 0 {
		return err
	}
	return c.pictures(`SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY place ORDER BY id DESC) FROM huedex.pictures WHERE NOT missing) AS named
		WHERE row_number > 1`, "share their name with another, after a write that reached only some shards", "UPDATE huedex.pictures SET missing = true WHERE id = ANY($1)")
}

func (c *checker) column(column column) error {
	l := c.known
	invalid := fmt.Sprintf("%s IS NULL OR length(%[1]s) <> %d", column.cell(), column.Width)
	if column.vectorSlot != noVector {
		invalid += " OR " + column.vector() + " IS NULL"
	}
	err := c.pictures(l.onEachNode("SELECT id FROM node.entries WHERE "+hasAll(column.bit())+" AND ("+invalid+")"),
		"have no valid descriptor for "+column.Spec, fmt.Sprintf("UPDATE huedex.pictures SET lacks = lacks | %d WHERE id = ANY($1)", column.bit()))
	if err != nil || !column.indexed {
		return err
	}
	var built int
	c.count("SELECT count(*) FROM node.sizes WHERE name = $1", arguments{column.indexName()}, &built)
	if err = c.send(); err == nil && built < l.nodes() {
		c.report("the vector index of "+column.Spec+" is gone, which makes searches slow", "UPDATE huedex.columns SET indexed = false WHERE serial = $1", column.serial)
	}
	return err
}
