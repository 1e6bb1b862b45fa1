package ingest

import (
	"context"
	"testing"
	"time"

	"github.com/huedex/huedex/internal/store"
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

func TestWatchJoinsTheHalvesOfAMoveToAnotherDrive(t *testing.T) {
	l := newLibrary(t)
	l.write(1, "old/moved.png")
	l.write(2, "old/retagged.png")
	l.write(3, "old/backed up.png", "backed up.png")
	l.write(4, "late.png")
	l.sync()
	l.tag("old/moved.png", "old/retagged.png", "old/backed up.png", "late.png")
	id := l.pictures()["old/moved.png"].ID
	var copies recentCopies
	pass := func() {
		scopes, err := l.register(t.Context(), Request{})
		must(t, err)
		copies.expire()
		_, err = (&run{Pipeline: l.Pipeline, copies: &copies}).sync(t.Context(), scopes)
		must(t, err)
	}
	l.write(1, "export.png", "new/moved.png")
	l.write(2, "new/retagged.png")
	l.write(4, "new/late.png")
	pass()
	l.tag("new/retagged.png")
	l.remove("old")
	pass()
	copies.last = time.Now().Add(-2 * copyRest)
	l.remove("late.png")
	pass()
	l.has(notes{"new/moved.png": "old/moved.png", "export.png": "", "new/retagged.png": "new/retagged.png", "backed up.png": "", "new/late.png": ""})
	if got := l.pictures()["new/moved.png"].ID; got != id {
		t.Errorf("the id %d became %d", id, got)
	}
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
	settle()
	slow := *l.Pipeline
	slow.Store = &overtaken{l.Store, func() {
		if _, err := l.Sync(t.Context(), Request{Folders: []string{l.path("z")}}); err != nil {
			t.Error(err)
		}
	}}
	_, err := slow.Sync(t.Context(), Request{})
	must(t, err)
	l.has(notes{"b.png": "", "z/a.png": "a.png", "z/b.png": "b.png", "z/c.png": ""})
}

// settle waits until the files' stamps can be trusted.
func settle() { time.Sleep(30 * time.Millisecond) }
