package pgstore

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"
)

// Tidy builds the vector indexes once there are enough pictures. PostgreSQL keeps them up from then on.
func (s *pgStore) Tidy(ctx context.Context) error {
	var due []column
	var shards, pictures int
	err := s.transact(ctx, beginRead, func(t *tx) error {
		l, err := t.layout()
		if err != nil {
			return err
		}
		due, shards = nil, l.shards
		for _, c := range l.columns {
			if c.vectorSlot != noVector && !c.indexed {
				due = append(due, c)
			}
		}
		if len(due) > 0 {
			t.countUpTo(s.few, "true", nil, &pictures)
		}
		return nil
	})
	if err != nil || pictures < s.few {
		return err
	}
	for _, c := range due {
		if err := s.build(ctx, c, shards); errors.Is(err, errBeingBuilt) {
			return nil
		} else if err != nil {
			return fmt.Errorf("building the vector index of %s: %w", c.Spec, err)
		}
	}
	return nil
}

var errBeingBuilt = errors.New("another process is building the index")

// build makes a column's index on all nodes at once, and then lets searches use it.
func (s *pgStore) build(ctx context.Context, c column, shards int) error {
	var nodes errgroup.Group
	for i := range max(shards, 1) {
		nodes.Go(func() error {
			return s.retry(ctx, isTransient, func() error { return s.buildOn(ctx, c, i, shards > 0) })
		})
	}
	if err := nodes.Wait(); err != nil {
		return err
	}
	return s.transact(ctx, beginWrite, func(t *tx) error {
		t.queue("UPDATE huedex.columns SET indexed = true WHERE serial = $1", c.serial)
		return nil
	})
}

func (s *pgStore) buildOn(ctx context.Context, c column, number int, isShard bool) (err error) {
	pooled, err := s.pool.Acquire(ctx)
	if err != nil {
		return err
	}
	// The session's settings end with it.
	conn := pooled.Hijack()
	defer func() {
		if err != nil && conn.IsClosed() {
			err = lostConnection{err}
		}
		_ = conn.Close(ctx)
	}()
	n := node{ctx, conn, ""}
	if err := n.exec("SET statement_timeout = 0"); err != nil {
		return err
	}
	if isShard {
		if n, err = reachShard(ctx, conn, number); err != nil {
			return err
		}
	}
	var locked, built bool
	if err := n.get(fmt.Sprintf("SELECT to_json(pg_try_advisory_lock(%d))", int64(builderLock)), &locked); err != nil {
		return err
	} else if !locked {
		return errBeingBuilt
	}
	// Closing the session would free the lock too late for the next column.
	defer func() { _ = n.get(fmt.Sprintf("SELECT to_json(pg_advisory_unlock(%d))", int64(builderLock)), &locked) }()
	if err := n.get("SELECT to_json(count(*) > 0) FROM huedex.sizes WHERE name = '"+c.indexName()+"'", &built); err != nil || built {
		return err
	}
	if number == 0 && s.Building != nil {
		s.Building(c.Spec)
	}
	return n.createIndex(c, s.pgvector)
}

// roomForGraph raises maintenance_work_mem to a kilobyte a picture, up to a gigabyte. A graph that does not fit is built many times slower.
const roomForGraph = `DO $$ BEGIN
	PERFORM set_config('maintenance_work_mem', greatest(setting::bigint, least(reltuples::bigint * 5 / 4, 1 << 20))::text, false)
	FROM pg_settings, pg_class WHERE name = 'maintenance_work_mem' AND oid = 'huedex.descriptors'::regclass;
END $$`

func (n node) createIndex(c column, pgvector string) error {
	create := func(settings ...string) error {
		// A build that was cut off leaves an invalid index behind.
		for _, statement := range append(settings, "DROP INDEX CONCURRENTLY IF EXISTS huedex."+c.indexName(),
			fmt.Sprintf("CREATE INDEX CONCURRENTLY %s ON huedex.descriptors USING hnsw (%s %s.halfvec_l2_ops)", c.indexName(), c.vector(), pgvector)) {
			if err := n.exec(statement); err != nil {
				return err
			}
		}
		return nil
	}
	err := create("SET statement_timeout = 0", "ANALYZE huedex.pictures, huedex.descriptors", roomForGraph)
	if codeOf(err) == diskFull {
		// Workers share the graph through /dev/shm, which is small in a container.
		return create("SET max_parallel_maintenance_workers = 0")
	}
	return err
}
