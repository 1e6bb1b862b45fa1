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
