package huedex_test

import (
	"errors"
	"testing"

	"github.com/huedex/huedex"
)

// The server's tests read a confined index through every route.
func TestAConfinedIndexChangesNothingOutsideItsScope(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("in/a.png", "inner/b.png")
	_, err := l.Sync(t.Context(), huedex.SyncOptions{Folders: []string{l.root}})
	must(t, err)
	confined, err := l.Confine(huedex.Scope{Folders: []string{l.path("in")}})
	must(t, err)

	records, err := confined.List(t.Context(), huedex.Filter{}, "", 0)
	must(t, err)
	same(t, []huedex.Record{l.record("in/a.png")}, records)
	_, syncErr := confined.Sync(t.Context(), huedex.SyncOptions{})
	_, removeErr := confined.Remove(t.Context(), l.root)
	_, addErr := confined.Add(t.Context(), huedex.Upload{Key: "k", Picture: huedex.Bytes(numbered(1))})
	for _, err := range []error{syncErr, removeErr, addErr} {
		if !errors.Is(err, huedex.ErrReadOnly) {
			t.Errorf("got %v, want ErrReadOnly", err)
		}
	}
	must(t, confined.Close())
	l.has("in/a.png", "inner/b.png")
}

func TestConfiningAgainOnlyNarrows(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("in/a.png", "in/deep/b.png", "out/c.png")
	l.sync(counts{Added: 3})
	confined, err := l.Confine(huedex.Scope{Folders: []string{l.path("in")}})
	must(t, err)
	for folder, want := range map[string]int{".": 2, "in/deep": 1, "out": 0} {
		again, err := confined.Confine(huedex.Scope{Folders: []string{l.path(folder)}, Uploads: true})
		must(t, err)
		status, err := again.Using(huedex.WithThreads(1)).Status(t.Context())
		must(t, err)
		same(t, want, status.Pictures)
		if _, err := again.Add(t.Context()); !errors.Is(err, huedex.ErrReadOnly) {
			t.Errorf("an upload got %v, want ErrReadOnly", err)
		}
	}
}

func TestAnEmptyNameInAFilterIsRefused(t *testing.T) {
	l := newSmallLibrary(t)
	for _, filter := range []huedex.Filter{{Folders: []string{""}}, {Types: []string{""}}, {Where: `file.folder=""`}} {
		if _, err := l.List(t.Context(), filter, "", 0); !errors.Is(err, huedex.ErrInvalid) {
			t.Errorf("%+v got %v, want ErrInvalid", filter, err)
		}
	}
	if _, err := l.Confine(huedex.Scope{Folders: []string{""}}); !errors.Is(err, huedex.ErrInvalid) {
		t.Errorf("an empty scope got %v, want ErrInvalid", err)
	}
}

func TestOneConditionCannotUndoAnother(t *testing.T) {
	l := newSmallLibrary(t)
	escape := huedex.Filter{Where: "category=shoes", And: []string{"price<50) or (price>100"}}
	if _, err := l.List(t.Context(), escape, "", 0); !errors.Is(err, huedex.ErrInvalid) {
		t.Errorf("got %v, want ErrInvalid", err)
	}
}
