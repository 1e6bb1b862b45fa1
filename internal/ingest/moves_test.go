package ingest

import (
	"context"
	"fmt"
	"testing"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method/moments"
)

func TestTagsStayWithAnEditedFileThatHasABackup(t *testing.T) {
	for _, backup := range []string{"a.png_original", "a.png~", "a.png.bak"} {
		l := newLibrary(t)
		l.write(1, "a.png")
		l.sync()
		l.tag("a.png")
		l.move("a.png", backup)
		l.write(2, "a.png")
		l.sync()
		l.has(notes{"a.png": "a.png", backup: ""})
		l.move(backup, "a.png")
		l.sync()
		l.has(notes{"a.png": "a.png"})
	}
}

func TestTagsFollowAMovedFileRatherThanItsNewCopy(t *testing.T) {
	l := newLibrary(t)
	l.write(1, "b/a.png")
	l.sync()
	l.tag("b/a.png")
	l.write(1, "backup/a.png")
	l.move("b/a.png", "z.png")
	l.sync()
	l.has(notes{"backup/a.png": "", "z.png": "b/a.png"})
}

func TestTagsOfEqualFilesFollowTheirNamesToAnotherDrive(t *testing.T) {
	l := newLibrary(t)
	l.write(1, "old/b.png")
	l.sync()
	l.write(1, "old/a.png")
	l.sync()
	l.tag("old/a.png", "old/b.png")
	l.write(1, "export.png", "new/a.png", "new/b.png")
	l.remove("old")
	l.sync()
	l.has(notes{"export.png": "", "new/a.png": "old/a.png", "new/b.png": "old/b.png"})
}

func TestTagsStayThroughEdits(t *testing.T) {
	for name, c := range map[string]struct {
		edit func(*library)
		want notes
	}{
		"export moved over it": {func(l *library) {
			l.write(2, "export.png")
			l.sync()
			l.move("export.png", "a.png")
		}, notes{}},
		"rsync": {func(l *library) {
			l.write(2, ".a.png.Xy12Zq")
			l.sync()
			l.move(".a.png.Xy12Zq", "a.png")
		}, notes{}},
		"copied, then edited": {func(l *library) {
			l.write(1, "a-copy.png")
			l.replace("a.png", gray(2, ""))
		}, notes{"a-copy.png": ""}},
		"deleted, and back edited": {func(l *library) {
			l.remove("a.png")
			l.sync()
			l.write(2, "a.png")
		}, notes{}},
		"damaged for a while, beside a copy": {func(l *library) {
			l.write(1, "a-copy.png")
			l.sync()
			l.save("a.png", nil)
			l.sync()
			l.write(2, "a.png")
		}, notes{"a-copy.png": ""}},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLibrary(t)
			l.describeWith(moments.Definition)
			l.save("keep.txt", nil)
			l.write(1, "a.png")
			l.sync()
			l.tag("a.png")
			id := l.pictures()["a.png"].ID
			c.edit(l)
			report := l.sync()
			c.want["a.png"] = "a.png"
			l.has(c.want)
			same(t, [2]int{1, 0}, [2]int{report.Updated, report.Missing})
			same(t, id, l.pictures()["a.png"].ID)
			same(t, hashOf(gray(2, "")), l.pictures()["a.png"].Hash)
			same(t, Report{Unchanged: len(c.want)}, l.sync())
		})
	}
}

func TestTagsFollowACopyOnceTheOriginalIsDeleted(t *testing.T) {
	l := newLibrary(t)
	l.write(1, "old/moved.png")
	l.write(2, "old/retagged.png")
	l.write(3, "old/backed up.png", "backed up.png")
	l.write(4, "old/untagged.png")
	l.write(5, "old/duplicate.png", "original.png")
	l.sync()
	l.tag("old/moved.png", "old/retagged.png", "old/backed up.png")
	before := l.pictures()
	l.write(1, "export.png", "new/moved.png")
	l.write(2, "new/retagged.png")
	l.write(4, "new/untagged.png")
	l.sync()
	l.tag("new/retagged.png")
	l.remove("old")
	same(t, Report{Moved: 3, Missing: 2, Unchanged: 6}, l.sync())
	l.has(notes{
		"new/moved.png": "old/moved.png", "export.png": "", "new/retagged.png": "new/retagged.png",
		"backed up.png": "old/backed up.png", "new/untagged.png": "", "original.png": "",
	})
	for now, then := range map[string]string{
		"new/moved.png": "old/moved.png", "new/untagged.png": "old/untagged.png",
		"backed up.png": "backed up.png", "original.png": "original.png",
	} {
		same(t, before[then].ID, l.pictures()[now].ID)
	}
}

func TestManyIdenticalFilesKeepTheirOwnTags(t *testing.T) {
	const count = 300
	l := newLibrary(t)
	name := func(dir string, i int) string { return fmt.Sprintf("%s/%d/cover.png", dir, i) }
	var names []string
	for i := range count {
		names = append(names, name("first", i))
	}
	l.write(1, names...)
	l.sync()
	l.tag(names...)
	check := func(dir string) {
		t.Helper()
		same(t, Report{Moved: count}, l.sync())
		want := notes{}
		for i := range count {
			want[name(dir, i)] = names[i]
		}
		l.has(want)
	}
	l.move("first", "renamed")
	check("renamed")
	// Each copy may get the inode of the file that was deleted just before it.
	for i := range count {
		l.write(1, name("copied", i))
		l.remove(name("renamed", i))
	}
	check("copied")
}

func TestOlderPictureMovedOverAnotherTakesItsTagsOnlyIfItIsTheSameShot(t *testing.T) {
	l := newLibrary(t)
	l.save("1 export.png", gray(1, monday))
	l.write(2, "2 other.png")
	l.save("a.png", gray(3, monday))
	l.write(4, "b.png")
	l.sync()
	l.tag("a.png", "b.png")
	l.move("1 export.png", "a.png")
	l.move("2 other.png", "b.png")
	same(t, Report{Updated: 1, Moved: 1, Missing: 1}, l.sync())
	l.has(notes{"a.png": "a.png", "b.png": ""})
}

func TestDeletedPicturesWithoutTagsDoNotGetInTheWay(t *testing.T) {
	l := newLibrary(t)
	l.write(1, "export.png")
	l.write(2, "old/copy.png")
	l.sync()
	l.write(3, "a.png")
	l.write(2, "b.png")
	l.sync()
	l.tag("a.png", "b.png")
	for _, name := range []string{"export.png", "old", "b.png"} {
		l.remove(name)
	}
	l.sync()
	l.write(4, "export.png")
	l.write(2, "new/copy.png")
	l.sync()
	l.move("export.png", "a.png")
	l.sync()
	l.has(notes{"a.png": "a.png", "new/copy.png": "b.png"})
}

func TestRenumberingDoesNotPassTagsOn(t *testing.T) {
	l := newLibrary(t)
	for i := 1; i <= 3; i++ {
		l.write(i, fmt.Sprint(i, ".png"))
	}
	l.sync()
	l.tag("1.png")
	l.move("2.png", "1.png")
	l.move("3.png", "2.png")
	same(t, Report{Moved: 2, Missing: 1}, l.sync())
	l.has(notes{"1.png": "", "2.png": ""})
}

func TestAnotherCardDoesNotInheritTags(t *testing.T) {
	l := newLibrary(t)
	l.describeWith(moments.Definition)
	swap := func() {
		l.move("card", "hand")
		l.move("drawer", "card")
		l.move("hand", "drawer")
	}
	l.write(1, "card/1.png")
	l.write(2, "card/2.png")
	l.write(3, "drawer/1.png")
	l.sync("card")
	l.tag("card/1.png", "card/2.png")
	swap()
	same(t, Report{Added: 1, Missing: 2}, l.sync("card"))
	l.write(4, "card/2.png")
	l.sync("card")
	l.has(notes{"card/1.png": "", "card/2.png": ""})
	swap()
	same(t, Report{Updated: 2, Missing: 2}, l.sync("card"))
	l.has(notes{"card/1.png": "card/1.png", "card/2.png": "card/2.png"})
}

func TestRestoredFolderIsNotAnotherCard(t *testing.T) {
	l := newLibrary(t)
	l.write(1, "photos/a.png", "restored/a.png")
	l.write(2, "photos/edited.png")
	l.write(3, "restored/edited.png")
	l.sync("photos")
	l.tag("photos/edited.png")
	l.remove("photos")
	l.move("restored", "photos")
	same(t, Report{Updated: 1, Unchanged: 1}, l.sync("photos"))
	l.has(notes{"photos/a.png": "", "photos/edited.png": "photos/edited.png"})
}

func TestCameraDatesTellShotsOfOneName(t *testing.T) {
	l := newLibrary(t)
	l.describeWith(moments.Definition)
	names := []string{"edited.png", "redated.png", "reused.png", "archived.png"}
	for i, name := range names {
		l.save(name, gray(10*i, monday))
	}
	l.save("archive/archived.png", gray(30, monday))
	l.sync()
	l.tag(names...)
	l.replace("edited.png", gray(100, monday))
	l.replace("redated.png", gray(10, friday))
	l.replace("reused.png", gray(120, friday))
	l.replace("archived.png", gray(130, friday))
	same(t, Report{Added: 2, Updated: 2, Moved: 1, Missing: 1, Unchanged: 1}, l.sync())
	l.has(notes{
		"edited.png": "edited.png", "redated.png": "redated.png", "reused.png": "",
		"archived.png": "", "archive/archived.png": "archived.png",
	})
}

// overtaken is a store on which another writer acts right after a directory's entries were first read.
type overtaken struct {
	store.Store
	other func()
}

type overtakenView struct {
	store.View
	store *overtaken
}

func (s *overtaken) View(ctx context.Context, read func(store.View) error) error {
	return s.Store.View(ctx, func(view store.View) error { return read(overtakenView{view, s}) })
}

func (v overtakenView) Files(folder store.FolderID, dir string) ([]store.File, error) {
	if other := v.store.other; other != nil {
		v.store.other = nil
		defer other()
	}
	return v.View.Files(folder, dir)
}

func TestMovesThatAnotherWriterFindsMeanwhileStay(t *testing.T) {
	l := newLibrary(t)
	l.write(1, "a.png")
	l.write(2, "b.png")
	l.write(3, "z/c.png")
	l.sync()
	l.tag("a.png", "b.png")
	l.move("a.png", "z/a.png")
	l.move("b.png", "z/b.png")
	l.write(4, "b.png")
	l.settle("b.png")
	slow := *l.Pipeline
	slow.Store = &overtaken{l.Store, func() {
		if _, err := l.Sync(t.Context(), Request{}); err != nil {
			t.Error(err)
		}
	}}
	_, err := slow.Sync(t.Context(), Request{})
	must(t, err)
	l.has(notes{"b.png": "", "z/a.png": "a.png", "z/b.png": "b.png", "z/c.png": ""})
}
