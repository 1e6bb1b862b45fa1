// Package huedex searches pictures by color: by example, by palette, by a layout
// in words, or by a sketch.
//
// [Open] an index, fill it with [Index.Sync] or [Index.Add], and ask [Index.Search].
// An [Index] is safe for concurrent use, and any number of processes may share one.
package huedex

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded"
	"github.com/huedex/huedex/picture"
)

// Index is an open index.
type Index struct {
	store   store.Store
	decoder *picture.Decoder
	threads int
	// host names this machine in a shared index; dir is an embedded index's folder.
	host, dir string
	upkeep    *upkeep
	close     func() error
}

// Option changes how an index is opened.
type Option func(*settings)

type settings struct {
	mustExist bool
	methods   []string
	decoder   *picture.Decoder
	shared    store.Opener
	host      string
	threads   int
	waiting   func(holder string)
}

// MustExist makes [Open] fail with [ErrNoIndex] instead of creating an index.
func MustExist() Option { return func(s *settings) { s.mustExist = true } }

// WithMethods restricts a new index to these methods, or adds them to an existing
// one, whose pictures get their descriptors at the next [Index.Sync] or [Index.Import].
func WithMethods(specs ...string) Option {
	return func(s *settings) { s.methods = append(s.methods, specs...) }
}

// WithDecoder sets the decoder, as for one that has the HEIC and AVIF codec.
func WithDecoder(decoder *picture.Decoder) Option { return func(s *settings) { s.decoder = decoder } }

// WithStore sets the store for a location that is a URL, such as pgstore.Open.
func WithStore(open store.Opener) Option { return func(s *settings) { s.shared = open } }

// WithHost names this machine in a shared index, where each folder belongs to the
// host that indexed it. The default is the system's host name.
func WithHost(name string) Option { return func(s *settings) { s.host = name } }

// WithThreads limits the cores that one search or sync uses. The default is all.
func WithThreads(count int) Option { return func(s *settings) { s.threads = count } }

// WhenWaiting sets a function to tell who holds the index, when a write has to wait for long.
func WhenWaiting(tell func(holder string)) Option { return func(s *settings) { s.waiting = tell } }

// Open opens the index in a folder, creating it if there is none. A new index
// stores every built-in method, unless [WithMethods] says otherwise.
func Open(ctx context.Context, location string, options ...Option) (*Index, error) {
	var s settings
	for _, option := range options {
		option(&s)
	}
	wanted, err := columnsOf(s.methods)
	if err != nil {
		return nil, err
	}
	ix := &Index{decoder: cmp.Or(s.decoder, new(picture.Decoder)), threads: cmp.Or(max(s.threads, 0), runtime.GOMAXPROCS(0))}
	open, err := ix.place(location, s)
	if err != nil {
		return nil, err
	}
	ix.store, err = open(ctx, cmp.Or(ix.dir, location), store.Options{Create: !s.mustExist, Resolve: resolve, Waiting: s.waiting})
	if err != nil {
		return nil, err
	}
	ix.upkeep = startUpkeep(ix.store)
	ix.close = sync.OnceValue(func() error { return errors.Join(ix.upkeep.stop(), ix.store.Close()) })
	if len(wanted) > 0 {
		if err := ix.addColumns(ctx, wanted); err != nil {
			return nil, errors.Join(err, ix.Close())
		}
	}
	return ix, nil
}

// place works out where the index is, and which store opens it.
func (ix *Index) place(location string, s settings) (_ store.Opener, err error) {
	scheme, _, isURL := strings.Cut(location, "://")
	switch {
	case location == "":
		return nil, invalidf("the index's location is empty")
	case !isURL && looksLikeDatabase(location):
		return nil, invalidf("the index's location looks like a database's, and is not shown, since it may hold a password; write it as a postgres:// URL")
	case !isURL:
		ix.dir, err = crawl.Resolve(location)
		return embedded.Open, err
	case s.shared == nil:
		return nil, invalidf("an index at a %s:// URL needs the option WithStore", scheme)
	}
	if ix.host = s.host; ix.host == "" {
		if ix.host, err = os.Hostname(); err != nil {
			return nil, fmt.Errorf("naming this host: %w", err)
		}
	}
	return s.shared, nil
}

// looksLikeDatabase keeps a mistyped URL, or libpq's other form of address, from becoming a folder with a password in its name.
func looksLikeDatabase(location string) bool {
	location = strings.ToLower(location)
	return strings.HasPrefix(location, "postgres:") || strings.HasPrefix(location, "postgresql:") ||
		strings.HasPrefix(location, "host=") || strings.Contains(location, "dbname=") || strings.Contains(location, "password=")
}

// Close releases the index. Every write that has returned is already durable.
func (ix *Index) Close() error { return ix.close() }

func (ix *Index) apply(ctx context.Context, batch *store.Batch) error {
	_, err := ix.store.Apply(ctx, batch)
	if err == nil {
		ix.upkeep.request()
	}
	return err
}

func (ix *Index) roots(view store.View) (crawl.Roots, error) {
	folders, err := view.Folders()
	return crawl.Roots{Folders: folders, Host: ix.host, IndexDir: ix.dir}, err
}
