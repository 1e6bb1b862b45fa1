package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

// The figures that the FAISS command prints.
const (
	bytes128 = "bytes128_l2"
	float256 = "float256_l1"
	float9   = "float9_l2"
)

// methodRows pairs each method with the peer's scan of about its size.
var methodRows = []struct{ spec, peer string }{
	{"look", bytes128}, {"moments", float9}, {"moments:weights=w3", float9}, {"joint-moments", float9},
	{"hist", float256}, {"hist:metric=l2", float256}, {"hist:metric=linf", float256},
	{"hist:metric=quadratic", float256}, {"cumhist", float256}, {"cumhist:metric=l1", float256},
	{"ccv", float256}, {"sch64", float256}, {"dsch", float256},
	{"sch11", bytes128}, {"color", bytes128}, {"fingerprint", bytes128},
}

// session times searches of one corpus.
type session struct {
	*bench
	photos   []photo
	corpus   *corpus
	library  *huedex.Index
	peer     map[string]float64
	location string
}

func (b *bench) searching(ctx context.Context) (err error) {
	s := session{bench: b, location: b.index}
	if s.location == "" {
		s.location = filepath.Join(b.scratch, "corpus")
		r := recipe{folders: b.dataFolders("wang", "fit"), count: b.count}
		if err := buildCorpus(ctx, s.location, r); err != nil {
			return err
		}
	}
	if s.photos, err = b.loadPhotos(ctx); err != nil {
		return err
	}
	if s.corpus, err = openCorpus(ctx, s.location); err != nil {
		return err
	}
	defer s.corpus.Close()
	if s.library, err = huedex.Open(ctx, s.location, huedex.MustExist(), huedex.WithThreads(1)); err != nil {
		return err
	}
	defer s.library.Close()
	// The peer's scan is linear, and ten million of its vectors would not fit in memory.
	scanned := min(s.corpus.pictures, 1_000_000)
	if s.peer, err = askPeer(ctx, b.faiss, strconv.Itoa(scanned)); err != nil {
		return err
	}
	for name := range s.peer {
		s.peer[name] *= float64(s.corpus.pictures) / float64(scanned)
	}
	fmt.Printf("\n%d pictures, %d query photos; FAISS in ms: %.1f for 128 bytes, %.1f for 256 floats, %.1f for 9\n",
		s.corpus.pictures, len(s.photos), s.peer[bytes128], s.peer[float256], s.peer[float9])
	return runSteps(ctx, s.timeMethods, s.timeLibrary, s.timeCommandLine, s.timeServer)
}

// timeEach times count calls after a round that warms the caches. A slow row stops early.
func timeEach(count int, call func(i int) error) (samples, error) {
	var times samples
	for _, budget := range []time.Duration{3 * time.Second, 6 * time.Second} {
		times = nil
		begin := time.Now()
		for i := 0; i < count && time.Since(begin) < budget; i++ {
			// A stride that is prime spreads an early stop over all kinds of query.
			if err := times.time(func() error { return call(i * 101 % count) }); err != nil {
				return nil, err
			}
		}
	}
	return times, nil
}

func printTimesHeader(title string) {
	printHeader(title, "median ms", "99th percentile", "peer", "median ratio", "99th ratio")
}

// unlessLacking drops the error for a method that the corpus lacks, whose row is left out.
func unlessLacking(err error) error {
	if _, lacking := errors.AsType[*huedex.NotIndexedError](err); lacking {
		return nil
	}
	return err
}

// row times one kind of query, beside one of the peer's scans.
func (s *session) row(name, peer string, count int, call func(i int) error) error {
	if !s.wants(name) {
		return nil
	}
	times, err := timeEach(count, call)
	if err != nil {
		return unlessLacking(err)
	}
	median, slow := times.median(), times.quantile(0.99)
	fmt.Printf("| %s | %.3f | %.3f | %s | %s | %s |\n",
		name, median, slow, peer, ratio(median, s.peer[peer]), ratio(slow, s.peer[peer]))
	return nil
}

// timeMethods times what the peer does: from a descriptor to the top 20, here with their records.
func (s *session) timeMethods(ctx context.Context) error {
	printTimesHeader("from a descriptor, one thread")
	for _, row := range methodRows {
		m, err := huedex.Method(row.spec)
		if err != nil {
			return err
		}
		column := ingest.ColumnOf(m)
		if !s.wants(row.spec) || !slices.Contains(s.corpus.stored(), column) {
			continue
		}
		descriptors := lists.Map(s.photos, func(p photo) []byte { return method.Descriptor(m, p.working) })
		err = s.row(row.spec, row.peer, len(descriptors), func(i int) error {
			scorer, err := m.Prepare(method.Query{Likes: descriptors[i : i+1]})
			if err != nil {
				return err
			}
			return s.searchStore(ctx, store.Term{Column: column, Scorer: scorer})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *session) searchStore(ctx context.Context, terms ...store.Term) error {
	return s.corpus.View(ctx, func(view store.View) error {
		found, err := view.Search(store.Plan{Selection: store.Selection{Terms: terms}, Top: s.top, Threads: 1})
		if err == nil {
			_, err = view.Records(lists.Map(found.Hits, func(hit store.Hit) store.ID { return hit.ID }))
		}
		return err
	})
}

// timeLibrary times Search, with all that it does: describing the example, parsing, and filtering.
func (s *session) timeLibrary(ctx context.Context) error {
	printTimesHeader("library, one thread")
	kinds := s.photoKinds(ctx)
	for _, k := range slices.Concat(textKinds, otherTexts()) {
		kinds = append(kinds, byText(k.name, slices.Repeat(k.texts, 3), huedex.Filter{}))
	}
	return s.eachKind(kinds, math.MaxInt, func(name string, queries []huedex.Query) error {
		return s.row(name, bytes128, len(queries), func(i int) error {
			queries[i].Top = cmp.Or(queries[i].Top, s.top)
			return errorOf(s.library.Search(ctx, queries[i]))
		})
	})
}

// measurer prints the row of one kind of query.
type measurer = func(name string, queries []huedex.Query) error

// eachKind measures up to limit queries of each kind that is wanted.
func (s *session) eachKind(kinds []kind, limit int, measure measurer) error {
	for _, k := range kinds {
		if !s.wants(k.name) {
			continue
		}
		queries, err := k.queries(limit)
		if err == nil {
			err = measure(k.name, queries)
		}
		if unlessLacking(err) != nil {
			return fmt.Errorf("%s: %w", k.name, err)
		}
	}
	return nil
}

// timeCommandLine times whole processes, from start to exit.
func (s *session) timeCommandLine(ctx context.Context) error {
	printTimesHeader("command line, whole process")
	// The examples are small files, so that decoding them takes next to no time.
	var small []string
	for _, p := range s.photos {
		if info, err := os.Stat(p.path); err == nil && info.Size() < 200_000 {
			small = append(small, p.path)
		}
	}
	if len(small) == 0 {
		return errors.New("the command line's rows need query photos under 200 kB")
	}
	execute := func(args ...string) error {
		return errorOf(run(ctx, s.binary, append(args, "--index", s.location)...))
	}
	search := func(name string, arguments []string, flags ...string) error {
		const runs = 100
		return s.row(name, bytes128, runs, func(i int) error {
			return execute(append([]string{"search", arguments[i*len(arguments)/runs]}, flags...)...)
		})
	}
	return errors.Join(
		search("search PHOTO", small),
		search("search PHOTO --where", small, "--where", cheapShoes.Where),
		search("search COLOR", oneColor.texts),
		search("search LAYOUT", layouts.texts),
		s.row("status", bytes128, 20, func(int) error { return execute("status") }))
}
