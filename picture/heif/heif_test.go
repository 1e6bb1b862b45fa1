package heif

import (
	"bytes"
	"context"
	"errors"
	"image"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gen2brain/avif"
	"golang.org/x/sync/semaphore"

	"github.com/huedex/huedex/internal/testing/testenv"
	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/picture/heif/internal/heifbox"
	"github.com/huedex/huedex/picture/heif/internal/hevc"
)

// Compiling a decoder takes a child a second or so, and far longer under the race
// detector. Few tests here do that; package picture tests the pixels.

func newCodec(t *testing.T) (*Codec, func(context.Context, []byte) error) {
	c := New()
	c.pool.slots = semaphore.NewWeighted(1)
	t.Cleanup(func() { c.Close() })
	d := &picture.Decoder{Codecs: []picture.Codec{c}, TimeLimit: time.Hour}
	return c, func(ctx context.Context, data []byte) error {
		_, _, err := d.Decode(ctx, data, 0)
		return err
	}
}

func sample(t *testing.T, name string) []byte {
	if filepath.Ext(name) == ".heic" && !withHEIC {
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
		if item, _, err := planHEIC(primary, side, 1); err != nil || item.Crop().Dx() != want {
			t.Errorf("side %d: an item %d wide and %v, want %d", side, item.Crop().Dx(), err, want)
		}
	}
	primary.Thumbnails[0].Size = image.Pt(48, 24)
	if item, _, _ := planHEIC(primary, 32, 1); item != primary {
		t.Error("a thumbnail of another shape was used")
	}
}

func TestChildIsSharedAndSurvivesBadFiles(t *testing.T) {
	c, decode := newCodec(t)
	for _, name := range []string{"quarters.avif", "holed.avif", "moving.avif", "only-moving.avif"} {
		bad := sample(t, name)
		if err := decode(t.Context(), bad); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		// The headers stay whole, so it is the frame that fails.
		clear(bad[bytes.Index(bad, []byte("mdat"))+4+20:])
		if err := decode(t.Context(), bad); !picture.IsFault(err) || len(c.pool.idle) != 1 {
			t.Fatalf("damaged %s: %v, with %d children left", name, err, len(c.pool.idle))
		}
	}
	first, good := c.pool.idle[0], sample(t, "quarters.avif")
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

	large := sample(t, "large.avif")
	err := c.pool.run(t.Context(), func(worker *child) error {
		_, err := worker.decode(large, image.Pt(64, 64), 1<<20)
		return err
	})
	if _, ok := errors.AsType[*picture.LimitError](err); !ok || first.alive.Err() == nil {
		t.Errorf("a large frame on a small budget: %v", err)
	}
	c.Close()
	if err := decode(t.Context(), good); !errors.Is(err, errClosed) {
		t.Errorf("after Close: %v", err)
	}
}

// checkReplaced fails unless the next job gets a living child.
func checkReplaced(t *testing.T, c *Codec) {
	t.Helper()
	if err := c.pool.run(t.Context(), func(worker *child) error { return worker.alive.Err() }); err != nil {
		t.Errorf("the next job: %v", err)
	}
}

func TestStuckChildIsKilled(t *testing.T) {
	c, _ := newCodec(t)
	// Nothing was asked, so no answer comes.
	stuck := func(worker *child) error {
		_, err := worker.replies.Read(make([]byte, 1))
		return err
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if err := c.pool.run(ctx, stuck); !errors.Is(err, context.DeadlineExceeded) || picture.IsFault(err) {
		t.Errorf("past the caller's deadline: %v", err)
	}
	checkReplaced(t, c)
}

func TestCrashCostsOneFile(t *testing.T) {
	c, _ := newCodec(t)
	err := c.pool.run(t.Context(), func(worker *child) error {
		_, err := worker.decode(nil, image.Pt(1, 1), 0) // An empty file makes package avif panic.
		return err
	})
	if _, ok := errors.AsType[*picture.DamagedError](err); !ok {
		t.Errorf("a crash gave %v", err)
	}
	checkReplaced(t, c)
}

// The system closes the pipe of a parent that dies.
func TestChildEndsWithItsPipe(t *testing.T) {
	c, _ := newCodec(t)
	err := c.pool.run(t.Context(), func(worker *child) error {
		worker.requests.(io.Closer).Close()
		<-worker.alive.Done()
		_, err := worker.decode(nil, image.Pt(1, 1), 0)
		return err
	})
	if err == nil || picture.IsFault(err) {
		t.Errorf("a dead child gave %v", err)
	}
	checkReplaced(t, c)
}

// The test runs itself again, with the system's libavif under the name that package avif loads.
func TestSystemLibraryIsHiddenFromChildren(t *testing.T) {
	data := sample(t, "quarters.avif")
	if avif.Dynamic() == nil {
		_, decode := newCodec(t)
		if err := decode(t.Context(), data); err != nil {
			t.Error(err)
		}
		return
	}
	installed, _ := filepath.Glob("/usr/lib/*/libavif.so.*")
	if os.Getenv("LD_LIBRARY_PATH") != "" || testing.Short() {
		t.Skip("the test would start itself again")
	}
	if len(installed) == 0 {
		testenv.Unavailable(t, "no system libavif to load")
	}
	dir := t.TempDir()
	if err := os.Symlink(installed[0], filepath.Join(dir, "libavif.so")); err != nil {
		t.Fatal(err)
	}
	again := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run="+t.Name())
	again.Env = append(os.Environ(), "LD_LIBRARY_PATH="+dir)
	output, err := again.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if bytes.Contains(output, []byte("SKIP")) {
		t.Skip("this build loads no libavif")
	}
}

// FuzzHEIC decodes whole files. The decoder must refuse what is bad, and not merely survive its own panic.
func FuzzHEIC(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.heic")
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := new(Codec).Open(t.Context(), "heic", data, 16)
		if !withHEIC || err != nil || s.Memory > 8<<20 {
			return
		}
		_, err = s.Decode(t.Context())
		if err != nil && (!picture.IsFault(err) || strings.Contains(err.Error(), "the decoder failed")) {
			t.Fatal(err)
		}
	})
}

// FuzzOpen covers the container and the parameter sets, which the parent reads.
func FuzzOpen(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.[ah]*")
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if merged := heifbox.MergeAssociations(data); len(merged) != len(data) {
			t.Fatal("merging moved the data")
		}
		heifbox.KeepFirstFrame(bytes.Clone(data))
		for _, format := range []string{"heic", "avif"} {
			if s, err := new(
				Codec,
			).Open(t.Context(), format, data, 16); err != nil && !picture.IsFault(err) ||
				err == nil && s.Memory <= 0 {
				t.Fatalf("%+v, %v", s, err)
			}
		}
	})
}

func TestStreamGivesTheCoding(t *testing.T) {
	item, err := heifbox.Primary(sample(t, "video-range.heic"))
	if err != nil {
		t.Fatal(err)
	}
	want := heifbox.Coding{Primaries: 2, Transfer: 2, Matrix: 1}
	if got, err := hevc.ReadSPS(item.NALUnits()); err != nil || got.Coding != want {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
}
