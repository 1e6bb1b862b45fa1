package ingest

import (
	"os"
	"path/filepath"
	"testing"
)

func TestExclusionAsPeopleTypeIt(t *testing.T) {
	for _, c := range []struct{ from, glob string }{
		{"", "Trip [2020]"},
		{"", "./Trip [2020]"},
		{"", "photos/Trip [2020]/"},
		{"", "photos/Trip*"},
		{"photos", "Trip*/a.png"},
		{"photos/kept", "Trip*/a.png"},
		{"photos/kept", "../Trip [2020]"},
	} {
		t.Run(c.glob, func(t *testing.T) {
			l := newLibrary(t)
			l.write(1, "photos/Trip [2020]/a.png", "photos/kept/a.png")
			t.Chdir(l.path(c.from))
			l.syncWith(Request{Folders: []string{l.path("photos")}, Exclude: []string{c.glob}})
			l.has(notes{"photos/kept/a.png": ""})
		})
	}
}

func TestExclusionThroughALink(t *testing.T) {
	l, link := newLibrary(t), filepath.Join(t.TempDir(), "link")
	l.write(1, "private/a.png", "b.png")
	if err := os.Symlink(l.root, link); err != nil {
		t.Skip(err)
	}
	l.syncWith(Request{Folders: []string{link}, Exclude: []string{filepath.Join(link, "private")}})
	l.has(notes{"b.png": ""})
}

func TestExclusionsReachTheRootsInsideAFolder(t *testing.T) {
	l := newLibrary(t)
	l.write(1, "in/a.gif", "in/drafts/a.png", "in/old/a.png")
	l.syncWith(Request{Folders: []string{l.path("in")}})
	l.syncWith(Request{Folders: []string{l.root}, Exclude: []string{"*.gif", "in/drafts", "old/a.png"}})
	l.has(notes{"in/old/a.png": ""})
	l.syncWith(Request{ClearExclude: true, Exclude: []string{"in/old"}})
	l.has(notes{"in/a.gif": "", "in/drafts/a.png": ""})
	l.syncWith(Request{Folders: []string{l.root}, ClearExclude: true})
	l.has(notes{"in/a.gif": "", "in/drafts/a.png": "", "in/old/a.png": ""})
}
