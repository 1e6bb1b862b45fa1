package identity

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex/internal/store"
)

// These cases have no file ids, as on a FAT card that was mounted anew. Package ingest tests the rest on real files.
func TestDecideWithoutFileIDs(t *testing.T) {
	left := func(id store.ID, key string, content byte, taken int64) Record {
		return Record{ID: id, Place: Place{Key: key}, Hash: store.Hash{content}, Taken: taken, State: Left}
	}
	seen := func(key string, content byte, taken int64) *File {
		return &File{Place: Place{Key: key}, Hash: store.Hash{content}, Taken: taken}
	}
	for name, c := range map[string]struct {
		records []Record
		files   []*File
		want    []Match
	}{
		"renumbered, with a new first file": {
			[]Record{left(1, "1.jpg", 'a', 0), left(2, "2.jpg", 'b', 0)},
			[]*File{seen("1.jpg", 'n', 0), seen("2.jpg", 'a', 0), seen("3.jpg", 'b', 0)},
			[]Match{{}, {Same: 1}, {Same: 2}},
		},
		"swapped": {
			[]Record{left(1, "1.jpg", 'a', 0), left(2, "2.jpg", 'b', 0)},
			[]*File{seen("1.jpg", 'b', 0), seen("2.jpg", 'a', 0)},
			[]Match{{Same: 2}, {Same: 1}},
		},
		"copied and then edited": {
			[]Record{left(1, "a.jpg", 'a', 7)},
			[]*File{seen("a.jpg", 'e', 7), seen("copy.jpg", 'a', 7)},
			[]Match{{Earlier: 1}, {}},
		},
		"archived, and its name used for another shot": {
			[]Record{left(1, "a.jpg", 'a', 7)},
			[]*File{seen("a.jpg", 'n', 8), seen("archive/a.jpg", 'a', 7)},
			[]Match{{}, {Same: 1}},
		},
		"replaced by a file with another date": {
			[]Record{left(1, "a.jpg", 'a', 7)},
			[]*File{seen("a.jpg", 'n', 8)},
			[]Match{{Earlier: 1, IfAlike: true}},
		},
		"identical files follow their paths": {
			[]Record{left(1, "old/x/a.jpg", 'a', 0), left(2, "old/y/a.jpg", 'a', 0), left(3, "old/b.jpg", 'a', 0)},
			[]*File{seen("new/c.jpg", 'a', 0), seen("new/x/a.jpg", 'a', 0), seen("new/y/a.jpg", 'a', 0)},
			[]Match{{Same: 3}, {Same: 1}, {Same: 2}},
		},
	} {
		if diff := cmp.Diff(c.want, Decide(c.records, c.files).Matches); diff != "" {
			t.Errorf("%s (-want +got)\n%s", name, diff)
		}
	}
}
