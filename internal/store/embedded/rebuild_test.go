package embedded

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/storetest"
)

var flips = flag.Int("flips", 24, "the number of bits to flip in each kind of index, one at a time")

// usedIndex has tagged files and uploads, in segment files and inline, of which
// some were retagged, moved, deleted or lost. It has skips and notes too.
func usedIndex(t *testing.T) *diskStore {
	s := openWith(t, t.TempDir(), testOptions, quickDisk{})
	for _, batch := range []*store.Batch{uploads(0, 90), uploads(80, 70), uploads(150, 20)} {
		batch.Folders = []store.Folder{{Path: "/photos"}}
		for i := range batch.Puts[1:] {
			batch.Puts[1+i].Record.Folder = 1
		}
		apply(t, s, batch)
	}
	apply(t, s, &store.Batch{
		Tags:   []store.TagChange{{ID: 3, Set: store.Tags{"client": {{Text: "Acme"}}}}, {ID: 100, Clear: true}},
		Delete: []store.ID{5, 160},
		Gone:   []store.ID{9, 161},
		Skips:  []store.Skip{{Folder: 1, Key: "a.raw", Kind: "RAW"}},
		Notes:  []store.Note{{Kind: "name", Key: "brand", Value: []byte("red")}},
	})
	return s
}

func closed(t *testing.T, s *diskStore) string {
	check(t, s.Close())
	return s.dir
}

// recordsIn lists the present pictures, and then the missing ones.
func recordsIn(t *testing.T, s *diskStore) (records []store.Record) {
	t.Helper()
	for _, missing := range []bool{false, true} {
		for page, err := range store.Pages(t.Context(), s, store.Listing{Missing: missing, Limit: 1000}) {
			check(t, err)
			records = append(records, page...)
		}
	}
	return records
}

// repaired repairs an index, requires that it can then be written, and returns what was not recovered.
func repaired(t *testing.T, dir string) (s *diskStore, losses string) {
	t.Helper()
	s = openWith(t, dir, testOptions, quickDisk{})
	problems, err := s.Check(t.Context(), true)
	check(t, err)
	for _, problem := range problems {
		if !problem.Repaired {
			losses += problem.Description + "\n"
		}
	}
	apply(t, s, &store.Batch{Notes: []store.Note{{Kind: "test", Value: []byte("a")}}})
	problems, err = s.Check(t.Context(), false)
	check(t, err)
	for _, problem := range problems {
		if !strings.Contains(losses, problem.Description) {
			t.Errorf("after the repair: %s", problem.Description)
		}
	}
	return s, losses
}

// usedBytes lists the offsets of the bytes that are not within a run of zeros.
func usedBytes(data []byte) (offsets []int) {
	for i := range data {
		if slices.Max(data[max(0, i-2):min(len(data), i+3)]) > 0 {
			offsets = append(offsets, i)
		}
	}
	return offsets
}

func TestEveryTagSurvivesOneFlippedBit(t *testing.T) {
	killed := usedIndex(t)
	check(t, killed.Tidy(t.Context()))
	for name, c := range map[string]struct{ dir, file string }{
		"catalog":  {closed(t, usedIndex(t)), catalogFile},
		"log":      {copyOf(t, killed.dir), logFile},
		"format 1": {"../../../testdata/released/format-1", catalogFile},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want := recordsIn(t, openWith(t, copyOf(t, c.dir), store.Options{}, quickDisk{}))
			data, err := os.ReadFile(filepath.Join(c.dir, c.file))
			check(t, err)
			used := usedBytes(data)
			r := rand.New(rand.NewPCG(1, 2))
			for try := range *flips / stride() {
				offset, bit := used[r.IntN(len(used))], r.IntN(8)
				// Every other try hits the start of a page, which is small but says where all else is.
				if try%2 == 0 && c.file == catalogFile {
					offset = r.IntN(len(data)/pageSize)*pageSize + r.IntN(14)
				}
				if try == 0 {
					// This one makes SQLite refuse to write.
					offset, bit = 18, 0
				}
				t.Run(fmt.Sprintf("byte %d bit %d", offset, bit), func(t *testing.T) {
					dir := copyOf(t, c.dir)
					flipBit(t, filepath.Join(dir, c.file), offset, bit)
					s, losses := repaired(t, dir)
					requireTags(t, recordsIn(t, s), want, losses)
				})
			}
		})
	}
}

// requireTags wants the same records or, if a loss was reported, at least the same tags.
func requireTags(t *testing.T, got, want []store.Record, losses string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" && !strings.Contains(losses, "list of deletions") {
		t.Errorf("after the losses %q: %s", losses, diff)
	}
	for _, record := range want {
		same := func(r store.Record) bool { return r.ID == record.ID && r.Tags.Equal(record.Tags) }
		if !slices.ContainsFunc(got, same) {
			t.Fatalf("the tags of %q are lost: %s", record.Key, losses)
		}
	}
}

func TestRowsOfTheCatalogAreRebuiltWhole(t *testing.T) {
	original := closed(t, usedIndex(t))
	want := storetest.Contents(t, openAt(t, copyOf(t, original)))
	for _, statement := range []string{
		`UPDATE state SET data = x''`, `UPDATE state SET format = 3`, `DROP TABLE state`,
		`UPDATE segments SET layout = marks`, `UPDATE segments SET marks = NULL`, `DELETE FROM segments`,
		`UPDATE segments SET name = name / 2`, `UPDATE copies SET id = id + 1`, `UPDATE notes SET key = 'other'`,
		`ALTER TABLE skips RENAME reason TO reasnn`, `UPDATE skips SET kind = 'RAX'`,
	} {
		s := openAt(t, copyOf(t, original))
		_, err := s.catalog.Exec(statement)
		check(t, err)
		if problems, err := s.Check(t.Context(), false); err != nil || len(problems) != 1 {
			t.Errorf("%s: Check gave %v, %v", statement, problems, err)
		}
		s, losses := repaired(t, closed(t, s))
		if diff := cmp.Diff(want, storetest.Contents(t, s)); diff+losses != "" {
			t.Errorf("%s: %s%s", statement, losses, diff)
		}
	}
}

func TestARuinedCatalogIsKeptAndItsLossesAreNamed(t *testing.T) {
	original := closed(t, usedIndex(t))
	want := recordsIn(t, openAt(t, copyOf(t, original)))
	const wantLosses = `notes of the kind "name" that are lost: 1 of 1
the reduced copy of key:0 (id:1) is damaged or lost; add or import that picture again
the reduced copy of key:80 (id:91) is damaged or lost; add or import that picture again
the reduced copy of key:150 (id:152) is damaged or lost; add or import that picture again
`
	for name, content := range map[string][]byte{"absent": nil, "empty": {}, "text": []byte("not a database at all")} {
		t.Run(name, func(t *testing.T) {
			dir := copyOf(t, original)
			check(t, os.Remove(filepath.Join(dir, catalogFile)))
			if content != nil {
				check(t, os.WriteFile(filepath.Join(dir, catalogFile), content, 0o600))
			}
			requireUnchanged := unchanged(t, dir)
			bystander := openAt(t, dir)
			if err := bystander.View(t.Context(), nil); !errors.Is(err, store.ErrDamaged) {
				t.Errorf("before the repair: %v", err)
			}
			requireUnchanged()

			_, losses := repaired(t, dir)
			if diff := cmp.Diff(want, recordsIn(t, bystander)) + cmp.Diff(wantLosses, losses); diff != "" {
				t.Error(diff)
			}
			kept, _ := filepath.Glob(filepath.Join(dir, "damaged-*", catalogFile))
			if content != nil && len(kept) != 1 {
				t.Errorf("the damaged catalog is at %v", kept)
			}
		})
	}
}

func TestSegmentFilesAloneGiveTheirTags(t *testing.T) {
	s := openAt(t, t.TempDir())
	batch := uploads(0, 300)
	batch.Folders = []store.Folder{{Path: "/photos"}}
	for i := range batch.Puts {
		batch.Puts[i].Record.Folder = 1
	}
	apply(t, s, batch)
	want := recordsIn(t, s)
	check(t, errors.Join(s.Close(), os.Remove(s.path(catalogFile)), os.Remove(s.path(spareFile))))
	s, losses := repaired(t, s.dir)
	wantError(t, errors.New(losses), "methods and notes are lost", "huedex relocate", "300 pictures")
	if diff := cmp.Diff(want, recordsIn(t, s)); diff != "" {
		t.Error(diff)
	}
}

func TestCommitsAfterTheSpareAreRecoveredFromTheirRows(t *testing.T) {
	s := usedIndex(t)
	s.saveSpare(0)
	cleared := []store.TagChange{{ID: 3, Clear: true}, {ID: 4, Clear: true}}
	apply(t, s, &store.Batch{Tags: cleared, Delete: []store.ID{7}})
	want := recordsIn(t, s)
	_, err := s.catalog.Exec(`DELETE FROM state`)
	check(t, err)
	s, losses := repaired(t, copyOf(t, s.dir))
	wantError(t, errors.New(losses), "last commits")
	requireTags(t, recordsIn(t, s), want, "")
}

func TestAWriterFollowsARepairByAnother(t *testing.T) {
	writer := usedIndex(t)
	writer.saveSpare(0)
	_, err := writer.catalog.Exec(`UPDATE skips SET kind = 'RAX'`)
	check(t, err)
	other, _ := repaired(t, writer.dir)
	apply(t, writer, uploads(500, 1))
	if diff := cmp.Diff(recordsIn(t, writer), recordsIn(t, openAt(t, other.dir))); diff != "" {
		t.Error(diff)
	}
}

func TestNothingIsReplacedWhenNothingSurvives(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, catalogFile), []byte("not a database at all"), 0o600))
	_, err := openAt(t, dir).Check(t.Context(), true)
	wantError(t, err, "restore a backup")
	if got := filesIn(t, dir)[catalogFile]; got != "not a database at all" {
		t.Errorf("the catalog became %.30q", got)
	}
}
