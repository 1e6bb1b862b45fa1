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
	if added := destination.add(huedex.Upload{Key: "later", Picture: huedex.Bytes(numbered(501))}); added.ID <= deleted.ID {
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
