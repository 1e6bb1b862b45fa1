package pgstore

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/huedex/huedex/internal/store"
)

const contrib = "PostgreSQL's contrib modules"

const shardPrefix = "huedex_shard_"

// shardName names a shard's foreign server, and the schema that has its foreign tables.
func shardName(shard int) string { return shardPrefix + strconv.Itoa(shard+1) }

// Shard spreads a new or empty index over other databases, which the one at
// location reaches by their URLs. Given the same shards in the same order again,
// it updates their addresses and passwords.
func Shard(ctx context.Context, location string, shards ...string) error {
	if len(shards) == 0 {
		return errors.New("there are no shards")
	}
	servers := make([]server, len(shards))
	for i, shard := range shards {
		var err error
		if servers[i], err = serverAt(shard); err != nil {
			return fmt.Errorf("shard %d: %w", i+1, err)
		}
	}
	s, err := Config{}.open(ctx, location, store.Options{Create: true})
	if err != nil {
		return err
	}
	defer s.Close()
	return explain(s.attempt(ctx, beginWrite, func(t *tx) error {
		err := t.shard(servers)
		if err != nil {
			// This makes a pooler end the session too, and with it any open transaction on a shard.
			_ = t.conn.Close(ctx)
		}
		return err
	}))
}

// createServer reads its options from settings, and hides the statements that
// fail, since the server logs a statement's text and that would have the password.
const createServer = `DO $$
DECLARE
	name text := current_setting('huedex.server');
	list text := 'SELECT string_agg(format(''%I %L'', key, value), '', '')
		FROM json_each_text(current_setting($1)::json)';
	options text;
BEGIN
	EXECUTE format('DROP SERVER IF EXISTS %I CASCADE', name);
	EXECUTE list INTO options USING 'huedex.options';
	EXECUTE format('CREATE SERVER %I FOREIGN DATA WRAPPER postgres_fdw OPTIONS (%s)', name, options);
	EXECUTE list INTO options USING 'huedex.login';
	EXECUTE format('CREATE USER MAPPING FOR CURRENT_USER SERVER %I OPTIONS (%s)', name, options);
EXCEPTION WHEN OTHERS THEN
	RAISE USING MESSAGE = SQLERRM, ERRCODE = SQLSTATE;
END $$`

func (t *tx) shard(servers []server) error {
	t.lock()
	l, err := t.layout()
	if err != nil {
		return err
	}
	var filled bool
	if l.shards == 0 {
		t.one("SELECT EXISTS (SELECT FROM huedex.pictures)", nil, &filled)
		t.queue("UPDATE huedex.columns SET indexed = false")
	}
	if err := t.send(); err != nil {
		return err
	}
	const remedy = "shard a new database, and move the pictures there with huedex copy"
	if filled {
		return errors.New("the index already has pictures; " + remedy)
	}
	if l.shards != 0 && l.shards != len(servers) {
		return fmt.Errorf("the index has %d shards, and their number cannot change; %s", l.shards, remedy)
	}
	if err := t.requireCoordinator(); err != nil {
		return fmt.Errorf("the coordinator: %w", err)
	}
	for i, s := range servers {
		t.queue(`SELECT set_config('huedex.server', $1, true), set_config('huedex.options', $2::json::text, true),
			set_config('huedex.login', $3::json::text, true)`,
			shardName(i), s.options, s.login)
		t.queue(createServer)
	}
	if err := t.send(); err != nil {
		return err
	}
	return t.linkShards(len(servers))
}

// requireCoordinator checks that this role can link shards, before any is touched.
func (t *tx) requireCoordinator() error {
	var role, owner, database string
	t.one(`SELECT quote_ident(current_user), relowner::regrole::text, quote_ident(current_database())
		FROM pg_class WHERE oid = 'huedex.state'::regclass`, nil, &role, &owner, &database)
	if err := t.send(); err != nil {
		return err
	}
	// The tables and user mappings are made anew for this role, which would shut the owner out.
	if role != owner {
		return fmt.Errorf("the index belongs to the role %s; run this as that role", owner)
	}
	for _, name := range []string{"postgres_fdw", "dblink"} {
		if _, err := (node{t.ctx, t.conn, ""}).requireExtension(name, contrib); err != nil {
			return err
		}
	}
	var mayLink, mayCreate bool
	t.one(`SELECT has_foreign_data_wrapper_privilege('postgres_fdw', 'USAGE'),
		has_database_privilege(current_database(), 'CREATE')`, nil, &mayLink, &mayCreate)
	const lacking = "the role lacks a privilege; have a superuser run, in this database: GRANT %s TO %s"
	switch err := t.send(); {
	case err != nil:
		return err
	case !mayLink:
		return fmt.Errorf(lacking, "USAGE ON FOREIGN DATA WRAPPER postgres_fdw", role)
	case !mayCreate:
		return fmt.Errorf(lacking, "CREATE ON DATABASE "+database, role)
	}
	return nil
}

// linkShards brings the shards' tables up to date, and makes them the partitions of the coordinator's.
func (t *tx) linkShards(count int) error {
	var own membership
	var before int
	t.one("SELECT identity::text, shards FROM huedex.state", nil, &own.Identity, &before)
	if err := t.send(); err != nil {
		return err
	}
	script := "DROP TABLE IF EXISTS huedex." + strings.Join(pictureTables[:], ", huedex.") + " CASCADE;"
	for shard := range count {
		own.Number = shard + 1
		if err := t.prepareShard(own, before > 0); err != nil {
			return fmt.Errorf("shard %d: %w", own.Number, err)
		}
		script += fmt.Sprintf(`DROP SCHEMA IF EXISTS %s CASCADE; CREATE SCHEMA %[1]s;
			IMPORT FOREIGN SCHEMA huedex FROM SERVER %[1]s INTO %[1]s;
			ALTER FOREIGN TABLE %[1]s.entries OPTIONS (use_remote_estimate 'true');`, shardName(shard))
	}
	for _, table := range pictureTables {
		script += fmt.Sprintf("CREATE TABLE huedex.%s (LIKE %s.%[1]s) PARTITION BY HASH (id);", table, shardName(0))
		for shard := range count {
			script += fmt.Sprintf(`ALTER TABLE huedex.%s ATTACH PARTITION %s.%[1]s
				FOR VALUES WITH (MODULUS %[3]d, REMAINDER %d);`, table, shardName(shard), count, shard)
		}
	}
	t.queue("UPDATE huedex.state SET shards = $1", count)
	return node{t.ctx, t.conn, ""}.exec(script)
}

// membership is what a shard remembers, so that it is never taken for another.
type membership struct {
	Identity        string
	Number, Version int
}

func (t *tx) prepareShard(want membership, mustExist bool) error {
	shard, err := reachShard(t.ctx, t.conn, want.Number-1)
	if err != nil {
		return err
	}
	var tables map[string]bool
	if err := shard.get(listTables, &tables); err != nil {
		return err
	}
	var found membership
	if tables["membership"] {
		if err := shard.get("SELECT to_json(m) FROM huedex.membership m", &found); err != nil {
			return err
		}
	}
	switch {
	case len(tables) == 0 && mustExist:
		return errors.New("the database there has none of this index's pictures; restore the shard into it first")
	case len(tables) > 0 && found.Identity != want.Identity:
		return errors.New("the database there already holds an index, or a shard of another; " +
			"each shard needs a database of its own")
	case len(tables) > 0 && found.Number != want.Number:
		return fmt.Errorf("the database there is shard %d; "+
			"give each shard once, in the same order as before", found.Number)
	}
	if err := checkVersion(found.Version); err != nil {
		return err
	}
	if err := shard.exec("BEGIN"); err != nil {
		return err
	}
	pgvector, err := shard.requirePgvector()
	if err != nil {
		return err
	}
	if pgvector != t.pgvector {
		return fmt.Errorf("pgvector is in the schema %s there, and must be in %s as on the coordinator",
			pgvector, t.pgvector)
	}
	if err := shard.createSchema(); err != nil {
		return err
	}
	if err := shard.migrate(found.Version, pgvector); err != nil {
		return err
	}
	return shard.exec(fmt.Sprintf(`DROP TABLE IF EXISTS huedex.membership;
		CREATE TABLE huedex.membership AS SELECT '%s'::uuid AS identity, %d AS number, %d AS version; COMMIT`,
		want.Identity, want.Number, len(migrations())))
}

// node runs statements on a server that holds pictures: the one at conn, or else
// a shard behind it. postgres_fdw carries no DDL, so those go through dblink.
type node struct {
	ctx  context.Context
	conn *pgx.Conn
	// dblink is that extension's schema, if the node is a shard.
	dblink string
}

// reachShard opens a session on a shard. A connection has one at a time, and a new one ends the last.
func reachShard(ctx context.Context, conn *pgx.Conn, shard int) (node, error) {
	found, err := node{ctx, conn, ""}.requireExtension("dblink", contrib)
	if err == nil {
		_, err = conn.Exec(ctx, "SELECT "+found.Schema+".dblink_connect($1)", shardName(shard))
	}
	return node{ctx, conn, found.Schema}, err
}

func (n node) exec(sql string) (err error) {
	if n.dblink == "" {
		_, err = n.conn.Exec(n.ctx, sql)
	} else {
		_, err = n.conn.Exec(n.ctx, "SELECT "+n.dblink+".dblink_exec($1)", sql)
	}
	return err
}

// get decodes the JSON value that a query returns.
func (n node) get(sql string, value any) error {
	if n.dblink == "" {
		return n.conn.QueryRow(n.ctx, sql).Scan(value)
	}
	return n.conn.QueryRow(n.ctx, "SELECT value FROM "+n.dblink+".dblink($1) AS remote (value json)", sql).Scan(value)
}
