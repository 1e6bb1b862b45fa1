package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
)

// photosPerFolder keeps a row to a few seconds, and leaves enough queries for a 99th percentile.
const photosPerFolder = 100

// The figures that the FAISS command prints.
const (
	bytes128 = "bytes128_l2"
	float256 = "float256_l1"
	float9   = "float9_l2"
)

// methodRows pairs each method with the peer's scan of about its size.
var methodRows = [][2]string{
	{"look", bytes128}, {"moments", float9}, {"moments:weights=w3", float9}, {"joint-moments", float9},
	{"hist", float256}, {"hist:metric=l2", float256}, {"hist:metric=linf", float256}, {"hist:metric=quadratic", float256},
	{"cumhist", float256}, {"cumhist:metric=l1", float256}, {"ccv", float256}, {"sch64", float256}, {"dsch", float256},
	{"sch11", bytes128}, {"color", bytes128}, {"fingerprint", bytes128},
}

var textRows = []struct {
	name  string
	texts []string
}{
	{"one color", strings.Split("red|orange|yellow|green|blue|purple|pink|brown|black|gray|white|teal|coral|#3a6ea5|#c2b280|dark green|pale pink", "|")},
	{"palette", strings.Split("teal 60%, coral 20%|red, white, blue|mostly blue, a touch of yellow|#264653 30%, #2a9d8f 20%, #e9c46a 20%, #f4a261 15%, #e76f51 15%|orange, no green|black, at least 20% red|pink, purple", "|")},
	{"layout", strings.Split("blue on top, green at the bottom|red in the center|yellow top left|orange on top, black at the bottom|white on the left, brown on the right|sky blue on top, #c2b280 at the bottom", "|")},
	{"mood", strings.Split("black and white|pastel|colorful|warm|cool", "|")},
}

// photo is a query that is not in the corpus.
type photo struct {
	path    string
	working *picture.Picture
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
		if err := buildCorpus(ctx, []string{filepath.Join(b.data, "wang"), filepath.Join(b.data, "fit")}, b.count, s.location, nil); err != nil {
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
	for _, part := range []func(context.Context) error{s.timeMethods, s.timeLibrary, s.timeCommandLine, s.timeServer} {
		if err := part(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) loadPhotos(ctx context.Context) ([]photo, error) {
	dirs := b.queries
	if len(dirs) == 0 {
		dirs = []string{filepath.Join(b.data, "ukbench"), filepath.Join(b.data, "products"), filepath.Join(b.data, "camera")}
	}
	var photos []photo
	var decoder picture.Decoder
	for _, dir := range dirs {
		var paths []string
		err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if picture.ClaimsPicture(path) {
				paths = append(paths, path)
			}
			return err
		})
		for i, count := 0, min(len(paths), photosPerFolder); i < count && err == nil; i++ {
			p := photo{path: paths[i*len(paths)/count]}
			p.working, _, err = decoder.DecodeFile(ctx, p.path, picture.WorkingSide)
			photos = append(photos, p)
		}
		if err != nil {
			return nil, err
		}
	}
	return photos, nil
}

// timeEach times count calls after a round that warms the caches. A slow row stops early.
func timeEach(count int, call func(i int) error) (samples, error) {
	var times samples
	for _, budget := range []time.Duration{3 * time.Second, 6 * time.Second} {
		times = nil
		for i, begin := 0, time.Now(); i < count && time.Since(begin) < budget; i++ {
			start := time.Now()
			// A stride that is prime spreads an early stop over all kinds of query.
			if err := call(i * 101 % count); err != nil {
				return nil, err
			}
			times = append(times, milliseconds(time.Since(start)))
		}
	}
	return times, nil
}

func (s *session) printTimesHeader(title string) {
	printHeader(title, "median ms", "99th percentile", "peer", "median ratio", "99th ratio")
}

// row times one kind of query. One whose method the corpus lacks is left out.
func (s *session) row(name, peer string, count int, call func(i int) error) error {
	if !s.wants(name) {
		return nil
	}
	times, err := timeEach(count, call)
	if _, lacking := errors.AsType[*huedex.NotIndexedError](err); lacking {
		return nil
	}
	if err == nil {
		s.printTimes(name, peer, times)
	}
	return err
}

func (s *session) printTimes(name, peer string, times samples) {
	fmt.Printf("| %s | %.3f | %.3f | %s | %s | %s |\n", name, times.median(), times.quantile(0.99), peer,
		ratio(times.median(), s.peer[peer]), ratio(times.quantile(0.99), s.peer[peer]))
}

// timeMethods times what the peer does: from a descriptor to the top 20, here with their records.
func (s *session) timeMethods(ctx context.Context) error {
	s.printTimesHeader("from a descriptor, one thread")
	for _, row := range methodRows {
		m, err := huedex.Method(row[0])
		if err != nil {
			return err
		}
		column := ingest.ColumnOf(m)
		if !s.wants(row[0]) || !slices.ContainsFunc(s.corpus.columns, func(stored ingest.Column) bool { return stored.Column == column }) {
			continue
		}
		descriptors := api.Map(s.photos, func(p photo) []byte { return method.Descriptor(m, p.working) })
		err = s.row(row[0], row[1], len(descriptors), func(i int) error {
			scorer, err := m.Prepare(method.Query{Likes: descriptors[i : i+1]})
			if err != nil {
				return err
			}
			return s.corpus.View(ctx, func(view store.View) error {
				found, err := view.Search(store.Plan{Selection: store.Selection{Terms: []store.Term{{Column: column, Scorer: scorer}}}, Top: s.top, Threads: 1})
				if err == nil {
					_, err = view.Records(api.Map(found.Hits, func(hit store.Hit) store.ID { return hit.ID }))
				}
				return err
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}
