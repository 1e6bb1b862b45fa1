package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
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
	nodes []string
}

func postgresCommand() *cobra.Command {
	p := &postgres{session: session{bench: &bench{}}}
	steps := map[string]func(context.Context) error{"load": p.load, "plain": p.plain, "build": p.build, "recall": p.recall, "time": p.time}
	var shards int
	command := &cobra.Command{
		Use:       "postgres [STEP...]",
		Short:     "Copy a corpus to PostgreSQL, and measure the load, the recall and the searches",
		Long:      "Copy a corpus to PostgreSQL, and measure the load, the recall and the searches.\nThe steps are load, plain, build, recall and time; the default is all.",
		ValidArgs: []string{"load", "plain", "build", "recall", "time"},
		Args:      cobra.OnlyValidArgs,
		RunE: func(command *cobra.Command, args []string) (err error) {
			ctx := command.Context()
			if p.url == "" {
				var stop func() error
				p.url, stop, err = startServers(ctx, shards)
				defer func() { err = errors.Join(err, stop()) }()
			}
			if len(args) == 0 {
				args = command.ValidArgs
			}
			if err != nil {
				return err
			}
			return p.connected(ctx, func() (err error) {
				for i := 0; i < len(args) && err == nil; i++ {
					err = steps[args[i]](ctx)
				}
				return err
			})
		},
	}
	flags := command.Flags()
	flags.StringVar(&p.location, "index", "", "the embedded corpus")
	flags.StringVar(&p.url, "database", "", "the URL of a database for the bench alone (default: temporary servers, by the initdb in PATH)")
	flags.IntVar(&shards, "shards", 0, "the number of temporary shards")
	flags.StringVar(&p.data, "data", os.Getenv("HUEDEX_TESTDATA"), "the folder of test pictures")
	flags.StringArrayVar(&p.queries, "queries", nil, "a folder of photos that are not in the corpus (default: ukbench, products and camera)")
	flags.StringVar(&p.only, "only", "", "measure only the rows that match this regular expression")
	flags.IntVar(&p.each, "each", 50, "the most queries of each kind")
	cobra.CheckErr(command.MarkFlagRequired("index"))
	return command
}

// startServers returns a coordinator's URL. Even after an error, stop must be called.
func startServers(ctx context.Context, shards int) (url string, stop func() error, err error) {
	var servers []*pgtest.Server
	stop = func() (err error) {
		for _, server := range servers {
			err = errors.Join(err, server.Close())
		}
		return err
	}
	urls := make([]string, 1+shards)
	for i := range urls {
		server, err := pgtest.New("shared_buffers = 2GB", "max_wal_size = 8GB")
		if err != nil {
			return "", stop, err
		}
		servers = append(servers, server)
		if urls[i], err = server.NewDatabase(ctx); err != nil {
			return "", stop, err
		}
	}
	if shards > 0 {
		err = pgstore.Shard(ctx, urls[0], urls[1:]...)
	}
	return urls[0], stop, err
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
	if v.store.plan = plan; v.store.planOnly {
		return store.Result{}, nil
	}
	return v.View.Search(plan)
}

func (p *postgres) connected(ctx context.Context, use func() error) (err error) {
	if p.library, err = huedex.Open(ctx, p.location, huedex.MustExist()); err != nil {
		return err
	}
	defer p.library.Close()
	p.shared, err = huedex.Open(ctx, p.url, huedex.WithStore(func(ctx context.Context, url string, options store.Options) (store.Store, error) {
		db, err := pgstore.Open(ctx, url, options)
		p.store = &watchedStore{Store: db}
		return p.store, err
	}))
	if err != nil {
		return err
	}
	defer p.shared.Close()
	if p.conn, err = pgx.Connect(ctx, p.url); err != nil {
		return err
	}
	defer p.conn.Close(ctx)
	err = p.conn.QueryRow(ctx, `SELECT coalesce(array_agg(srvname::text), '{huedex}') FROM pg_foreign_server`).Scan(&p.nodes)
	if err != nil {
		return err
	}
	return use()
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
		_, err := p.conn.Exec(ctx, sql)
		return err
	}
	_, err := p.conn.Exec(ctx, "SELECT dblink_exec(node, $1) FROM unnest($2::text[]) AS node", sql, p.nodes)
	return err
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
	if _, err := p.conn.PgConn().CopyTo(ctx, &rows, "COPY ("+p.union("SELECT * FROM %s.entries")+") TO STDOUT (FORMAT binary)"); err != nil {
		return err
	}
	if err := p.onEachNode(ctx, "CREATE TABLE public.plain (LIKE huedex.entries) WITH (toast_tuple_target = 8160)"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.onEachNode(ctx, "DROP TABLE public.plain")) }()
	if p.isSharded() {
		script := "DROP TABLE IF EXISTS plain; CREATE TABLE plain (LIKE " + p.nodes[0] + ".entries) PARTITION BY HASH (id);"
		for i, node := range p.nodes {
			script += fmt.Sprintf("CREATE FOREIGN TABLE plain%d PARTITION OF plain FOR VALUES WITH (MODULUS %d, REMAINDER %[1]d) SERVER %[3]s OPTIONS (table_name 'plain');", i, len(p.nodes), node)
		}
		if _, err := p.conn.Exec(ctx, script); err != nil {
			return err
		}
	}
	return p.timed(ctx, fmt.Sprintf("a plain COPY of the same %d MB", rows.Len()/1e6), func() error {
		_, err := p.conn.PgConn().CopyFrom(ctx, &rows, "COPY plain FROM STDIN (FORMAT binary)")
		return err
	})
}
