package ingest

import (
	"os"
	"slices"
	"testing"

	"github.com/huedex/huedex/internal/store"
)

func (l *library) roots() (paths []string) {
	l.t.Helper()
	roots, err := l.readRoots(l.t.Context())
	must(l.t, err)
	for _, folder := range roots.Folders {
		paths = append(paths, folder.Path)
	}
	return slices.Sorted(slices.Values(paths))
}

func TestNamedFolderInsideAnotherGoesOffline(t *testing.T) {
	l := newLibrary(t)
	l.write(1, "photos/a.png")
	l.write(2, "photos/drive/b.png")
	l.write(3, "photos/drive/gone.png", "photos/drive/draft.gif")
	l.syncWith(Request{Folders: []string{l.path("photos")}, Exclude: []string{"*.gif"}})
	l.tag("photos/drive/b.png", "photos/drive/gone.png")
	l.remove("photos/drive/gone.png")
	l.sync("photos")
	same(t, Report{Unchanged: 1}, l.sync("photos/drive"))

	l.move("photos/drive", "unplugged")
	same(t, Report{Unchanged: 1, Offline: []string{l.path("photos/drive")}}, l.sync("photos"))
	l.move("unplugged", "photos/drive")
	l.write(4, "photos/drive/gone.png")
	same(t, Report{Unchanged: 2, Updated: 1}, l.sync("photos"))

	l.move("photos/drive", "photos/renamed")
	same(t, Report{Unchanged: 1, Moved: 2}, l.syncWith(Request{}))
	l.has(notes{
		"photos/a.png": "", "photos/renamed/b.png": "photos/drive/b.png",
		"photos/renamed/gone.png": "photos/drive/gone.png",
	})
	same(t, []string{l.path("photos")}, l.roots())
}

func TestExclusionCoversAFolderThatWasNamedEarlier(t *testing.T) {
	l := newLibrary(t)
	l.write(1, "a.png", "private/a.png")
	l.sync("", "private")
	l.tag("private/a.png")
	l.syncWith(Request{Folders: []string{l.root}, Exclude: []string{"private"}})
	l.syncWith(Request{})
	l.has(notes{"a.png": ""})
	l.sync("private")
	l.has(notes{"a.png": "", "private/a.png": "private/a.png"})
}

// rename goes by way of another name, since some drivers refuse to change only the case.
func (l *library) rename(from, to string) {
	l.t.Helper()
	l.move(from, "between")
	l.move("between", to)
}

// To cover a disk that ignores case, point TMPDIR at one, such as an exFAT drive.
func TestCaseOfNames(t *testing.T) {
	l := newLibrary(t)
	l.write(1, "Photos/Trip/a.png")
	l.sync("Photos")
	l.tag("Photos/Trip/a.png")
	l.rename("Photos/Trip", "Photos/TRIP")
	same(t, Report{Moved: 1}, l.sync("Photos"))
	l.rename("Photos/TRIP/a.png", "Photos/TRIP/A.PNG")
	same(t, Report{Moved: 1}, l.sync("Photos"))

	if _, err := os.Stat(l.path("photos")); err != nil {
		l.write(1, "photos/TRIP/A.PNG")
		same(t, Report{Added: 1}, l.sync("photos"))
		return
	}
	same(t, Report{Unchanged: 1}, l.sync("photos", "PHOTOS"))
	l.rename("Photos/TRIP", "Photos/trip")
	same(t, Report{Moved: 1}, l.sync("PHOTOS/Trip"))
	l.rename("Photos", "pHotos")
	same(t, Report{Unchanged: 1}, l.syncWith(Request{}))

	// An earlier release made a second folder of another spelling.
	second, err := l.Store.Apply(t.Context(), &store.Batch{Folders: []store.Folder{{Path: l.path("PHOTOS/trip")}}})
	must(t, err)
	twin := l.pictures()["pHotos/trip/A.PNG"]
	twin.ID, twin.Folder, twin.Tags = 0, second.Folders[0], nil
	_, err = l.Store.Apply(t.Context(), &store.Batch{Puts: []store.Put{{Record: twin}}})
	must(t, err)
	l.syncWith(Request{})
	l.has(notes{"pHotos/trip/A.PNG": "Photos/Trip/a.png"})
	same(t, []string{l.path("pHotos"), l.path("pHotos/trip")}, l.roots())
}

func TestCloudPlaceholdersStayAndAreNotRead(t *testing.T) {
	l := newLibrary(t)
	l.write(1, "evicted.png")
	l.sync()
	l.tag("evicted.png")
	l.remove("evicted.png")
	l.write(2, ".evicted.png.icloud", ".new.png.icloud", ".letter.txt.icloud")
	same(t, Report{Placeholders: 2}, l.sync())
	same(t, "yes", l.pictures()["evicted.png"].Properties.First(InCloud))
	l.write(1, "evicted.png")
	l.remove(".evicted.png.icloud")
	same(t, Report{Unchanged: 1, Placeholders: 1}, l.sync())
	same(t, "", l.pictures()["evicted.png"].Properties.First(InCloud))
	l.has(notes{"evicted.png": "evicted.png"})
}

func TestOnlyOneLinkTakesAMovedPicture(t *testing.T) {
	l := newLibrary(t)
	l.write(1, "old/a.png")
	l.write(2, "two/b.png")
	l.sync()
	l.move("old", "one")
	must(t, os.Link(l.path("one/a.png"), l.path("two/a.png")))
	same(t, Report{Added: 1, Moved: 1, Unchanged: 1}, l.sync())
	same(t, Report{Unchanged: 3}, l.sync())
}

func TestSnapshotsAreLeftOut(t *testing.T) {
	l := newLibrary(t)
	l.write(1, "a.png", "@Recently-Snapshot/GMT+01_2024/a.png")
	l.write(1, "~snapshot/daily/a.png", "@GMT-2024.06.01-00.00.00/a.png")
	same(t, Report{Added: 1}, l.sync())
}
