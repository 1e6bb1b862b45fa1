//go:build unix

package huedex_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"github.com/huedex/huedex"
)

func TestLinksAndPipesDoNoHarm(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("a.png")
	outside := filepath.Join(filepath.Dir(l.root), "private.png")
	must(t, os.WriteFile(outside, numbered(5), 0o600))
	for name, target := range map[string]string{
		"inside.png": "a.png", "outside.png": outside, "broken.png": "nothing",
		"self.png": "self.png", "loop": ".", "device.png": os.DevNull,
	} {
		must(t, os.Symlink(target, l.path(name)))
	}
	must(t, syscall.Mkfifo(l.path("pipe.png"), 0o600))
	l.sync(counts{Added: 3, Skipped: 3})
	l.sync(counts{Unchanged: 3, Skipped: 3})

	_, err := l.Load(t.Context(), huedex.ID(l.record("inside.png").ID), 16)
	must(t, err)
	_, err = l.Load(t.Context(), huedex.ID(l.record("outside.png").ID), 16)
	if !errors.Is(err, huedex.ErrUnavailable) {
		t.Errorf("a link out of the folder gave %v", err)
	}
}

func TestNewLinkDoesNotTakeItsTargetsPlace(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("a.png")
	settle()
	l.sync(counts{Added: 1})
	must(t, os.Symlink("a.png", l.path("link.png")))
	l.sync(counts{Added: 1, Unchanged: 1})
}

func TestFolderReachedThroughALinkIsTheSameFolder(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("a.png", "b.png")
	link := filepath.Join(filepath.Dir(l.root), "link")
	must(t, os.Symlink(l.root, link))
	l.sync(counts{Added: 2}, link, l.root)
	same(t, []string{"b.png"}, l.found(huedex.Query{Like: []huedex.Source{huedex.File(filepath.Join(link, "a.png"))}}))
}

func TestOddNames(t *testing.T) {
	l := newSmallLibrary(t)
	names := []string{"new\nline.png", "\x1b[31mred/<b>.png", `back\slash.png`, "[a]*/%_'.png"}
	if runtime.GOOS == "linux" {
		names = append(names, "caf\xe9/\xff.png")
	}
	l.writeNumbered(names...)
	l.sync(counts{Added: len(names)})
	l.sync(counts{Unchanged: len(names)})
	l.has(names...)
	_, err := l.Remove(t.Context(), l.path("[a]*"))
	must(t, err)
	l.sync(counts{Unchanged: len(names) - 1})
}
