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
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/search"
	"github.com/huedex/huedex/internal/search/scope"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded"
	"github.com/huedex/huedex/internal/store/mirror"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
)

// Errors to test for with [errors.Is].
var (
	// ErrNoIndex means that there is no index at the location.
	ErrNoIndex = store.ErrNoIndex
	// ErrDamaged means that the index needs [Index.Repair].
	ErrDamaged = store.ErrDamaged
	// ErrReadOnly means that the index cannot be changed.
	ErrReadOnly = store.ErrReadOnly
	// ErrInvalid means that the request is wrong, such as a mistyped color, method or filter.
	ErrInvalid = store.ErrInvalid
	// ErrNotFound means that the index has no such picture or folder.
	ErrNotFound = store.ErrNotFound
	// ErrUnavailable means that a picture is indexed, but its pixels cannot be had now.
	ErrUnavailable = store.ErrUnavailable
)

// Index is an open index.
type Index struct {
	// reader serves every read, within the handle's scope.
	reader *search.Reader
	// store takes the writes whose pictures the reader found. For other writes, see writer.
	store *store.Maintained
	// borrowed is set on a handle that shares another's store.
	borrowed bool
}

// Option changes how an index is opened.
type Option func(*settings)

type settings struct {
	mustExist   bool
	methods     []string
	definitions []method.Definition
	decoder     *picture.Decoder
	openURL     store.Opener
	host        string
	threads     int
	waiting     func(holder string)
	mirror      *Mirror
}

func applyOptions(options []Option) settings {
	var s settings
	for _, option := range options {
		option(&s)
	}
	return s
}

// MustExist makes [Open] fail with [ErrNoIndex] instead of creating an index.
func MustExist() Option { return func(s *settings) { s.mustExist = true } }

// WithMethods restricts a new index to these methods, or adds them to an existing one,
// whose pictures get their descriptors at the next [Index.Sync] or [Index.Import].
func WithMethods(specs ...string) Option {
	return func(s *settings) { s.methods = append(s.methods, specs...) }
}

// WithDefinitions makes methods of your own known, beside the built-in ones. A new index stores
// them. To add one to an existing index, also name it in [WithMethods].
func WithDefinitions(definitions ...method.Definition) Option {
	return func(s *settings) { s.definitions = append(s.definitions, definitions...) }
}

// WithDecoder sets the decoder, as for one that has the HEIC and AVIF codec.
func WithDecoder(decoder *picture.Decoder) Option {
	return func(s *settings) { s.decoder = decoder }
}

// WithStore sets the store for a location that is a URL. Pass it pgstore.Open; the types
// that pass between a store and the engine are not public.
func WithStore[Options, Store any](open func(context.Context, string, Options) (Store, error)) Option {
	return func(s *settings) {
		s.openURL, _ = any(open).(func(context.Context, string, store.Options) (store.Store, error))
	}
}

// WithHost names this machine in a shared index, where each folder belongs to the
// host that indexed it. The default is the system's host name.
func WithHost(name string) Option { return func(s *settings) { s.host = name } }

// WithThreads limits the cores that one search or sync uses. The default is all.
func WithThreads(count int) Option { return func(s *settings) { s.threads = max(count, 0) } }

// WhenWaiting sets a function to tell who holds the index, when a write has to wait for long.
func WhenWaiting(tell func(holder string)) Option { return func(s *settings) { s.waiting = tell } }

// Open opens the index in a folder, creating it if there is none. A new index
// stores every method, unless [WithMethods] says otherwise.
func Open(ctx context.Context, location string, options ...Option) (*Index, error) {
	s := applyOptions(options)
	methods := &ingest.Methods{Definitions: slices.Concat(searchable.Definitions, s.definitions)}
	if err := method.CheckDefinitions(methods.Definitions); err != nil {
		return nil, store.Mark(ErrInvalid, err)
	}
	wanted, err := methods.Columns(s.methods)
	if err != nil {
		return nil, err
	}
	reader := &search.Reader{Tools: search.Tools{
		Methods:   methods,
		NameCache: new(search.NameCache),
		Decoder:   new(picture.Decoder),
		Threads:   runtime.GOMAXPROCS(0),
	}}
	s.equip(&reader.Tools)
	if err := s.openStore(ctx, location, reader); err != nil {
		return nil, err
	}
	ix := &Index{reader: reader, store: store.Maintain(reader.Store)}
	if len(wanted) > 0 {
		if err := ingest.AddColumns(ctx, ix.store, wanted); err != nil {
			return nil, errors.Join(err, ix.Close())
		}
	}
	// The write side goes on reading the database itself.
	if db, hasFeed := reader.Store.(store.Followed); hasFeed && s.mirror != nil {
		reader.Store = s.mirror.start(ctx, db, methods.Resolve)
	}
	return ix, nil
}

// openStore gives a reader its store, and either the index's folder or the name of this host.
func (s settings) openStore(ctx context.Context, location string, r *search.Reader) (err error) {
	options := store.Options{Create: !s.mustExist, Resolve: r.Methods.Resolve, Waiting: s.waiting}
	scheme, _, isURL := strings.Cut(location, "://")
	switch {
	case location == "":
		return store.Invalidf("the index's location is empty")
	case !isURL && looksLikeDatabase(location):
		return store.Invalidf("the index's location looks like a database's, and is not shown, " +
			"since it may hold a password; write it as a postgres:// URL")
	case !isURL:
		if r.IndexDir, err = crawl.Resolve(location); err != nil {
			return err
		}
		r.Store, err = embedded.Open(ctx, r.IndexDir, options)
		return err
	case s.openURL == nil:
		return store.Invalidf("an index at a %s:// URL needs the option WithStore(pgstore.Open)", scheme)
	}
	r.Host = s.host
	if r.Host == "" {
		if r.Host, err = os.Hostname(); err != nil {
			return fmt.Errorf("naming this host: %w", err)
		}
	}
	r.Store, err = s.openURL(ctx, location, options)
	return err
}

// looksLikeDatabase keeps a mistyped URL, or libpq's other form of address, from becoming
// a folder with a password in its name.
func looksLikeDatabase(location string) bool {
	location = strings.ToLower(location)
	return strings.HasPrefix(location, "postgres:") || strings.HasPrefix(location, "postgresql:") ||
		strings.HasPrefix(location, "host=") ||
		strings.Contains(location, "dbname=") || strings.Contains(location, "password=")
}

// Close releases the index. Every write that has returned is already durable.
func (ix *Index) Close() error {
	if ix.borrowed {
		return nil
	}
	if m, mirrored := ix.reader.Store.(*mirror.Mirror); mirrored {
		m.Stop()
	}
	return ix.store.Close()
}

// Using returns a handle on the same index with another decoder or number of threads, as set
// by [WithDecoder] and [WithThreads]. It needs no Close of its own.
func (ix *Index) Using(options ...Option) *Index {
	s := applyOptions(options)
	reader := *ix.reader
	s.equip(&reader.Tools)
	return &Index{reader: &reader, store: ix.store, borrowed: true}
}

// equip sets the decoder and the number of threads, where the options name them.
func (s *settings) equip(tools *search.Tools) {
	tools.Decoder = cmp.Or(s.decoder, tools.Decoder)
	tools.Threads = cmp.Or(s.threads, tools.Threads)
	if tools.Threads < runtime.GOMAXPROCS(0) {
		// Each of the threads may be decoding a picture, so none may start more.
		tools.Decoder = tools.Decoder.Serial()
	}
}

// WithoutPaths returns a handle on the same index for a caller who must not learn where files lie.
// A word in its queries is not looked for in files' paths, and a filter on a folder or a file's name is
// refused. Its records still have their paths. It needs no Close of its own.
func (ix *Index) WithoutPaths() *Index {
	hiding := ix.Using()
	hiding.reader.HidesPaths = true
	return hiding
}

// Scope is a part of an index.
type Scope struct {
	// Folders have the files under them on this host. They need not be indexed yet.
	Folders []string
	// Uploads has the pictures that were added under keys.
	Uploads bool
}

// Confine returns a handle on the same index that knows only the pictures in a scope, even
// by id. It can search, tag, add and delete, but not sync, check, copy or change folders.
// It needs no Close of its own. Confining it again can only narrow it.
func (ix *Index) Confine(part Scope) (*Index, error) {
	narrowed, err := scope.Narrow(ix.reader.Scope, part.Folders, part.Uploads)
	if err != nil {
		return nil, err
	}
	confined := ix.Using()
	confined.reader.Scope = narrowed
	return confined, nil
}

var errConfined = store.Mark(ErrReadOnly,
	errors.New("a confined index can only tag, add and delete pictures in its scope"))

// maxWorkers keeps the indexing of camera JPEGs under 300 MB. So many already outrun most disks.
const maxWorkers = 16

// access is what a write needs of a handle.
type access int

const (
	wholeIndex access = iota
	uploadsOnly
)

// writer returns the write side, if the handle's scope allows the access.
func (ix *Index) writer(needed access) (*ingest.Pipeline, error) {
	r := ix.reader
	if r.Scope != nil && (needed == wholeIndex || !r.Scope.Uploads) {
		return nil, errConfined
	}
	return &ingest.Pipeline{
		Store: ix.store, Decoder: r.Decoder, Workers: min(r.Threads, maxWorkers),
		Host: r.Host, IndexDir: r.IndexDir,
	}, nil
}

// indexer is writer for a call that describes pictures.
func (ix *Index) indexer(ctx context.Context, needed access) (*ingest.Pipeline, error) {
	pipeline, err := ix.writer(needed)
	if err != nil {
		return nil, err
	}
	pipeline.Columns, err = ix.prepareColumns(ctx)
	return pipeline, err
}

func (ix *Index) prepareColumns(ctx context.Context) ([]ingest.Column, error) {
	return ingest.PrepareColumns(ctx, ix.store, ix.reader.Methods)
}

// convertAll turns a list of one side's values into the other side's. It keeps nil as nil.
func convertAll[From, To any](values []From, convert func(From) To) []To {
	if values == nil {
		return nil
	}
	return lists.Map(values, convert)
}
