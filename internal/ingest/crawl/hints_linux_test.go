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

func TestHintsFollowARenamedDirectory(t *testing.T) {
	dir, hints := t.TempDir(), NewHints()
	defer hints.Close()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	// await returns the first hint that has a name.
	await := func(name string) string {
		for {
			<-hints.Arrived
			paths, _ := hints.Take()
			for path := range paths {
				if filepath.Base(path) == name {
					return path
				}
			}
		}
	}
	must(os.MkdirAll(dir+"/old/inner", 0o700))
	for _, key := range []string{"", "/old", "/old/inner"} {
		hints.Watch(dir + key)
	}
	must(os.Rename(dir+"/old", dir+"/new"))
	await("new")
	hints.Watch(dir + "/new/inner")
	must(os.WriteFile(dir+"/new/inner/a.png", nil, 0o600))
	if got, want := await("a.png"), dir+"/new/inner/a.png"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
