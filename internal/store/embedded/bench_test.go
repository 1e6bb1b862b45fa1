package embedded

import (
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

var (
	benchPictures = flag.Int("pictures", 200_000, "the size of the index that benchmarks read")
	benchIndex    = flag.String("index", "", "a folder that keeps that index between runs")
)

// idle is a method that does no work, so that benchmarks time the store alone.
type idle struct {
	method.Method
	width int
}

func (m idle) Column() method.Column { return method.Column{Width: m.width} }

func (m idle) Accelerate(rows []byte) []byte { return rows[:len(rows)*110/128] }

// scattered offers a few rows, others each time.
type scattered struct{}

func (scattered) Score(d []byte) method.Score { return method.Score{Value: float64(d[0]) / 255} }

func (scattered) Scan(segment method.Segment, collector method.Collector) {
	for row := rand.IntN(32768); row < segment.Count; row += 32768 {
		collector.Offer(row)
	}
}

var (
	idleOptions = store.Options{Create: true, Resolve: func(c store.Column) (method.Method, bool) {
		return idle{width: c.Width}, true
	}}
	oneColumn = []store.Column{{Spec: "look", Width: 128}}
	idlePlan  = store.Plan{Selection: store.Selection{
		Terms:  []store.Term{{Column: oneColumn[0], Scorer: scattered{}}},
		Filter: store.Not{Filter: store.IDs{1e9 + 7}},
	}, Top: 20, Threads: 1}
)

func allColumns() (columns []store.Column) {
	for i := range 14 {
		columns = append(columns, store.Column{Spec: fmt.Sprint(i), Width: 186})
	}
	return columns
}

// photos makes a batch of pictures like a camera's, perDir to a directory.
func photos(first, count, perDir int, columns []store.Column, tagged bool) *store.Batch {
	batch := &store.Batch{AddColumns: columns, Folders: []store.Folder{{ID: 1, Path: "/photos"}}, ReserveIDs: 1e9}
	r := rand.New(rand.NewPCG(uint64(first), 0))
	noise := make([]byte, count+1024)
	for i := range noise {
		noise[i] = byte(r.Uint32())
	}
	for i := first; i < first+count; i++ {
		put := store.Put{Record: store.Record{
			Folder: 1, Key: fmt.Sprintf("2024/trip %d/IMG_%07d.jpg", i/perDir, i),
			Stamp: store.Stamp(r.Uint64()), Format: "jpeg",
			Bytes: r.Int64N(9e6), Width: 500 + r.IntN(6000), Height: 500 + r.IntN(6000),
			Taken: time.Unix(1e9+r.Int64N(7e8), 0),
		}}
		binary.LittleEndian.PutUint64(put.Record.Hash[:], r.Uint64())
		binary.LittleEndian.PutUint64(put.Record.Hash[8:], r.Uint64())
		if tagged {
			put.Record.Tags = store.Tags{
				"category": {{Text: fmt.Sprint("kind", r.IntN(30))}},
				"price":    {{Text: fmt.Sprint(r.IntN(200)), IsNumber: true}},
			}
		}
		for _, c := range columns {
			put.Descriptors = append(put.Descriptors, store.Descriptor{Column: c, Bytes: noise[i-first:][:c.Width]})
		}
		batch.Puts = append(batch.Puts, put)
	}
	return batch
}

func fill(tb testing.TB, s *diskStore, count, perDir int, tagged bool) {
	size := min(max(4096, count/64), method.MaxSegmentRows)
	for first := 0; first < count; first += size {
		apply(tb, s, photos(first, min(size, count-first), perDir, oneColumn, tagged))
		check(tb, s.Tidy(tb.Context()))
	}
}

func largeIndex(b *testing.B) string {
	dir := *benchIndex
	if dir == "" {
		dir = b.TempDir()
	}
	if _, err := os.Stat(filepath.Join(dir, catalogFile)); err != nil {
		s := openWith(b, dir, idleOptions, osDisk{})
		fill(b, s, *benchPictures, 200, true)
		check(b, s.Close())
	}
	return dir
}

// warm opens an index and reads all of it, as a server has after a while.
func warm(b *testing.B, dir string) *diskStore {
	s := openWith(b, dir, idleOptions, osDisk{})
	for _, p := range s.current.parts {
		_, err := p.reader.Verify()
		check(b, err)
	}
	return s
}

func searchAndRecords(view store.View) error {
	result, err := view.Search(idlePlan)
	if err != nil {
		return err
	}
	ids := make([]store.ID, len(result.Hits))
	for i, hit := range result.Hits {
		ids[i] = hit.ID
	}
	_, err = view.Records(ids)
	return err
}

func BenchmarkRead(b *testing.B) {
	dir := largeIndex(b)
	count := func(filter func() store.Filter, keys ...string) func(store.View) error {
		return func(v store.View) error {
			tally := store.Tally{Keys: keys, Visit: func(store.Posting) {}}
			_, err := v.Counts(store.Selection{Filter: filter()}, tally)
			return err
		}
	}
	for _, read := range []struct {
		name string
		call func(store.View) error
	}{
		{"search", searchAndRecords},
		{"same filter", count(func() store.Filter {
			return store.And{store.TagText{Key: "category", Text: "kind3"}, store.TagRange{Key: "price", Max: 50}}
		})},
		{"new tag filter", count(func() store.Filter {
			return store.TagRange{Key: "price", Max: 50 + rand.Float64()}
		})},
		{"new date filter", count(func() store.Filter {
			return store.AttributeRange{Attribute: store.Taken, Max: 1.3e9 + rand.Int64N(1e6)}
		})},
		{"counts", count(func() store.Filter { return store.TagRange{Key: "price", Max: 50} }, "category")},
		{"lacking", func(v store.View) error {
			_, err := v.List(store.Listing{Filter: store.Or{store.Lacks{Column: oneColumn[0]}}, Limit: 1000})
			return err
		}},
		{"tag names", func(v store.View) error { _, err := v.TagNames(); return err }},
		{"totals", func(v store.View) error { _, err := v.Totals(); return err }},
		{"hash", func(v store.View) error {
			_, err := v.WithHash(store.Hash{byte(rand.Uint32()), byte(rand.Uint32())}, 8)
			return err
		}},
	} {
		b.Run(read.name+"/warm", func(b *testing.B) {
			s := warm(b, dir)
			for b.Loop() {
				check(b, s.View(b.Context(), read.call))
			}
		})
		b.Run(read.name+"/opening", func(b *testing.B) {
			for b.Loop() {
				s := openWith(b, dir, idleOptions, osDisk{})
				check(b, s.View(b.Context(), read.call))
				check(b, s.Close())
			}
		})
	}
}

func BenchmarkSearchDuringUploads(b *testing.B) {
	s := warm(b, largeIndex(b))
	var uploader sync.WaitGroup
	stop, uploads := make(chan struct{}), 0
	uploader.Go(func() {
		for ; ; uploads++ {
			select {
			case <-stop:
				return
			default:
			}
			_, err := s.Apply(b.Context(), photos(rand.IntN(*benchPictures), 1, 200, oneColumn, true))
			if err := errors.Join(err, s.Tidy(b.Context())); err != nil {
				b.Error(err)
			}
		}
	})
	b.SetParallelism(16)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			if err := s.View(b.Context(), searchAndRecords); err != nil {
				b.Error(err)
			}
		}
	})
	close(stop)
	uploader.Wait()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapSys)/1e6, "MB-of-heap")
	b.ReportMetric(float64(uploads)/b.Elapsed().Seconds(), "uploads/s")
}

// BenchmarkSmallCommit replaces one picture and deletes another. With -index, it
// leaves a worn index for BenchmarkRead.
func BenchmarkSmallCommit(b *testing.B) {
	s := warm(b, largeIndex(b))
	for b.Loop() {
		batch := photos(rand.IntN(*benchPictures), 1, 200, oneColumn, true)
		batch.Delete = []store.ID{store.ID(1e9 + rand.IntN(*benchPictures))}
		apply(b, s, batch)
		check(b, s.Tidy(b.Context()))
	}
}

func BenchmarkApply(b *testing.B) {
	for _, mode := range []struct {
		size int
		tidy bool
	}{{1, true}, {4096, false}, {4096, true}} {
		size := mode.size
		b.Run(fmt.Sprintf("%d pictures, tidy %t", size, mode.tidy), func(b *testing.B) {
			s, first := openWith(b, b.TempDir(), idleOptions, osDisk{}), 0
			for b.Loop() {
				b.StopTimer()
				batch := photos(first, size, 200, allColumns(), false)
				first += size
				b.StartTimer()
				if apply(b, s, batch); mode.tidy {
					check(b, s.Tidy(b.Context()))
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(first), "µs/picture")
		})
	}
}

func BenchmarkCreateAndCommit(b *testing.B) {
	batch := photos(0, 1000, 200, oneColumn, false)
	for b.Loop() {
		s := openWith(b, b.TempDir(), idleOptions, osDisk{})
		apply(b, s, batch)
		check(b, s.Tidy(b.Context()))
		check(b, s.Close())
	}
}

func BenchmarkDirsAndFiles(b *testing.B) {
	const files = 100_000
	for _, perDir := range []int{20, files} {
		for _, skipped := range []bool{false, true} {
			b.Run(fmt.Sprintf("%d a directory, skipped %t", perDir, skipped), func(b *testing.B) {
				dir := b.TempDir()
				s := openWith(b, dir, idleOptions, osDisk{})
				if skipped {
					batch := photos(0, files, perDir, nil, false)
					for _, put := range batch.Puts {
						skip := store.Skip{Folder: 1, Key: put.Record.Key, Stamp: put.Record.Stamp, Kind: "camera RAW"}
						batch.Skips = append(batch.Skips, skip)
					}
					batch.Puts = nil
					apply(b, s, batch)
				} else {
					fill(b, s, files, perDir, false)
				}
				check(b, s.Close())
				for b.Loop() {
					s := openWith(b, dir, idleOptions, osDisk{})
					check(b, s.View(b.Context(), func(view store.View) error {
						dirs, err := view.Dirs(1)
						for i := 0; i < len(dirs) && err == nil; i++ {
							_, err = view.Files(1, dirs[i])
						}
						return err
					}))
					check(b, s.Close())
				}
			})
		}
	}
}
