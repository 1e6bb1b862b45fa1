package pgstore

import (
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/huedex/huedex/internal/store"
)

// inEachSession runs a query in three sessions at once, which a pooler must then have.
func inEachSession(t *testing.T, url, query string) (answers []string) {
	for range 3 {
		conn, err := pgx.Connect(t.Context(), url)
		must(t, err)
		defer conn.Close(t.Context())
		tx, err := conn.Begin(t.Context())
		must(t, err)
		defer func() { must(t, tx.Commit(t.Context())) }()
		var answer string
		must(t, tx.QueryRow(t.Context(), query, pgx.QueryExecModeExec).Scan(&answer))
		answers = append(answers, answer)
	}
	return answers
}

func TestBehindPgBouncer(t *testing.T) {
	const leftOver = `SELECT format('%s locks, %s settings',
		(SELECT count(*) FROM pg_locks JOIN pg_database d ON d.oid = database
			WHERE locktype = 'advisory' AND datname = current_database()),
		(SELECT count(*) FROM pg_settings WHERE source = 'session' AND name ~ 'timeout|maintenance|hnsw'))`
	for name, shards := range map[string]int{"one node": 0, "two shards": 2} {
		t.Run(name, func(t *testing.T) {
			url := testServer(t, 0).ThroughPooler(t, database(t, 0))
			inEachSession(t, url, leftOver)
			if shards > 0 {
				must(t, Shard(t.Context(), url, database(t, 1), database(t, 2)))
			}
			g := newGallery(t, url, 1000)
			if _, scored := g.matchesExactly(store.Plan{Top: 5}, 0); scored > 400 {
				t.Errorf("%d pictures were scored, as if there were no vector index", scored)
			}
			// A lock that stayed behind would keep the next vector index from being built.
			for _, answer := range inEachSession(t, url, leftOver) {
				if answer != "0 locks, 0 settings" {
					t.Errorf("a session of the pool was left with %s", answer)
				}
			}
			refused(t, create(t, as(t, "postgres", "s3cret2", url)), "authentication failed")
		})
	}
}
