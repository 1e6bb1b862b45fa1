package huedex_test

import (
	"os"
	"testing"

	"github.com/huedex/huedex"
)

func TestCopyKeepsEverythingAndResumes(t *testing.T) {
	source, destination := newSmallLibrary(t), newLibrary(t)
	source.writeNumbered("a.png", "gone.png")
	source.sync(counts{Added: 2})
	source.tag("gone.png", "star", "1")
	source.addNumbered(100)
	must(t, os.Remove(source.path("gone.png")))
	source.sync(counts{Unchanged: 1, Missing: 1})
	deleted := source.add(huedex.Upload{Key: "deleted", Picture: huedex.Bytes(numbered(500))})
	_, err := source.Delete(t.Context(), huedex.Key("deleted"))
	must(t, err)

	copies := func(want huedex.CopyReport) {
		t.Helper()
		report, err := huedex.Copy(t.Context(), source.Index, destination.Index, nil)
		must(t, err)
		same(t, want, report)
		q := huedex.Query{Like: []huedex.Source{huedex.Key("7")}, Top: 200}
		original, err := source.Search(t.Context(), q)
		must(t, err)
		copied, err := destination.Search(t.Context(), q)
		must(t, err)
		same(t, original, copied)
	}
	copies(huedex.CopyReport{Copied: 102})
	source.tag("a.png", "new", "1")
	copies(huedex.CopyReport{Copied: 1, Unchanged: 101})

	destination.root = source.root
	same(t, source.record("gone.png"), destination.record("gone.png"))
	_, err = destination.Load(t.Context(), huedex.Key("7"), 8)
	must(t, err)
	if added := destination.add(huedex.Upload{Key: "later",
		Picture: huedex.Bytes(numbered(501))}); added.ID <= deleted.ID {
		t.Errorf("id %s was used again", added.ID)
	}
}

func TestCopyRefusesAnUnrelatedDestination(t *testing.T) {
	source, destination := newSmallLibrary(t), newSmallLibrary(t)
	source.addNumbered(2)
	destination.add(huedex.Upload{Key: "precious", Picture: huedex.Bytes(numbered(77))})
	if _, err := huedex.Copy(t.Context(), source.Index, destination.Index, nil); err == nil {
		t.Error("the copy went ahead")
	}
	destination.has("precious")
}

func TestCopyTakesNoNamesakeForAnEarlierCopy(t *testing.T) {
	for name, fill := range map[string]func(l *library, content []byte){
		"files": func(l *library, content []byte) {
			must(t, os.WriteFile(l.path("IMG_0001.png"), content, 0o644))
			l.sync(counts{Added: 1})
		},
		"keys": func(l *library, content []byte) { l.add(huedex.Upload{Key: "1", Picture: huedex.Bytes(content)}) },
	} {
		source, destination := newSmallLibrary(t), newSmallLibrary(t)
		fill(source, numbered(1))
		fill(destination, numbered(2))
		if _, err := huedex.Copy(t.Context(), source.Index, destination.Index, nil); err == nil {
			t.Errorf("%s: the copy went ahead", name)
		}
	}
}

func TestCopyFollowsAnEditOfEveryFile(t *testing.T) {
	source, destination := newSmallLibrary(t), newSmallLibrary(t)
	for i, change := range []counts{{Added: 1}, {Updated: 1}} {
		must(t, os.WriteFile(source.path("a.png"), append(numbered(i), make([]byte, 1000*i)...), 0o644))
		source.sync(change)
		report, err := huedex.Copy(t.Context(), source.Index, destination.Index, nil)
		must(t, err)
		same(t, huedex.CopyReport{Copied: 1}, report)
	}
}
