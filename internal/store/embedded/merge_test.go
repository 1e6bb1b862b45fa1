package embedded

import (
	"slices"
	"testing"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/segment"
	"github.com/huedex/huedex/internal/store/storetest"
	"github.com/huedex/huedex/method"
)

func TestStaleAcceleratorsAreIgnoredThenRebuilt(t *testing.T) {
	old := openAt(t, t.TempDir())
	model := modeled(t, old, storetest.NewModel(), uploads(0, 300))
	s := openWith(t, old.dir, store.Options{Resolve: storetest.Resolver(1)}, osDisk{})
	r := storetest.NewRandom(1)
	r.AcceleratorVersion = 1
	for want := range 2 {
		if got := s.current.parts[0].Columns[0].AcceleratorVersion; got != want {
			t.Errorf("accelerator version %d, want %d", got, want)
		}
		for range 5 {
			check(t, model.Verify(t.Context(), s, r))
		}
		check(t, s.Tidy(t.Context()))
	}
}

func TestCommitsDuringAMergeSurviveIt(t *testing.T) {
	other := openAt(t, t.TempDir())
	model := modeled(t, other, storetest.NewModel(), uploads(0, 70), uploads(70, 70), uploads(140, 70),
		uploads(210, 70), uploads(280, 70), &store.Batch{Gone: []store.ID{3}})
	back, merges := uploads(2, 1), 0
	back.Puts[0].Record.ID, back.Puts[0].Descriptors = 3, nil
	s := openWith(t, other.dir, testOptions, newHookedDisk(func(operation, _ string) error {
		if operation == "sync" {
			merges++
			if merges == 1 {
				model = modeled(t, other, model, back, uploads(70, 70), &store.Batch{
					Delete: []store.ID{1}, Gone: []store.ID{2}, Tags: []store.TagChange{{ID: 4, Clear: true}},
					AddColumns: []store.Column{storetest.Column(1)},
				})
			}
		}
		return nil
	}))
	check(t, s.Tidy(t.Context()))
	if merges == 0 {
		t.Error("nothing was merged")
	}
	verify(t, s, model)
}

func TestAReaderTriesAgainWhenASegmentIsMergedAway(t *testing.T) {
	writer := openAt(t, t.TempDir())
	model := storetest.NewModel()
	for i := range 4 {
		model = modeled(t, writer, model, uploads(i*70, 70))
	}
	// The merge falls between the reader's look at the catalog and its opening of the first file.
	reader := openWith(t, writer.dir, testOptions, newHookedDisk(func(string, string) error {
		return writer.Tidy(t.Context())
	}))
	verify(t, reader, model)
	if parts := len(reader.current.parts); parts != 1 {
		t.Errorf("the reader has %d segments, want the merged one", parts)
	}
}

func TestASmallCommitKeepsWhatReadersHave(t *testing.T) {
	writer := openAt(t, t.TempDir())
	model := modeled(t, writer, storetest.NewModel(), uploads(0, 70), uploads(70, 70))
	reader := openAt(t, writer.dir)
	verify(t, reader, model)
	before := reader.current
	verify(t, reader, modeled(t, writer, model, uploads(0, 1)))
	if after := reader.current.parts; after[0].source != before.parts[0].source || after[1] != before.parts[1] {
		t.Error("unchanged segments were loaded again")
	}
	// A snapshot that is current answers without the catalog.
	check(t, reader.catalog.Close())
	_, err := store.Read(t.Context(), reader, func(v store.View) ([]store.Record, error) {
		return v.Records([]store.ID{1, 99})
	})
	check(t, err)
}

func TestSegmentsStayFewAndSpaceComesBack(t *testing.T) {
	t.Parallel()
	s := openWith(t, t.TempDir(), testOptions, quickDisk{})
	for i := range 400 / stride() {
		batch := uploads(i*5, 5)
		batch.Delete = []store.ID{store.ID(i*7%(i*5+1) + 1)}
		apply(t, s, batch)
		check(t, s.Tidy(t.Context()))
		if parts := len(s.current.parts); parts > 14 {
			t.Fatalf("%d segments after %d commits", parts, i)
		}
	}
	apply(t, s, &store.Batch{DropColumns: []store.Column{storetest.Column(0)}})
	check(t, s.Tidy(t.Context()))
	for _, p := range s.current.parts {
		if len(p.Columns) > 0 || p.liveCount*4 < p.Count*3 {
			t.Errorf("a segment keeps %d columns, and %d rows for %d pictures", len(p.Columns), p.Count, p.liveCount)
		}
	}
	apply(t, s, &store.Batch{DropFolders: []store.FolderID{store.Uploads}})
	if files := segmentFiles(t, s.dir); len(files) > 0 || len(s.current.parts) > 0 {
		t.Errorf("an empty index has %v", files)
	}
}

func TestMergingCopiesAPictureOnlyAFewTimes(t *testing.T) {
	const pictures = 1_000_000
	s, latest := &diskStore{}, emptySnapshot()
	add := func(rows int) {
		latest.parts = append(latest.parts, newPart(&source{Layout: &segment.Layout{Count: rows}}, marks{}))
	}
	for batch, mostCopies := range map[int]float64{64: 5.5, 300: 4.5, 4096: 2, 70000: 0} {
		latest.parts = nil
		copies := 0
		for added := 0; added < pictures; added += batch {
			add(batch)
			for sources := s.nextMerge(latest); sources != nil; sources = s.nextMerge(latest) {
				rows := 0
				for _, source := range sources {
					rows += source.Count
					latest.parts = slices.DeleteFunc(latest.parts, func(p *part) bool { return p == source })
				}
				add(rows)
				if rows > method.MaxSegmentRows {
					t.Fatalf("a segment of %d rows", rows)
				}
				copies += rows
			}
			if len(latest.parts) > 30 {
				t.Fatalf("%d segments for %d pictures in batches of %d", len(latest.parts), added, batch)
			}
		}
		if each := float64(copies) / pictures; each > mostCopies {
			t.Errorf("batches of %d are copied %.1f times", batch, each)
		}
	}
}
