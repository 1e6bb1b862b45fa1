package pgstore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"
)

// Tidy builds the vector indexes once there are enough pictures. Later ones join them as newcomers.
func (s *pgStore) Tidy(ctx context.Context) error {
	var due []column
	var shards, pictures int
	err := s.transact(ctx, beginRead, func(t *tx) error {
		l, err := t.layout()
		if err != nil || l.version == 1 {
			return err
		}
		due = slices.DeleteFunc(l.vectorColumns(), func(c column) bool { return c.indexed })
		shards = l.shards
		if len(due) > 0 {
			t.countUpTo(s.few, "true", nil, &pictures)
		}
		return nil
	})
	if err != nil || pictures < s.few {
		return err
	}
	return s.retry(ctx, func() error {
		return s.asBuilder(ctx, func() error { return s.buildIndexes(ctx, due, shards) })
	})
}

// A pooler such as PgBouncer may give each transaction another session of the server. So nothing
// here counts on a session's locks or settings beyond one transaction, or leaves them behind.

// privately runs work on a connection that it takes out of the pool, since a build takes minutes.
// Closing it in the middle of a transaction makes a pooler discard the session too.
func (s *pgStore) privately(ctx context.Context, work func(*pgx.Conn) error) error {
	pooled, err := s.pool.Acquire(ctx)
	if err != nil {
		return err
	}
	conn := pooled.Hijack()
	defer conn.Close(ctx)
	if err = work(conn); err != nil && conn.IsClosed() {
		return lostConnection{err}
	}
	return err
}

// asBuilder runs work on the vector indexes, unless another process is at them.
func (s *pgStore) asBuilder(ctx context.Context, work func() error) error {
	return s.privately(ctx, func(conn *pgx.Conn) error {
		// This transaction only holds the lock. In the simple protocol it keeps no snapshot, for
		// which the builds would wait.
		if _, err := conn.Exec(ctx, beginWrite+"; SET LOCAL idle_in_transaction_session_timeout = 0"); err != nil {
			return err
		}
		var locked bool
		lock := fmt.Sprintf("SELECT pg_try_advisory_xact_lock(%d)", int64(builderLock))
		if err := conn.QueryRow(ctx, lock, pgx.QueryExecModeSimpleProtocol).Scan(&locked); err != nil {
			return err
		}
		if locked {
			if err := work(); err != nil {
				return err
			}
		}
		_, err := conn.Exec(ctx, "COMMIT")
		return err
	})
}

// onNodes runs work on all nodes at once, outside any transaction there.
func (s *pgStore) onNodes(ctx context.Context, shards int, work func(n node, number int) error) error {
	var nodes errgroup.Group
	for number := range max(shards, 1) {
		nodes.Go(func() error {
			return s.privately(ctx, func(conn *pgx.Conn) error {
				if shards == 0 {
					return work(node{ctx, conn, ""}, number)
				}
				if _, err := conn.Exec(ctx, beginWrite+"; SET LOCAL statement_timeout = 0"); err != nil {
					return err
				}
				shard, err := reachShard(ctx, conn, number)
				if err != nil {
					return err
				}
				return work(shard, number)
			})
		})
	}
	return nodes.Wait()
}

// buildIndexes makes each column's index on all nodes, and then lets searches use it.
func (s *pgStore) buildIndexes(ctx context.Context, columns []column, shards int) error {
	if err := s.update(ctx, "UPDATE huedex.state SET has_graphs = true WHERE NOT has_graphs"); err != nil {
		return err
	}
	for _, c := range columns {
		err := s.onNodes(ctx, shards, func(n node, number int) error { return s.buildOn(n, c, number == 0) })
		if err == nil {
			err = s.update(ctx, "UPDATE huedex.columns SET indexed = true WHERE serial = $1", c.serial)
		}
		if err != nil {
			return fmt.Errorf("building the vector index of %s: %w", c.Spec, err)
		}
	}
	return nil
}

func (s *pgStore) announce(c column) {
	if s.Building != nil {
		s.Building(c.Spec)
	}
}

// roomForGraph raises maintenance_work_mem to a kilobyte a picture, up to a gigabyte.
// A graph that does not fit is built many times slower.
const roomForGraph = `DO $$ BEGIN
	PERFORM set_config('maintenance_work_mem',
		greatest(setting::bigint, least(reltuples::bigint * 5 / 4, 1 << 20))::text, false)
	FROM pg_settings, pg_class WHERE name = 'maintenance_work_mem' AND oid = 'huedex.descriptors'::regclass;
END $$`

func (s *pgStore) buildOn(n node, c column, announce bool) error {
	var built bool
	isBuilt := "SELECT to_json(count(*) > 0) FROM huedex.sizes WHERE name = '" + c.indexName() + "'"
	if err := n.get(isBuilt, &built); err != nil || built {
		return err
	}
	if announce {
		s.announce(c)
	}
	create := func(workers string) error {
		// A build that was cut off leaves an invalid index behind.
		if err := n.dropIndex(c); err != nil {
			return err
		}
		return n.execInOneSession([]string{
			"BEGIN", "SET statement_timeout = 0", workers,
			"ANALYZE huedex.pictures, huedex.descriptors", roomForGraph, "COMMIT",
			fmt.Sprintf("CREATE INDEX CONCURRENTLY %s ON huedex.descriptors USING hnsw (%s %s.halfvec_l2_ops)",
				c.indexName(), c.vector(), s.pgvector),
		}, "statement_timeout", "maintenance_work_mem", "max_parallel_maintenance_workers")
	}
	err := create("RESET max_parallel_maintenance_workers")
	if codeOf(err) == diskFull {
		// Workers share the graph through /dev/shm, which is small in a container.
		return create("SET max_parallel_maintenance_workers = 0")
	}
	return err
}

// dropIndex has a pipeline to itself, since the server would run the next statement in the drop's transaction.
func (n node) dropIndex(c column) error {
	return n.execInOneSession([]string{
		"BEGIN", "SET statement_timeout = 0", "COMMIT", "DROP INDEX CONCURRENTLY IF EXISTS huedex." + c.indexName(),
	}, "statement_timeout")
}

// execInOneSession runs statements that cannot share a transaction, and then resets some settings.
// It sends them all before it waits for an answer, so that a pooler cannot change the session between.
func (n node) execInOneSession(statements []string, settings ...string) error {
	if n.dblink != "" {
		// A shard's session is this connection's alone, and ends with it.
		for _, statement := range statements {
			if err := n.exec(statement); err != nil {
				return err
			}
		}
		return nil
	}
	pipeline := n.conn.PgConn().StartPipeline(n.ctx)
	for _, statement := range statements {
		pipeline.SendQueryParams(statement, nil, nil, nil, nil)
	}
	// After a failure, the server goes on from here.
	pipeline.SendPipelineSync()
	for _, setting := range settings {
		pipeline.SendQueryParams("RESET "+setting, nil, nil, nil, nil)
	}
	return errors.Join(pipeline.Sync(), pipeline.Close())
}
