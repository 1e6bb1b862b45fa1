package sqlitescan

import (
	"bytes"
	"database/sql"
	"errors"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	_ "modernc.org/sqlite"
)

const testPageSize = 512

// sample returns a database and its log, with rows of many sizes, and those rows.
func sample(tb testing.TB) (database, log []byte, want map[int64][]byte) {
	must := func(err error) {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
	}
	path := filepath.Join(tb.TempDir(), "db")
	db, err := sql.Open("sqlite", path)
	must(err)
	defer db.Close()
	db.SetMaxOpenConns(1)
	exec := func(statement string, args ...any) {
		_, err := db.Exec(statement, args...)
		must(err)
	}
	exec(`PRAGMA page_size = 512; PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
		CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER, data BLOB)`)
	want = map[int64][]byte{}
	for i, size := range []int{1, 400, 472, 473, 474, 500, 980, 1100, 5000, 2, 3} {
		id := []int64{int64(i), math.MinInt64 + int64(i)}[i%2]
		want[id] = bytes.Repeat([]byte{byte(i)}, size)
		exec(`INSERT INTO t VALUES (?, ?, ?)`, id, int64(1)<<(5*i), want[id])
	}
	// The log starts again, so that its end is left over from before.
	exec(`PRAGMA wal_checkpoint(RESTART); DELETE FROM t WHERE id = 8`)
	delete(want, 8)
	database, databaseErr := os.ReadFile(path)
	log, logErr := os.ReadFile(path + "-wal")
	must(errors.Join(databaseErr, logErr))
	return database, log, want
}

func TestRowsAreThoseOfTheLastCommit(t *testing.T) {
	database, log, want := sample(t)
	clear(database[:testPageSize])
	got := map[int64][]byte{}
	for row := range Rows(database, log, testPageSize) {
		if len(row.Fields) == 3 {
			got[row.ID] = row.Fields[2]
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzRows(f *testing.F) {
	database, log, _ := sample(f)
	f.Add(database, log[:4000])
	f.Fuzz(func(t *testing.T, database, log []byte) {
		for row := range Rows(database, log, testPageSize) {
			if size := len(bytes.Join(row.Fields, nil)); size > len(database)+len(log) {
				t.Fatalf("a row has %d bytes, more than the files", size)
			}
		}
	})
}
