package thumbnail

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/testing/testenv"
	"github.com/huedex/huedex/picture"
)

func newCache(tb testing.TB, capacity int64) *Cache {
	cache := NewCache(tb.TempDir(), capacity, func(err error) { tb.Error(err) })
	tb.Cleanup(cache.Close)
	return cache
}

func TestConcurrentRequestsDecodeOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		loads, turn := 0, make(chan struct{})
		m := &Maker{
			Cache: newCache(t, 1e6),
			Load: func(context.Context, huedex.Source, int) (*picture.Picture, error) {
				loads++
				return picture.New(8, 8, false), nil
			},
			Limit: func(ctx context.Context, work func() error) error {
				select {
				case <-turn:
					return work()
				case <-ctx.Done():
					return ctx.Err()
				}
			},
		}
		ask := func() {
			if data, _, err := m.Get(t.Context(), huedex.Record{ID: "1"}, 480); len(data) == 0 {
				t.Error("no thumbnail:", err)
			}
		}
		impatient, hangUp := context.WithCancel(t.Context())
		go m.Get(impatient, huedex.Record{ID: "1"}, 480) //nolint:errcheck // it hangs up
		synctest.Wait()
		for range 5 {
			go ask()
		}
		synctest.Wait()
		hangUp()
		synctest.Wait()
		close(turn)
		synctest.Wait()
		if ask(); loads != 1 {
			t.Errorf("%d loads, want 1", loads)
		}
	})
}

func TestTheCacheDropsTheLeastRecentlyUsed(t *testing.T) {
	cache := newCache(t, 1000)
	foreign := filepath.Join(cache.dir, "notes.txt")
	if err := os.WriteFile(foreign, make([]byte, 2000), 0o600); err != nil {
		t.Fatal(err)
	}
	for i := range 11 {
		cache.get("0")
		cache.put(strconv.Itoa(i), make([]byte, 100-checksumBytes))
		cache.Close()
		_ = os.Chtimes(cache.path(strconv.Itoa(i)), time.Time{}, time.Now().Add(time.Duration(i-20)*time.Hour))
	}
	for i := range 11 {
		if _, kept := cache.get(strconv.Itoa(i)); kept != (i == 0 || i > 3) {
			t.Errorf("entry %d: kept is %v", i, kept)
		}
	}
	if _, err := os.Stat(foreign); err != nil {
		t.Error(err)
	}
}

func TestATornFileIsAMiss(t *testing.T) {
	cache := newCache(t, 1000)
	cache.put("a", []byte("the bytes of a thumbnail"))
	if err := os.Truncate(cache.path("a"), 20); err != nil {
		t.Fatal(err)
	}
	if data, cached := cache.get("a"); cached {
		t.Errorf("got %q", data)
	}
}

func BenchmarkThumbnail(b *testing.B) {
	for _, folder := range []string{"wang", "camera"} {
		var files [][]byte
		_ = filepath.WalkDir(testenv.Data(b, folder), func(path string, _ os.DirEntry, _ error) error {
			if picture.ClaimsPicture(path) && len(files) < 19 {
				data, _ := os.ReadFile(path)
				files = append(files, data)
			}
			return nil
		})
		b.Run(folder, func(b *testing.B) {
			var decoder picture.Decoder
			for i := 0; b.Loop(); i++ {
				p, _, err := decoder.Decode(b.Context(), files[i%len(files)], 480)
				if err == nil {
					_, err = encode(p)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestStockingLeavesHalfOfTheCache(t *testing.T) {
	loads, first := 0, newCache(t, 10_000)
	stock := func(cache *Cache) (count int) {
		m := &Maker{
			Cache: cache, Limit: func(_ context.Context, work func() error) error { return work() },
			Load: func(context.Context, huedex.Source, int) (*picture.Picture, error) {
				loads++
				return picture.New(8, 8, false), nil
			},
		}
		for count < 1000 && m.Stock(t.Context(), huedex.Record{ID: strconv.Itoa(count)}) {
			count++
		}
		return count
	}
	count := stock(first)
	if each := first.used / int64(count); loads != count || first.used < 5000 || first.used-each >= 5000 {
		t.Errorf("%d loads stocked %d, in %d bytes", loads, count, first.used)
	}
	if restarted := NewCache(first.dir, first.capacity, first.warn); stock(restarted) != 0 {
		t.Error("after a restart, the cache seemed empty")
	}
	unwritable := filepath.Join(t.TempDir(), "a file")
	if err := os.WriteFile(unwritable, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if stock(NewCache(unwritable, 10_000, func(error) {})) != 0 {
		t.Error("stocking went on although nothing could be kept")
	}
}
