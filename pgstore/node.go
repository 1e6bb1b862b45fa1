package pgstore

import (
	"context"

	"github.com/jackc/pgx/v5"
)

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
