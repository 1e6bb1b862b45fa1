package pgstore

import (
	"context"
	"fmt"

	"github.com/huedex/huedex/internal/store"
)

// Check looks for what the tables' constraints cannot rule out. Checksums are the server's job.
// A repair also lets every newcomer join the vector indexes.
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
	if err != nil || !repair {
		return problems, err
	}
	if err := s.clearBacklog(ctx, func(b backlog) bool { return b.newcomers > 0 }); err != nil {
		return problems, err
	}
	return problems, s.Tidy(ctx)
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
func (c *checker) pictures(what, query, mend string) error {
	ids, err := c.ids(query)
	if err != nil || len(ids) == 0 {
		return err
	}
	c.report(fmt.Sprintf("pictures that %s: %d, such as %s", what, len(ids), ids[0]), mend, numbers(ids))
	if !c.repair {
		return nil
	}
	return c.addToFeed(ids, nil)
}

func (c *checker) check() error {
	for _, column := range c.known.columns {
		if err := c.column(column); err != nil {
			return err
		}
	}
	err := c.pictures("have ids that would be given again",
		"SELECT id FROM huedex.pictures WHERE id > (SELECT last_id FROM huedex.state)",
		"UPDATE huedex.state SET last_id = greatest(last_id, (SELECT max(id) FROM unnest($1::bigint[]) AS id))")
	if err != nil || c.known.shards == 0 {
		return err
	}
	return c.pictures("share their name with another, after a write that reached only some shards",
		`SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY place ORDER BY id DESC)
			FROM huedex.pictures WHERE NOT missing) AS named WHERE row_number > 1`,
		"UPDATE huedex.pictures SET missing = true WHERE id = ANY($1)")
}

func (c *checker) column(column column) error {
	invalid := fmt.Sprintf("%s IS NULL OR length(%[1]s) <> %d", column.cell(), column.Width)
	if column.vectorSlot != noVector {
		invalid += " OR " + column.vector() + " IS NULL"
		if c.known.version > 1 {
			invalid += " AND id NOT IN (SELECT id FROM node.newcomers)"
		}
	}
	err := c.pictures("have no valid descriptor for "+column.Spec,
		c.known.onEachNode("SELECT id FROM node.entries WHERE "+hasAll(column.bit())+" AND ("+invalid+")"),
		fmt.Sprintf("UPDATE huedex.pictures SET lacks = lacks | %d WHERE id = ANY($1)", column.bit()))
	if err != nil || !column.indexed {
		return err
	}
	var built int
	c.count("SELECT count(*) FROM node.sizes WHERE name = $1", arguments{column.indexName()}, &built)
	if err = c.send(); err == nil && built < c.known.nodes() {
		c.report("the vector index of "+column.Spec+" is gone, which makes searches slow",
			"UPDATE huedex.columns SET indexed = false WHERE serial = $1", column.serial)
	}
	return err
}
