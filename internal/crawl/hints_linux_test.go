package crawl

import (
	"os"
	"path/filepath"
	"testing"
)

func TestHints(t *testing.T) {
	dir, hints := t.TempDir(), NewHints()
	defer hints.Close()
	hints.Watch(dir)
	hints.Watch(filepath.Join(dir, "deleted"))
	if hints.Partial() {
		t.Fatal("a directory that is gone counts as one that cannot be watched")
	}
	if err := os.Mkdir(filepath.Join(dir, "new"), 0o700); err != nil {
		t.Fatal(err)
	}
	<-hints.Arrived
	if paths, lost := hints.Take(); lost || !paths[filepath.Join(dir, "new")] {
		t.Errorf("got %v, lost %v", paths, lost)
	}
}
