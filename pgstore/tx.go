package pgstore

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/huedex/huedex/internal/store"
)

// settings hold in every transaction. They do not pass from a coordinator to its
// shards, which get them as options of their connections.
var settings = [...][2]string{
	// Near copies form islands in the graph, which a narrower search misses: at 200, one hit in seven.
	// A scan goes on past ef_search until it has its LIMIT, so these serve every depth.
	{"hnsw.ef_search", "1000"}, {"hnsw.iterative_scan", "relaxed_order"}, {"hnsw.max_scan_tuples", "50000"},
	{"work_mem", "32MB"}, {"random_page_cost", "1.1"}, {"cursor_tuple_fraction", "1"}, {"jit", "off"},
}

const (
	beginRead  = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
	beginWrite = "BEGIN ISOLATION LEVEL READ COMMITTED"
)

// The keys of advisory locks, which spell "huedex" and a number.
const (
	writerLock = 0x687565646578_0001 + iota
	builderLock
	feedLock
)

// tx is a transaction. Statements wait in a queue, and go to the server together at the next send.
type tx struct {
	*pgStore
	ctx    context.Context
	conn   *pgx.Conn
	queued *pgx.Batch
	known  *layout
	// sharing takes the writer's lock in shared mode.
	sharing bool
}

// transact runs work in a transaction, and again if a server went away. So work must be idempotent.
func (s *pgStore) transact(ctx context.Context, begin string, work func(*tx) error) error {
	return s.retry(ctx, func() error { return s.attempt(ctx, begin, work) })
}

func (s *pgStore) attempt(ctx context.Context, begin string, work func(*tx) error) error {
	conn, err := s.pool.Acquire(ctx)
	if err != nil {
		return err
	}
	defer conn.Release()
	t := &tx{pgStore: s, ctx: ctx, conn: conn.Conn(), queued: &pgx.Batch{}}
	t.queue(begin)
	calls := make([]string, len(settings))
	for i, setting := range settings {
		calls[i] = fmt.Sprintf("set_config('%s', '%s', true)", setting[0], setting[1])
	}
	t.queue("SELECT " + strings.Join(calls, ", "))
	if err = work(t); err == nil {
		t.queue("COMMIT")
		err = t.send()
	}
	err = s.unlessLost(ctx, t.conn, err)
	if err != nil {
		// If this fails too, the pool closes the connection.
		_, _ = t.conn.Exec(ctx, "ROLLBACK")
	}
	return err
}

// update runs one statement in a transaction of its own.
func (s *pgStore) update(ctx context.Context, sql string, args ...any) error {
	return s.transact(ctx, beginWrite, func(t *tx) error {
		t.queue(sql, args...)
		return nil
	})
}

func (t *tx) queue(sql string, args ...any) *pgx.QueuedQuery { return t.queued.Queue(sql, args...) }

// each queues a query, for visit to be called with each row scanned into scans.
func (t *tx) each(sql string, args, scans []any, visit func() error) {
	t.queue(sql, args...).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, scans, visit)
		return err
	})
}

// eachRow queues a query for an id and other fields, which visit gets in their
// binary form, valid during the call.
func (t *tx) eachRow(sql string, args arguments, visit func(id store.ID, fields [][]byte) error) {
	t.queue(sql, args...).Query(func(rows pgx.Rows) error {
		for rows.Next() {
			raw := rows.RawValues()
			if err := visit(store.ID(binary.BigEndian.Uint64(raw[0])), raw[1:]); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}

// ids runs a query for ids.
func (t *tx) ids(sql string, args ...any) (ids []store.ID, err error) {
	t.eachRow(sql, args, func(id store.ID, _ [][]byte) error {
		ids = append(ids, id)
		return nil
	})
	err = t.send()
	return ids, err
}

// one queues a query that has one row.
func (t *tx) one(sql string, args []any, scans ...any) {
	t.queue(sql, args...).QueryRow(func(row pgx.Row) error { return row.Scan(scans...) })
}

// send runs the queued statements in one round trip.
func (t *tx) send() error {
	batch := t.queued
	t.queued = &pgx.Batch{}
	if err := t.ctx.Err(); err != nil || batch.Len() == 0 {
		return err
	}
	return t.conn.SendBatch(t.ctx, batch).Close()
}

// lock queues the wait for the writer's lock, which a client that vanishes cannot keep for long.
func (t *tx) lock() {
	function := "pg_advisory_xact_lock"
	if t.sharing {
		function += "_shared"
	}
	t.queue("SET LOCAL idle_in_transaction_session_timeout = '2min'")
	t.queue("SELECT "+function+"($1)", int64(writerLock))
}

// arguments are the values of a statement's parameters.
type arguments []any

// add returns the parameter that stands for a value.
func (a *arguments) add(value any, sqlType string) string {
	*a = append(*a, value)
	return "$" + strconv.Itoa(len(*a)) + "::" + sqlType
}

func (a arguments) clone() arguments { return slices.Clone(a) }
