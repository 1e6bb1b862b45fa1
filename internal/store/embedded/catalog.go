package embedded

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/huedex/huedex/internal/store"
)

// formatVersion is the format that this program writes. Every format keeps it in state.format.
const formatVersion = 2

// pageSize is that of the schema.
const pageSize = 16384

// schema makes a catalog.
//
//	state     one row: the format, and the encoded [state]
//	segments  each segment's layout and [marks], and all of its bytes if it is inline
//	ledgers   a compressed backup of each segment's records, for repairs
//	copies    the reduced copies of uploads
//	skips     the files that gave no picture
//	notes     the [store.Note] values
//
// Every blob ends with a checksum, apart from inline, which has a segment's own.
// Larger pages write reduced copies faster, and beyond these would slow small commits.
const schema = `
PRAGMA page_size = 16384;
PRAGMA auto_vacuum = FULL;
BEGIN;
CREATE TABLE state (format INTEGER, data BLOB);
CREATE TABLE segments (name INTEGER PRIMARY KEY, changed INTEGER, layout BLOB, marks BLOB, inline BLOB);
CREATE TABLE ledgers (name INTEGER PRIMARY KEY, records BLOB);
CREATE TABLE copies (id INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE skips (folder INTEGER, dir TEXT, key TEXT, stamp INTEGER, kind TEXT, reason TEXT,
	PRIMARY KEY (folder, dir, key)) WITHOUT ROWID;
CREATE INDEX reported ON skips (folder, key) WHERE kind <> '';
` + notesTable + `;
INSERT INTO state VALUES (?1, ?2);
COMMIT;`

// notesTable is what format 2 adds to format 1.
const notesTable = `CREATE TABLE notes (kind TEXT, key TEXT, data BLOB, UNIQUE (kind, key))`

var (
	readOnly  = &sql.TxOptions{ReadOnly: true}
	readWrite = &sql.TxOptions{}
)

// catalogDamage is an error that only a new catalog mends.
type catalogDamage struct{ path, problem string }

func damagedCatalog(dir, problem string) error {
	return catalogDamage{filepath.Join(dir, catalogFile), problem}
}

func (d catalogDamage) Error() string {
	return fmt.Sprintf("the catalog %s is damaged (%s)", d.path, d.problem)
}

func (d catalogDamage) Unwrap() error { return store.ErrDamaged }

func catalogURI(path, query string) string {
	// A drive letter, too, comes after a slash.
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return (&url.URL{Scheme: "file", Path: path, RawQuery: query}).String()
}

func openCatalog(path string, readOnly bool) *sql.DB {
	catalog := sql.OpenDB(connector{path, readOnly})
	if readOnly {
		// How to read depends on the log, which someone with more rights may start at any time.
		catalog.SetMaxIdleConns(0)
	} else {
		catalog.SetMaxIdleConns(8)
	}
	return catalog
}

type connector struct {
	path     string
	readOnly bool
}

func (c connector) Driver() driver.Driver { return &sqlite.Driver{} }

func (c connector) Connect(context.Context) (driver.Conn, error) {
	// SQLite would take an empty file for a new database, and delete its log.
	if info, err := os.Stat(c.path); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return nil, catalogDamage{c.path, "the file is empty or gone"}
	}
	return c.Driver().Open(catalogURI(c.path, "_busy_timeout=30000&"+c.access()))
}

func (c connector) access() string {
	if !c.readOnly {
		return "mode=rw&_txlock=immediate&" +
			"_pragma=synchronous(full)&_pragma=fullfsync(on)&_pragma=journal_size_limit(4194304)"
	}
	if log, err := os.Stat(c.path + "-wal"); err != nil || log.Size() == 0 {
		return "mode=ro&immutable=1"
	}
	if _, err := os.Stat(c.path + "-shm"); err == nil {
		return "mode=ro&readonly_shm=1"
	}
	// The log has commits, which immutable would ignore. This indexes it in memory.
	return "mode=ro&vfs=" + locklessVFS + "&_pragma=locking_mode(exclusive)"
}

// transaction reads or changes the catalog.
type transaction struct {
	dir        string
	tx         *sql.Tx
	statements map[string]*sql.Stmt
	// err is the first failure of a write. Later writes do nothing, and the commit returns it.
	err error
}

func beginOn(catalog *sql.DB, dir string, mode *sql.TxOptions) (t *transaction, err error) {
	t = &transaction{dir: dir, statements: map[string]*sql.Stmt{}}
	// The driver would start a goroutine for each statement under a context that can end.
	t.tx, err = catalog.BeginTx(context.Background(), mode)
	return t, t.explain(err)
}

// explain names the catalog in an error of the driver, which may be nil, and recognizes damage.
func (t *transaction) explain(err error) error {
	if err == nil || errors.Is(err, store.ErrDamaged) {
		return err
	}
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		// Our statements are fixed, so a plain error means that the tables are not ours.
		switch cause.Code() & 0xff {
		case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR,
			sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_MISMATCH:
			return damagedCatalog(t.dir, err.Error())
		}
	}
	if hasCode(err, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE) {
		err = store.Mark(syscall.ENOSPC, err)
	}
	return fmt.Errorf("%s: %w", filepath.Join(t.dir, catalogFile), err)
}

func (t *transaction) damaged(what string) error {
	return damagedCatalog(t.dir, what+" is absent or fails its checksum")
}

// lacksRoom reports whether SQLite could not make or extend the files beside the catalog.
func lacksRoom(err error) bool {
	return hasCode(err,
		sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR_SHMOPEN, sqlite3.SQLITE_IOERR_SHMSIZE)
}

func hasCode(err error, codes ...int) bool {
	cause, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains(codes, cause.Code())
}

// end undoes whatever was not committed.
func (t *transaction) end() { _ = t.tx.Rollback() }

// keep notes the failure of a step of a write.
func (t *transaction) keep(err error) { t.err = cmp.Or(t.err, err) }

func (t *transaction) prepared(query string) (statement *sql.Stmt, err error) {
	if t.statements[query] == nil {
		t.statements[query], err = t.tx.Prepare(query)
	}
	return t.statements[query], err
}

func (t *transaction) exec(query string, args ...any) {
	if t.err != nil {
		return
	}
	statement, err := t.prepared(query)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	t.keep(t.explain(err))
}

// each runs a query, and calls visit whenever it has scanned a row into the fields.
func (t *transaction) each(query string, args, fields []any, visit func() error) error {
	statement, err := t.prepared(query)
	if err != nil {
		return t.explain(err)
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return t.explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return damagedCatalog(t.dir, err.Error())
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return t.explain(rows.Err())
}

// get reads a single value. It leaves the field as it is if there is no row.
func (t *transaction) get(field any, query string, args ...any) error {
	return t.each(query, args, []any{field}, func() error { return nil })
}
