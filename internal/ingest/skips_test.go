package ingest

import (
	"testing"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
)

func kinds(report Report) (kinds []string) {
	for _, skipped := range report.Skipped {
		kinds = append(kinds, skipped.Kind)
	}
	return kinds
}

func TestSkipForALimitIsTriedAgain(t *testing.T) {
	l := newLibrary(t)
	l.write(1, "a.png")
	l.settle("a.png")
	l.Decoder = &picture.Decoder{MaxBytes: 10}
	same(t, []string{tooLarge}, kinds(l.sync()))
	l.Decoder = &picture.Decoder{}
	same(t, Report{Added: 1}, l.sync())
}

func TestSkipOfTheFirstReleaseIsTriedAgain(t *testing.T) {
	l := newLibrary(t)
	l.sync()
	l.write(1, "a.png")
	l.settle("a.png")
	stat, err := crawl.StatFile(l.path("a.png"))
	must(t, err)
	skip := store.Skip{Folder: 1, Key: "a.png", Stamp: stat.Stamp ^ 1, Kind: "damaged"}
	_, err = l.Store.Apply(t.Context(), &store.Batch{Skips: []store.Skip{skip}})
	must(t, err)
	same(t, Report{Added: 1}, l.sync())
}

func TestVideosAndPDFsAreCounted(t *testing.T) {
	l := newLibrary(t)
	l.save("a.MOV", []byte("\x00\x00\x00\x14ftypqt  \x00\x00\x00\x00qt  "))
	l.save("b.pdf", []byte("%PDF-1.7\n"))
	l.save("c.txt", []byte("notes"))
	l.settle("c.txt")
	for range 2 {
		same(t, []string{"video", "PDF"}, kinds(l.sync()))
	}
}
