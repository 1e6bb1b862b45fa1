package embedded

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/storetest"
)

// story creates an index, keeps small commits, seals them, deletes, and merges.
type story struct {
	batches []*store.Batch
	// models has the state before each batch, and after the last.
	models []*storetest.Model
	// done counts the batches that were acknowledged.
	done int
}

func newStory() *story {
	s := &story{models: []*storetest.Model{storetest.NewModel()}, batches: []*store.Batch{
		uploads(0, 3), uploads(2, 64), uploads(100, 65), uploads(200, 65),
		{
			Delete: []store.ID{5}, Gone: []store.ID{6},
			Tags: []store.TagChange{{ID: 70, Clear: true}}, Skips: []store.Skip{{Key: "x", Kind: "RAW"}},
		},
		uploads(300, 65), uploads(400, 65),
	}}
	for _, batch := range s.batches {
		next, _ := s.models[len(s.models)-1].After(batch, store.Applied{})
		s.models = append(s.models, next)
	}
	return s
}

// play goes on from where the story stands, up to the first error.
func (y *story) play(ctx context.Context, dir string, d disk) error {
	s, err := open(ctx, dir, testOptions, d)
	if err != nil {
		return err
	}
	defer s.Close()
	for ; y.done < len(y.batches); y.done++ {
		if _, err := s.Apply(ctx, y.batches[y.done]); err != nil {
			return err
		}
	}
	return s.Tidy(ctx)
}

// recover requires every acknowledged commit, the next one whole or not at all, and that the story can end.
func (y story) recover(t *testing.T, dir string) {
	t.Helper()
	s := openWith(t, dir, testOptions, quickDisk{})
	if y.done < len(y.batches) && y.models[y.done].Verify(t.Context(), s, storetest.NewRandom(1)) != nil {
		y.done++
	}
	verify(t, s, y.models[y.done])
	check(t, y.play(t.Context(), dir, quickDisk{}))
	check(t, s.View(t.Context(), func(v store.View) error {
		totals, err := v.Totals()
		if files := segmentFiles(t, dir); totals.Pictures[store.Uploads] != 324 || len(files) != 1 {
			t.Errorf("the story ends with %v in %d files", totals.Pictures, len(files))
		}
		return err
	}))
	check(t, s.Close())
}

func TestPowerCutAtEachOperation(t *testing.T) {
	t.Parallel()
	dir, story, seen := filepath.Join(t.TempDir(), "index"), newStory(), map[string]bool{}
	var d *hookedDisk
	cuts := 0
	d = newHookedDisk(func(operation, _ string) error {
		// The other operations change nothing that lasts.
		seen[operation] = true
		if slices.Contains([]string{"map", "patch", "write", "close"}, operation) {
			return nil
		}
		for _, keepNames := range []bool{false, true} {
			cuts++
			if cuts%stride() != 0 {
				continue
			}
			story.recover(t, d.cutPower(t, dir, keepNames))
			if t.Failed() {
				t.Fatalf("after a power cut before %s, with %d commits", operation, story.done)
			}
		}
		return nil
	})
	check(t, story.play(t.Context(), dir, d))
	story.recover(t, d.cutPower(t, dir, false))
	got := strings.Join(slices.Sorted(maps.Keys(seen)), ",")
	if got != "close,commit,create,map,mkdir,patch,remove,rename,report commit,sync,sync folder,write" {
		t.Errorf("the story has only these operations: %s", got)
	}
}

func TestFailureAtEachOperation(t *testing.T) {
	t.Parallel()
	for at, reached := 0, true; reached; at += stride() {
		dir, story, count, failed := filepath.Join(t.TempDir(), "index"), newStory(), 0, ""
		// Every other time the disk stays broken, so that cleaning up fails too.
		err := story.play(t.Context(), dir, newHookedDisk(func(operation, _ string) error {
			count++
			if count == at+1 {
				failed = operation
			} else if count <= at || at%2 == 0 {
				return nil
			}
			return syscall.ENOSPC
		}))
		reached = failed != ""
		// A commit stands even if the old files cannot be removed, or the new one mapped, after it.
		if reached && failed != "remove" && failed != "map" && !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("got %v", err)
		}
		story.recover(t, dir)
		if t.Failed() {
			t.Fatalf("after operation %d, %s, failed", at, failed)
		}
	}
}

func TestAStoreGoesOnAfterItsCatalogWasFull(t *testing.T) {
	s := openAt(t, t.TempDir())
	model := modeled(t, s, storetest.NewModel(), uploads(0, 70))
	s.catalog.SetMaxOpenConns(1)
	limit := func(pages int) {
		_, err := s.catalog.Exec(fmt.Sprint("PRAGMA max_page_count = ", pages))
		check(t, err)
	}
	limit(1)
	batch := uploads(100, 1000)
	batch.Puts[0].ReducedCopy = make([]byte, 1<<17) // more than any page has free
	_, err := s.Apply(t.Context(), batch)
	if !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("got %v, want a full disk", err)
	}
	if files := segmentFiles(t, s.dir); len(files) != 1 {
		t.Errorf("the failed commit left %v", files)
	}
	limit(1 << 20)
	s.catalog.SetMaxOpenConns(0)
	verify(t, s, model)
	verify(t, s, modeled(t, s, model, batch))
}

func TestARefusedRemovalIsTriedAgain(t *testing.T) {
	refuse := true
	s := openWith(t, t.TempDir(), testOptions, newHookedDisk(func(operation, path string) error {
		if refuse && operation == "remove" && strings.HasSuffix(path, ".segment") {
			return os.ErrPermission
		}
		return nil
	}))
	notOurs := []string{"notes.segment", "thumbnails", "00000000000000AB.segment"}
	for _, name := range notOurs {
		check(t, os.WriteFile(s.path(name), nil, 0o600))
	}
	model := modeled(t, s, storetest.NewModel(), uploads(0, 70), uploads(0, 70))
	for _, want := range []int{2, 1} {
		check(t, s.Tidy(t.Context()))
		if files := segmentFiles(t, s.dir); len(files)-2 != want {
			t.Errorf("got %v, want %d of ours", files, want)
		}
		refuse = false
	}
	for _, name := range notOurs {
		check(t, os.Remove(s.path(name)))
	}
	verify(t, s, model)
}
