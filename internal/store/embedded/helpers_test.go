package embedded

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/storetest"
)

var testOptions = store.Options{Create: true, Resolve: storetest.Resolver(0)}

var scored = store.Selection{Terms: []store.Term{storetest.Term(storetest.Column(0), 0, 9)}}

// stride thins out the exhaustive tests under the race detector, which slows SQLite tenfold.
func stride() int {
	info, ok := debug.ReadBuildInfo()
	if ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return 9
	}
	return 1
}

func check(tb testing.TB, err error) {
	if err != nil {
		tb.Helper()
		tb.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

func openWith(tb testing.TB, dir string, options store.Options, d disk) *diskStore {
	tb.Helper()
	s, err := open(tb.Context(), dir, options, d)
	check(tb, err)
	tb.Cleanup(func() { check(tb, s.Close()) })
	return s
}

func openAt(tb testing.TB, dir string) *diskStore {
	tb.Helper()
	return openWith(tb, dir, testOptions, osDisk{})
}

func apply(tb testing.TB, s *diskStore, batch *store.Batch) store.Applied {
	tb.Helper()
	applied, err := s.Apply(tb.Context(), batch)
	check(tb, err)
	return applied
}

// uploads is a batch of tagged pictures under numbered keys, the first with a reduced copy.
func uploads(first, count int) *store.Batch {
	batch := &store.Batch{AddColumns: []store.Column{storetest.Column(0)}}
	for i := first; i < first+count; i++ {
		put := storetest.Upload(fmt.Sprint(i), byte(i*37))
		put.Record.Tags = store.Tags{"price": {{Text: fmt.Sprint(i % 7), IsNumber: true}}}
		batch.Puts = append(batch.Puts, put)
	}
	batch.Puts[0].ReducedCopy = []byte("the reduced copy")
	return batch
}

// modeled applies batches, and returns the model after them.
func modeled(t *testing.T, s *diskStore, model *storetest.Model, batches ...*store.Batch) *storetest.Model {
	t.Helper()
	for _, batch := range batches {
		model, _ = model.After(batch, apply(t, s, batch))
	}
	return model
}

// verify compares a store with a model, and checks it.
func verify(t *testing.T, s *diskStore, model *storetest.Model) {
	t.Helper()
	check(t, model.Verify(t.Context(), s, storetest.NewRandom(1)))
	if problems, err := s.Check(t.Context(), false); err != nil || len(problems) > 0 {
		t.Fatalf("Check found %v, %v", problems, err)
	}
}

func segmentFiles(t *testing.T, dir string) []string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	check(t, err)
	var paths []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".segment") {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

func copyOf(t *testing.T, dir string) string {
	t.Helper()
	to := filepath.Join(t.TempDir(), "copy")
	check(t, os.CopyFS(to, os.DirFS(dir)))
	return to
}
