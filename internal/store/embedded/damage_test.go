package embedded

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/segment"
	"github.com/huedex/huedex/internal/store/storetest"
)

func closedIndex(t *testing.T) (string, *storetest.Model) {
	s := openAt(t, t.TempDir())
	model := modeled(t, s, storetest.NewModel(), uploads(0, 64), uploads(62, 4),
		&store.Batch{Delete: []store.ID{5}, Gone: []store.ID{9}})
	check(t, s.Close())
	return s.dir, model
}

func flipBit(t *testing.T, path string, offset, bit int) {
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	check(t, err)
	b := make([]byte, 1)
	_, err = f.ReadAt(b, int64(offset))
	check(t, err)
	_, err = f.WriteAt([]byte{b[0] ^ 1<<bit}, int64(offset))
	check(t, errors.Join(err, f.Close()))
}

// mend repairs an index, and returns how many pictures lost a descriptor. It puts
// those back, as indexing would; then nothing at all may differ from the model.
func mend(t *testing.T, s *diskStore, model *storetest.Model) (found bool, lost int) {
	t.Helper()
	if err := model.Verify(t.Context(), s, storetest.NewRandom(1)); err != nil && !errors.Is(err, store.ErrDamaged) {
		t.Fatalf("damage gave a wrong answer: %v", err)
	}
	seen, err := s.Check(t.Context(), false)
	check(t, err)
	problems, err := s.Check(t.Context(), true)
	check(t, err)
	if len(problems) != len(seen) {
		t.Fatalf("checking found %v, but repairing %v", seen, problems)
	}
	for i := range problems {
		if seen[i].Repaired || !problems[i].Repaired {
			t.Fatalf("checking found %v, and repairing %v", seen[i], problems[i])
		}
	}
	var batch store.Batch
	for _, missing := range []bool{false, true} {
		lacking := store.Listing{Filter: store.Lacks{Column: storetest.Column(0)}, Missing: missing, Limit: 1000}
		for page, err := range store.Pages(t.Context(), s, lacking) {
			check(t, err)
			for _, r := range page {
				descriptors := storetest.Upload("", r.Hash[0]).Descriptors
				batch.Puts = append(batch.Puts, store.Put{Record: r, Restore: true, Descriptors: descriptors})
			}
		}
	}
	apply(t, s, &batch)
	verify(t, s, model)
	return len(problems) > 0, len(batch.Puts)
}

func TestDamageToEachSectionIsFoundAndMended(t *testing.T) {
	t.Parallel()
	original, model := closedIndex(t)
	s := openAt(t, original)
	size := s.current.parts[0].Size()
	spans := s.current.parts[0].Columns[0].Spans()
	check(t, s.Close())
	// Nearly every section is longer than the step. The records are one long one.
	for offset := 0; offset < size; offset += 61 * stride() {
		if 200 < offset && offset < 2800 {
			continue
		}
		dir := copyOf(t, original)
		flipBit(t, segmentFiles(t, dir)[0], offset, 4)
		s := openWith(t, dir, testOptions, quickDisk{})
		found, lost := mend(t, s, model)
		check(t, s.Close())
		within := func(span segment.Span) bool { return span.From <= offset && offset < span.To }
		if (lost > 0) != within(spans[1]) || !found && slices.ContainsFunc(spans[:], within) {
			t.Errorf("damage at byte %d: found %t, %d descriptors lost", offset, found, lost)
		}
	}
}

func TestALostSegmentFileCostsOnlyDescriptors(t *testing.T) {
	original, model := closedIndex(t)
	another, _ := closedIndex(t)
	for name, spoil := range map[string]func(string) error{
		"absent":    os.Remove,
		"empty":     func(path string) error { return os.Truncate(path, 0) },
		"cut short": func(path string) error { return os.Truncate(path, 1000) },
		"another's": func(path string) error { return os.Rename(segmentFiles(t, another)[0], path) },
	} {
		t.Run(name, func(t *testing.T) {
			dir := copyOf(t, original)
			check(t, spoil(segmentFiles(t, dir)[0]))
			s := openAt(t, dir)
			if err := model.Verify(t.Context(), s, storetest.NewRandom(1)); !errors.Is(err, store.ErrDamaged) {
				t.Fatalf("got %v", err)
			}
			if _, lost := mend(t, s, model); lost != 61 {
				t.Errorf("%d descriptors lost, want the file's 61", lost)
			}
		})
	}
}

func TestBlocksAreVerifiedWhenFirstRead(t *testing.T) {
	s := openAt(t, t.TempDir())
	apply(t, s, uploads(0, 5000))
	from := s.current.parts[0].Columns[0].Spans()[1].From
	flipBit(t, segmentFiles(t, s.dir)[0], from+3*4999, 4)
	read := func(id store.ID) error {
		_, err := store.Read(t.Context(), s, func(v store.View) ([][]byte, error) {
			return v.Descriptors(id, []store.Column{storetest.Column(0)})
		})
		return err
	}
	check(t, read(1))
	wantError(t, read(5000), "damaged", "checksum", filepath.Base(segmentFiles(t, s.dir)[0]))
	// The last block has the rows from 4,096 on.
	problems, err := s.Check(t.Context(), true)
	wantError(t, fmt.Errorf("%v %w", problems, err), "lost a descriptor: 904 true")
}

func TestAFaultUnderAMappingIsAnError(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows lets nobody shorten a mapped file")
	}
	s := openAt(t, t.TempDir())
	apply(t, s, uploads(0, 17000))
	apply(t, s, uploads(17000, 17000))
	search := func(view store.View) error {
		_, err := view.Search(store.Plan{Selection: scored, Top: 200, Threads: 2})
		return err
	}
	check(t, s.View(t.Context(), search))
	for _, path := range segmentFiles(t, s.dir) {
		check(t, os.Truncate(path, 0))
	}
	for range 20 {
		if err := s.View(t.Context(), search); !errors.Is(err, store.ErrDamaged) {
			t.Fatalf("Search gave %v", err)
		}
	}
	if _, err := s.Apply(t.Context(), uploads(0, 1)); !errors.Is(err, store.ErrDamaged) {
		t.Fatalf("Apply gave %v", err)
	}
}

func TestDamageWithinTheCatalog(t *testing.T) {
	original, model := closedIndex(t)
	spoiled := func(statement string) *diskStore {
		s := openAt(t, copyOf(t, original))
		_, err := s.catalog.Exec(statement)
		check(t, err)
		return s
	}
	for statement, want := range map[string]int{
		`DELETE FROM ledgers`:                                              0,
		`UPDATE ledgers SET records = substr(records, 2)`:                  0,
		`UPDATE segments SET inline = substr(inline, 2) WHERE inline > ''`: 4,
	} {
		if found, lost := mend(t, openAt(t, spoiled(statement).dir), model); !found || lost != want {
			t.Errorf("%s: found %t, %d descriptors lost", statement, found, lost)
		}
	}
}
