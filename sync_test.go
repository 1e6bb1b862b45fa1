package huedex_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/picture"
)

func TestSecondRunReadsNothing(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("a.png", "deep/er/b.PNG", "no extension", "really a png.jpg")
	l.write("notes.txt", []byte("not a picture"))
	l.write("broken.png", numbered(9)[:60])
	settle()
	report := l.sync(counts{Added: 4, Skipped: 1})
	broken := report.Skipped[0]
	same(t, huedex.Skipped{Path: l.path("broken.png"), Kind: "damaged", Reason: broken.Reason}, broken)

	read := 0
	progress := func(p huedex.Progress) { read = p.Total }
	report = l.syncWith(counts{Unchanged: 4, Skipped: 1}, huedex.SyncOptions{Progress: progress})
	if read != 0 || !report.Skipped[0].Known {
		t.Errorf("read %d files again, and skipped %v", read, report.Skipped)
	}
	l.write("broken.png", numbered(9))
	l.sync(counts{Added: 1, Unchanged: 4})
}

func TestEditThatKeepsSizeAndTimeIsNoticed(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("a.png")
	settle()
	l.sync(counts{Added: 1})
	l.tag("a.png", "kept", "yes")
	before := l.record("a.png")
	info, err := os.Stat(l.path("a.png"))
	must(t, err)
	l.write("a.png", numbered(7))
	must(t, os.Chtimes(l.path("a.png"), info.ModTime(), info.ModTime()))
	settle()
	l.sync(counts{Updated: 1})
	after := l.record("a.png")
	if after.ID != before.ID || after.Bytes != before.Bytes || after.Hash == before.Hash || len(after.Tags) != 1 {
		t.Errorf("%+v became %+v", before, after)
	}
}

func TestTagsFollowRenumberedFiles(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("1.png", "2.png", "3.png")
	l.sync(counts{Added: 3})
	l.tag("1.png", "was", "1")
	l.move("3.png", "4.png")
	l.move("2.png", "3.png")
	l.move("1.png", "2.png")
	l.write("1.png", numbered(50))
	l.sync(counts{Added: 1, Moved: 3})
	same(t, []string{"2.png"}, l.passing(huedex.Filter{Where: "was=1"}))
}

func TestTagsFollowTheRightCopy(t *testing.T) {
	l := newSmallLibrary(t)
	for _, name := range []string{"a", "b", "c"} {
		l.write("old/"+name+".png", numbered(1))
	}
	l.sync(counts{Added: 3})
	l.tag("old/b.png", "star", "1")
	l.move("old", "new")
	l.sync(counts{Moved: 3})
	same(t, []string{"new/b.png"}, l.passing(huedex.Filter{Where: "star"}))
}

func TestPruneSparesAFileThatIsBack(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("a.png", "back.png", "other.png", "excluded.png")
	l.sync(counts{Added: 4})
	l.tag("back.png", "season", "fall")
	must(t, errors.Join(os.Remove(l.path("back.png")), os.Remove(l.path("other.png"))))
	l.syncWith(counts{Unchanged: 1, Missing: 3}, huedex.SyncOptions{Exclude: []string{"excluded.png"}})

	l.write("back.png", numbered(1))
	l.write("other.png", numbered(30))
	missing, err := l.Missing(t.Context(), "", 0)
	must(t, err)
	same(t, 3, len(missing))
	prunable, err := l.Prunable(t.Context())
	must(t, err)
	isBack := func(record huedex.Record) bool { return l.name(record) == "back.png" }
	same(t, slices.DeleteFunc(missing, isBack), prunable)
	pruned, err := l.Prune(t.Context())
	must(t, err)
	same(t, 2, pruned)
	l.sync(counts{Unchanged: 1, Updated: 1, Added: 1})
	same(t, []string{"back.png"}, l.passing(huedex.Filter{Where: "season=fall"}))
}

func TestRemoveRefusesToTakeAFolderOfAnotherCaseAlong(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("Trip/a.png", "trip/deep/b.png")
	if _, err := os.Stat(l.path("trip/a.png")); err == nil {
		t.Skip("this disk ignores case")
	}
	l.sync(counts{Added: 2})
	if _, err := l.Remove(t.Context(), l.path("Trip")); err == nil || !strings.Contains(err.Error(), "trip/deep") {
		t.Errorf("got %v", err)
	}
	l.sync(counts{Unchanged: 2})
}

func TestGoneFileComesBackUntilPruned(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("a.png", "b.png")
	l.sync(counts{Added: 2})
	id := l.record("b.png").ID
	must(t, os.Remove(l.path("b.png")))
	l.sync(counts{Unchanged: 1, Missing: 1})
	l.has("a.png")

	l.write("b.png", numbered(30))
	l.write("back.png", numbered(1))
	l.sync(counts{Added: 1, Moved: 1, Unchanged: 1})
	same(t, id, l.record("back.png").ID)

	must(t, os.Remove(l.path("back.png")))
	l.sync(counts{Unchanged: 2, Missing: 1})
	pruned, err := l.Prune(t.Context())
	must(t, err)
	same(t, 1, pruned)
	l.write("back.png", numbered(1))
	l.sync(counts{Added: 1, Unchanged: 2})
	if l.record("back.png").ID == id {
		t.Error("a pruned id was used again")
	}
}

func TestPictureThatWasDamagedForAWhileKeepsItsTags(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("a.png", "b.png")
	l.sync(counts{Added: 2})
	l.tag("a.png", "star", "1")
	l.write("a.png", nil)
	l.sync(counts{Unchanged: 1, Missing: 1, Skipped: 1})
	l.write("a.png", numbered(5))
	l.sync(counts{Updated: 1, Unchanged: 1})
	same(t, []string{"a.png"}, l.passing(huedex.Filter{Where: "star"}))
}

func TestUnpluggedDriveStaysSearchable(t *testing.T) {
	l := newSmallLibrary(t)
	drive, backup := l.path("drive"), l.path("backup")
	l.writeNumbered("drive/a.png", "drive/b.png")
	l.sync(counts{Added: 2}, drive)
	l.move("drive", "unplugged")
	l.syncWith(counts{Offline: 1}, huedex.SyncOptions{})
	l.write("drive/.DS_Store", nil)
	l.sync(counts{Offline: 1}, drive)
	same(t, true, l.record("drive/a.png").Offline)
	same(t, []string{"drive/b.png"}, l.found(huedex.Query{Like: []huedex.Source{huedex.File(l.path("drive/a.png"))}}))

	l.write("backup/a.png", numbered(0))
	l.sync(counts{Added: 1}, backup)
	pruned, err := l.Prune(t.Context())
	must(t, err)
	same(t, 0, pruned)

	must(t, os.RemoveAll(drive))
	l.move("unplugged", "drive")
	l.syncWith(counts{Unchanged: 3}, huedex.SyncOptions{})
	same(t, false, l.record("drive/a.png").Offline)
}

func TestRenamedRootIsAMove(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("old/a.png")
	l.sync(counts{Added: 1}, l.path("old"))
	l.move("old", "new")
	l.sync(counts{Moved: 1}, l.path("new"))
	l.has("new/a.png")
}

func TestRelocate(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("old/photos/a.png")
	l.sync(counts{Added: 1}, l.path("old/photos"))
	id := l.record("old/photos/a.png").ID
	l.writeNumbered("new/photos/a.png")
	must(t, os.RemoveAll(l.path("old")))
	paths, err := l.Relocate(t.Context(), l.path("old"), l.path("new"))
	must(t, err)
	same(t, []string{l.path("new/photos")}, paths)
	l.syncWith(counts{Unchanged: 1}, huedex.SyncOptions{})
	same(t, id, l.record("new/photos/a.png").ID)
}

func TestClutterIsLeftOut(t *testing.T) {
	l := newSmallLibrary(t)
	kept := []string{"a.png", "My.photoslibrary/originals/0/a.png"}
	l.writeNumbered(append(kept, ".hidden/a.png", "._a.png", "@eaDir/a.png", "x/#recycle/a.png", "$RECYCLE.BIN/a.png",
		"My.photoslibrary/resources/derivatives/a.png", "Catalog Previews.lrdata/a.png")...)
	l.sync(counts{Added: 2})
	l.has(kept...)
	l.sync(counts{Added: 1}, l.path(".hidden"))
	l.syncWith(counts{Unchanged: 3}, huedex.SyncOptions{})
}

func TestIndexInsideItsFolderIsLeftOut(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("a.png")
	must(t, os.WriteFile(filepath.Join(l.indexAt, "thumbnail.png"), numbered(3), 0o600))
	l.sync(counts{Added: 1}, filepath.Dir(l.root))
}

func TestExclusionsAreRemembered(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("a.png", "x/b.GIF", "drafts/old/c.png", "x/drafts/old/d.png")
	globs := []string{"*.gif", "drafts/old/"}
	l.syncWith(counts{Added: 2}, huedex.SyncOptions{Folders: []string{l.root}, Exclude: globs})
	l.syncWith(counts{Unchanged: 2}, huedex.SyncOptions{})
	l.has("a.png", "x/drafts/old/d.png")
	l.syncWith(counts{Added: 2, Unchanged: 2}, huedex.SyncOptions{ClearExclude: true})
	if _, err := l.Sync(t.Context(), huedex.SyncOptions{Exclude: []string{"[a"}}); !errors.Is(err, huedex.ErrInvalid) {
		t.Errorf("a bad glob gave %v", err)
	}
}

func TestOverlappingFoldersGiveNoDoubleHits(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("a.png", "inner/b.png", "other/c.png", "innermost.png")
	l.sync(counts{Added: 1}, l.path("inner"))
	l.sync(counts{Added: 3, Unchanged: 1}, l.root, l.path("other"), l.root)
	l.sync(counts{Unchanged: 1}, l.path("other"))
	l.has("a.png", "inner/b.png", "other/c.png", "innermost.png")
	both := huedex.Filter{Folders: []string{l.path("inner"), l.path("other")}}
	same(t, []string{"inner/b.png", "other/c.png"}, l.passing(both))

	for _, folder := range []string{"inner", "other"} {
		removed, err := l.Remove(t.Context(), l.path(folder))
		must(t, err)
		same(t, 1, removed)
	}
	l.sync(counts{Unchanged: 2})
	if _, err := l.Remove(t.Context(), l.path("typo")); !errors.Is(err, huedex.ErrNotFound) {
		t.Errorf("removing an unknown folder gave %v", err)
	}
	removed, err := l.Remove(t.Context(), l.root)
	must(t, err)
	same(t, 2, removed)
	l.has()
}

func TestMethodAddedLaterIsFilledIn(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("a.png", "b.png")
	l.sync(counts{Added: 2})
	_, err := l.Add(t.Context(), huedex.Upload{Key: "upload", Picture: huedex.Bytes(numbered(2))})
	must(t, err)
	q := huedex.Query{Like: []huedex.Source{huedex.Bytes(numbered(2))}, Method: "hist:bins=4x2x2,metric=l2"}
	_, err = l.Search(t.Context(), q)
	if lacking, ok := errors.AsType[*huedex.NotIndexedError](err); !ok || lacking.Spec != "hist:bins=4x2x2" {
		t.Fatalf("got %v", err)
	}

	l.open(huedex.WithMethods("hist:bins=4x2x2"))
	results, err := l.Search(t.Context(), q)
	must(t, err)
	same(t, 3, results.Uncovered)
	l.sync(counts{Updated: 3})
	same(t, "upload", l.found(q)[0])
	same(t, 3, len(l.found(huedex.Query{Like: q.Like, Method: "moments"})))
}

// interrupter is a codec that ends the run when it is given a file.
type interrupter context.CancelFunc

func (interrupter) Decodes(format string) bool { return format == "avif" }

func (cancel interrupter) Open(context.Context, string, []byte, int) (*picture.Source, error) {
	cancel()
	return nil, context.Canceled
}

func TestCancellationKeepsWhatWasDone(t *testing.T) {
	l := newLibrary(t, huedex.WithMethods("moments"), huedex.WithThreads(1))
	const count = 40
	for i := range count {
		l.write(fmt.Sprintf("%02d.png", i), numbered(i))
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	l.write("20.png", []byte("\x00\x00\x00\x14ftypavif\x00\x00\x00\x00avif"))
	l.open(huedex.WithThreads(1), huedex.WithDecoder(&picture.Decoder{Codecs: []picture.Codec{interrupter(cancel)}}))
	report, err := l.Sync(ctx, huedex.SyncOptions{Folders: []string{l.root}})
	if !errors.Is(err, context.Canceled) || report.Added != 20 {
		t.Fatalf("%+v, %v", report, err)
	}
	l.write("20.png", numbered(20))
	l.sync(counts{Added: count - 20, Unchanged: 20})
}
