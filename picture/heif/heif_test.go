package heif

import (
	"bytes"
	"context"
	"errors"
	"image"
	"io"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/huedex/huedex/internal/heifbox"
	"github.com/huedex/huedex/picture"
)

// cacheDir is shared, so that each module is compiled once.
var cacheDir string

func TestMain(m *testing.M) {
	cacheDir, _ = os.MkdirTemp("", "heif")
	defer os.RemoveAll(cacheDir)
	m.Run()
}

func newCodec(t *testing.T) (*Codec, func(context.Context, []byte) error) {
	c := New()
	c.CacheDir = cacheDir
	t.Cleanup(func() { c.Close() })
	d := &picture.Decoder{Codecs: []picture.Codec{c}}
	return c, func(ctx context.Context, data []byte) error {
		_, _, err := d.Decode(ctx, data, 0)
		return err
	}
}

func sample(t *testing.T, name string) []byte {
	if filepath.Ext(name) == ".heic" && heicModule == "" {
		t.Skip("built without HEIC")
	}
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestThumbnailIsUsedWhenLargeEnough(t *testing.T) {
	primary, err := heifbox.Primary(sample(t, "quarters.heic"))
	if err != nil {
		t.Fatal(err)
	}
	for side, want := range map[int]int{16: 48, 48: 48, 49: 96, 0: 96} {
		if item, _, err := planHEIC(primary, side); err != nil || item.Crop().Dx() != want {
			t.Errorf("side %d: an item %d wide and %v, want %d", side, item.Crop().Dx(), err, want)
		}
	}
	primary.Thumbnails[0].Size = image.Pt(48, 24)
	if item, _, _ := planHEIC(primary, 32); item != primary {
		t.Error("a thumbnail of another shape was used")
	}
}

func TestChildrenAreSharedAndSurviveBadFiles(t *testing.T) {
	c, decode := newCodec(t)
	good := sample(t, "quarters.avif")
	bad := bytes.Clone(good)
	clear(bad[bytes.Index(bad, []byte("mdat"))+4:])
	if err := decode(t.Context(), bad); !picture.IsFault(err) || len(c.pool.idle) != 1 {
		t.Fatalf("%v, with %d children left", err, len(c.pool.idle))
	}
	first := c.pool.idle[0]
	var users sync.WaitGroup
	for range 8 {
		users.Go(func() {
			if err := decode(t.Context(), good); err != nil {
				t.Error(err)
			}
		})
	}
	if users.Wait(); first.alive.Err() != nil {
		t.Error("the first child ended")
	}
	c.Close()
	if err := decode(t.Context(), good); !errors.Is(err, errClosed) || first.alive.Err() == nil {
		t.Errorf("after Close: %v", err)
	}
}

func TestStuckChildIsKilled(t *testing.T) {
	c, decode := newCodec(t)
	// Nothing was asked, so no answer comes.
	stuck := func(worker *child) error {
		_, err := worker.replies.Read(make([]byte, 1))
		return err
	}
	err := c.pool.run(t.Context(), cacheDir, time.Millisecond, stuck)
	if _, ok := errors.AsType[*picture.LimitError](err); !ok {
		t.Errorf("past the time limit: %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if err := c.pool.run(ctx, cacheDir, time.Hour, stuck); !errors.Is(err, context.DeadlineExceeded) || picture.IsFault(err) {
		t.Errorf("past the caller's deadline: %v", err)
	}
	if err := decode(t.Context(), sample(t, "quarters.avif")); err != nil {
		t.Error(err)
	}
}

// The system closes the pipe of a parent that dies.
func TestChildEndsWithItsPipe(t *testing.T) {
	c, decode := newCodec(t)
	data := sample(t, "quarters.avif")
	err := c.pool.run(t.Context(), cacheDir, time.Minute, func(worker *child) error {
		worker.requests.(io.Closer).Close()
		<-worker.alive.Done()
		_, err := worker.decode(avif, data, image.Pt(96, 64), 4*96*64, 0)
		return err
	})
	if err == nil || picture.IsFault(err) {
		t.Errorf("a dead child gave %v", err)
	}
	if err := decode(t.Context(), data); err != nil {
		t.Error(err)
	}
}

func TestDamagedCacheIsPassedOver(t *testing.T) {
	data := sample(t, "quarters.avif")
	_, fill := newCodec(t)
	err := fill(t.Context(), data)
	c, decode := newCodec(t)
	c.CacheDir = t.TempDir()
	err = errors.Join(err, os.CopyFS(c.CacheDir, os.DirFS(cacheDir)))
	files, _ := filepath.Glob(filepath.Join(c.CacheDir, "*", "*"))
	for _, file := range files {
		err = errors.Join(err, os.Truncate(file, 1000))
	}
	if err := errors.Join(err, decode(t.Context(), data)); err != nil || len(files) == 0 {
		t.Errorf("with %d damaged files: %v", len(files), err)
	}
}

// FuzzOpen covers the container and the parameter sets, which the parent reads.
func FuzzOpen(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*")
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if merged := heifbox.MergeAssociations(data); len(merged) != len(data) {
			t.Fatal("merging moved the data")
		}
		for _, format := range []string{"heic", "avif"} {
			if s, err := new(Codec).Open(format, data, 16); err != nil && !picture.IsFault(err) || err == nil && s.Memory <= 0 {
				t.Fatalf("%+v, %v", s, err)
			}
		}
	})
}
