package huedex_test

import (
	"context"
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/huedex/huedex"
)

func TestWatchFollowsChangesAndWaitsForCopies(t *testing.T) {
	l := newSmallLibrary(t)
	// A file that was modified long ago is complete.
	arrive := func(name string, content []byte) {
		l.write(name, content)
		must(t, os.Chtimes(l.path(name), time.Time{}, time.Now().Add(-time.Hour)))
	}
	arrive("a.png", numbered(0))
	ctx, cancel := context.WithCancel(t.Context())
	passes, ended := make(chan huedex.Pass, 1000), make(chan error)
	go func() {
		ended <- l.Watch(ctx, huedex.SyncOptions{Folders: []string{l.root}}, func(pass huedex.Pass) { passes <- pass })
	}()
	defer func() {
		if cancel(); !errors.Is(<-ended, context.Canceled) {
			t.Error("the watch did not end with its context")
		}
	}()
	await := func(names ...string) {
		t.Helper()
		for deadline := time.After(time.Minute); !slices.Equal(names, l.passing(huedex.Filter{})); {
			select {
			case pass := <-passes:
				must(t, pass.Err)
			case <-deadline:
				l.has(names...)
			}
		}
	}
	await("a.png")
	id := l.record("a.png").ID

	// Its modification time is kept just ahead, as if the copy were still going on.
	l.write("copying.png", numbered(1)[:100])
	must(t, os.Chtimes(l.path("copying.png"), time.Time{}, time.Now().Add(time.Second)))
	l.move("a.png", "new/dir/a.png")
	await("new/dir/a.png")
	same(t, id, l.record("new/dir/a.png").ID)
	if info, err := os.Stat(l.path("copying.png")); err == nil && time.Since(info.ModTime()) < 2*time.Second {
		skipped, err := l.Skipped(t.Context(), 0)
		must(t, err)
		same(t, 0, len(skipped))
	}
	arrive("copying.png", numbered(1))
	must(t, os.RemoveAll(l.path("new")))
	await("copying.png")
}
