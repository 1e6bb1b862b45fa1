package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/testing/pgtest"
	"github.com/huedex/huedex/pgstore"
)

// postgres measures an index in PostgreSQL against the embedded corpus that it is a copy of.
type postgres struct {
	session
	url    string
	each   int
	conn   *pgx.Conn
	shared *huedex.Index
	store  *watchedStore
	// nodes are the schemas of the servers that hold pictures.
	nodes   []string
	servers []*pgtest.Server
}

func postgresCommand() *cobra.Command {
	p := &postgres{session: session{bench: &bench{}}}
	names := []string{"load", "plain", "build", "recall", "time", "serve", "index", "join"}
	steps := map[string]step{
		"load": p.load, "plain": p.plain, "build": p.build, "recall": p.recall, "time": p.time,
		"serve": p.serveBoth, "index": p.index, "join": p.join,
	}
	const summary = "Copy a corpus to PostgreSQL, and measure the load, the searches, a server and indexing"
	var shards int
	command := &cobra.Command{
		Use:       "postgres [STEP...]",
		Short:     summary,
		Long:      summary + ".\nThe steps are " + strings.Join(names, ", ") + "; the default is all.",
		ValidArgs: names,
		Args:      cobra.OnlyValidArgs,
		RunE: func(command *cobra.Command, args []string) (err error) {
			if len(args) == 0 {
				args = command.ValidArgs
			}
			defer func() { err = errors.Join(err, p.stopServers()) }()
			if p.url == "" {
				if err := p.startServers(command.Context(), shards); err != nil {
					return err
				}
			}
			chosen := lists.Map(args, func(name string) step { return steps[name] })
			measure := func(ctx context.Context) error { return p.connected(ctx, chosen) }
			return p.withProgram(command.Context(), []step{measure})
		},
	}
	p.addQueryFlags(command)
	flags := command.Flags()
	flags.StringVar(&p.location, "index", "", "the embedded corpus")
	flags.StringVar(&p.url, "database", "",
		"the URL of a database for the bench alone (default: temporary servers, by the initdb in PATH)")
	flags.IntVar(&shards, "shards", 0, "the number of temporary shards")
	flags.IntVar(&p.each, "each", 50, "the most queries of each kind")
	cobra.CheckErr(command.MarkFlagRequired("index"))
	return command
}

// startServers starts a temporary coordinator and its shards.
func (p *postgres) startServers(ctx context.Context, shards int) error {
	urls := make([]string, 1+shards)
	for i := range urls {
		server, err := pgtest.New("shared_buffers = 2GB", "max_wal_size = 8GB")
		if err != nil {
			return err
		}
		p.servers = append(p.servers, server)
		if urls[i], err = server.NewDatabase(ctx); err != nil {
			return err
		}
	}
	p.url = urls[0]
	if shards == 0 {
		return nil
	}
	return pgstore.Shard(ctx, p.url, urls[1:]...)
}

func (p *postgres) stopServers() error {
	return errors.Join(lists.Map(p.servers, (*pgtest.Server).Close)...)
}

// watchedStore leaves upkeep to the step build, and remembers the last search.
type watchedStore struct {
	store.Store
	plan store.Plan
	// planOnly makes searches find nothing.
	planOnly bool
}

func (*watchedStore) Tidy(context.Context) error { return nil }

func (s *watchedStore) View(ctx context.Context, read func(store.View) error) error {
	return s.Store.View(ctx, func(view store.View) error { return read(watchedView{view, s}) })
}

type watchedView struct {
	store.View
	store *watchedStore
}

func (v watchedView) Search(plan store.Plan) (store.Result, error) {
	v.store.plan = plan
	if v.store.planOnly {
		return store.Result{}, nil
	}
	return v.View.Search(plan)
}

// connected runs steps while both indexes are open.
func (p *postgres) connected(ctx context.Context, steps []step) (err error) {
	if p.library, err = huedex.Open(ctx, p.location, huedex.MustExist()); err != nil {
		return err
	}
	defer p.library.Close()
	openWatched := func(ctx context.Context, url string, options store.Options) (store.Store, error) {
		db, err := pgstore.Open(ctx, url, options)
		p.store = &watchedStore{Store: db}
		return p.store, err
	}
	if p.shared, err = huedex.Open(ctx, p.url, huedex.WithStore(openWatched)); err != nil {
		return err
	}
	defer p.shared.Close()
	if p.conn, err = pgx.Connect(ctx, p.url); err != nil {
		return err
	}
	defer p.conn.Close(ctx)
	const listNodes = `SELECT coalesce(array_agg(srvname::text), '{huedex}') FROM pg_foreign_server`
	if err := p.conn.QueryRow(ctx, listNodes).Scan(&p.nodes); err != nil {
		return err
	}
	return runSteps(ctx, steps...)
}

// timed prints how long a step takes, from a checkpoint.
func (p *postgres) timed(ctx context.Context, what string, step func() error) error {
	if err := p.onEachNode(ctx, "CHECKPOINT"); err != nil {
		return err
	}
	start := time.Now()
	if err := step(); err != nil {
		return err
	}
	fmt.Printf("%s: %.2f s\n", what, time.Since(start).Seconds())
	return nil
}

func (p *postgres) isSharded() bool { return p.nodes[0] != "huedex" }

func (p *postgres) onEachNode(ctx context.Context, sql string) error {
	if !p.isSharded() {
		return errorOf(p.conn.Exec(ctx, sql))
	}
	return errorOf(p.conn.Exec(ctx, "SELECT dblink_exec(node, $1) FROM unnest($2::text[]) AS node", sql, p.nodes))
}

func (p *postgres) load(ctx context.Context) error {
	return p.timed(ctx, "huedex copy", func() error {
		report, err := huedex.Copy(ctx, p.library, p.shared, nil)
		if err == nil && report.Unchanged > 0 {
			return errors.New("the database was not empty")
		}
		return err
	})
}

func (p *postgres) build(ctx context.Context) error {
	return p.timed(ctx, "building the vector indexes", func() error { return p.store.Store.Tidy(ctx) })
}

// plain times one binary COPY of all that load stored, from memory into one table with no index.
// With shards, it goes the same way: through a parent that is partitioned by hash.
func (p *postgres) plain(ctx context.Context) (err error) {
	var rows bytes.Buffer
	copyOut := "COPY (" + p.union("SELECT * FROM %s.entries") + ") TO STDOUT (FORMAT binary)"
	if _, err := p.conn.PgConn().CopyTo(ctx, &rows, copyOut); err != nil {
		return err
	}
	const create = "CREATE TABLE public.plain (LIKE huedex.entries) WITH (toast_tuple_target = 8160)"
	if err := p.onEachNode(ctx, create); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.onEachNode(ctx, "DROP TABLE public.plain")) }()
	if p.isSharded() {
		script := fmt.Sprintf(`DROP TABLE IF EXISTS plain;
			CREATE TABLE plain (LIKE %s.entries) PARTITION BY HASH (id);`, p.nodes[0])
		for i, node := range p.nodes {
			script += fmt.Sprintf(`CREATE FOREIGN TABLE plain%d PARTITION OF plain
				FOR VALUES WITH (MODULUS %d, REMAINDER %[1]d)
				SERVER %[3]s OPTIONS (table_name 'plain');`, i, len(p.nodes), node)
		}
		if _, err := p.conn.Exec(ctx, script); err != nil {
			return err
		}
	}
	return p.timed(ctx, fmt.Sprintf("a plain COPY of the same %d MB", rows.Len()/1e6), func() error {
		return errorOf(p.conn.PgConn().CopyFrom(ctx, &rows, "COPY plain FROM STDIN (FORMAT binary)"))
	})
}
