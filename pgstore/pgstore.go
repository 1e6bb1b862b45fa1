// Package pgstore keeps an index in PostgreSQL with pgvector, on one server or on shards:
//
//	ix, err := huedex.Open(ctx, "postgres://huedex@db.example/pictures", huedex.WithStore(pgstore.Open))
//
// The database picks candidates, and the methods' own scorers rank them.
package pgstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/huedex/huedex/internal/store"
)

// Open opens the index in the database that a postgres:// URL names. Pass it to huedex.WithStore.
func Open(ctx context.Context, location string, options store.Options) (store.Store, error) {
	return Config{}.Open(ctx, location, options)
}

// Config has the settings that a URL does not.
type Config struct {
	// Building, if set, is told when a method's vector index starts to be built or to take in many pictures.
	// That can take minutes, and closing the index waits for it.
	Building func(spec string)
	// Retrying, if set, is told why a call has been waiting a second for the server.
	Retrying func(cause error)
	// Patience is how long a call tries again while the server is unreachable, restarting or
	// out of connections. The default is 15 seconds; a negative value gives one try.
	Patience time.Duration
}

// Open is like the function [Open].
func (c Config) Open(ctx context.Context, location string, options store.Options) (store.Store, error) {
	s, err := c.open(ctx, location, options)
	if err != nil {
		return nil, err
	}
	s.startTending(time.Tick(tendInterval))
	return s, nil
}

type pgStore struct {
	Config
	options store.Options
	pool    *pgxpool.Pool
	// name says which database this is, with no password.
	name string
	// pgvector is the quoted schema that the extension is in.
	pgvector string
	// few is the number of pictures below which scoring all of them beats a vector index.
	few          int
	lastTagNames atomic.Pointer[tagNames]

	// mostNewcomers is how many a writer may leave behind on each node when it closes.
	mostNewcomers  int
	addedNewcomers atomic.Bool
	// stopTending ends the background work on the vector indexes, and waits for it.
	stopTending func()
}

func (c Config) open(ctx context.Context, location string, options store.Options) (*pgStore, error) {
	config, err := parseURL(location)
	if err != nil {
		return nil, err
	}
	c.Patience = cmp.Or(c.Patience, 15*time.Second)
	s := &pgStore{Config: c, options: options, name: nameOf(config), few: 5000, mostNewcomers: 20_000}
	s.stopTending = func() {}
	if s.pool, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config); err != nil {
		return nil, err
	}
	if err := s.retry(ctx, func() error { return s.prepare(ctx) }); err != nil {
		s.pool.Close()
		if !errors.Is(err, store.ErrNoIndex) {
			err = fmt.Errorf("opening %s: %w", s.name, err)
		}
		return nil, err
	}
	return s, nil
}

// Close first lets the newcomers join the vector indexes, if this store has made them too many.
func (s *pgStore) Close() error {
	defer s.pool.Close()
	s.stopTending()
	if !s.addedNewcomers.Swap(false) {
		return nil
	}
	if err := s.clearBacklog(context.Background(), s.isLarge); err != nil {
		return fmt.Errorf("all is saved, but adding pictures to the vector indexes failed: %w", err)
	}
	return nil
}
