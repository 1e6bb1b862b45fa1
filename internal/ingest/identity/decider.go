package identity

import (
	"bytes"
	"cmp"
	"slices"
	"sort"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/store"
)

// record is a [Record] with what has been decided about it.
type record struct {
	*Record
	// file is the file that has its content, and retired is set when it was edited or merged instead.
	file    *file
	retired bool
}

func (r *record) decided() bool { return r.file != nil || r.retired }

// gone reports whether the record still needs a file.
func (r *record) gone() bool { return !r.decided() && (r.State == Left || r.State == Missing) }

// file is a [File] with what has been decided about it.
type file struct {
	*File
	*Match
	record *record
}

func (f *file) decided() bool { return f.Same != 0 || f.Earlier != 0 }

type decider struct {
	Decisions
	// records and files are sorted by content.
	records []*record
	files   []*file
	// leftFrom has the record that has just left each name.
	leftFrom map[Place]*record
	// fileAt has the file that is now under the name of each record, or that stands for its partner.
	fileAt map[Place]*file
	// shifted has the contents that took the name of a picture that moved on, as when files are renumbered.
	shifted map[store.Hash]bool
}

func newDecider(records []Record, files []*File) *decider {
	d := &decider{
		Decisions: Decisions{Matches: make([]Match, len(files)), Merges: map[store.ID][]store.ID{}},
		records:   make([]*record, len(records)),
		files:     make([]*file, len(files)),
		leftFrom:  map[Place]*record{},
		fileAt:    map[Place]*file{},
		shifted:   map[store.Hash]bool{},
	}
	for i := range records {
		d.records[i] = &record{Record: &records[i]}
	}
	for i := range files {
		d.files[i] = &file{File: files[i], Match: &d.Matches[i]}
	}
	d.linkNames()
	slices.SortFunc(d.records, func(a, b *record) int {
		if order := CompareHashes(a.Hash, b.Hash); order != 0 {
			return order
		}
		return byClaim(a, b)
	})
	slices.SortFunc(d.files, func(a, b *file) int {
		if order := CompareHashes(a.Hash, b.Hash); order != 0 {
			return order
		}
		return comparePlaces(a.Place, b.Place)
	})
	for place, r := range d.leftFrom {
		if f := d.fileAt[place]; f.Hash != r.Hash && len(d.filesWith(r.Hash)) > 0 {
			d.shifted[f.Hash] = true
		}
	}
	return d
}

// linkNames fills leftFrom and fileAt.
func (d *decider) linkNames() {
	slices.SortFunc(d.files, func(a, b *file) int { return comparePlaces(a.Place, b.Place) })
	jpegOf := map[store.Hash]*file{}
	for _, f := range d.files {
		switch {
		case f.Partner == nil:
		case f.Partner.Key != "":
			d.fileAt[Place{f.Folder, f.Partner.Key}] = f
		default:
			jpegOf[f.Partner.Hash] = f
		}
	}
	for _, r := range d.records {
		at, found := slices.BinarySearchFunc(d.files, r.Place, func(f *file, place Place) int {
			return comparePlaces(f.Place, place)
		})
		if found {
			d.fileAt[r.Place] = d.files[at]
		} else if jpeg := jpegOf[r.Hash]; jpeg != nil && r.gone() {
			d.fileAt[r.Place] = jpeg
		}
		if r.State == Left && d.fileAt[r.Place] != nil {
			d.leftFrom[r.Place] = r
		}
	}
}

// CompareHashes orders contents.
func CompareHashes(a, b store.Hash) int { return bytes.Compare(a[:], b[:]) }

func comparePlaces(a, b Place) int {
	return cmp.Or(cmp.Compare(a.Folder, b.Folder), cmp.Compare(a.Key, b.Key))
}

// byClaim orders records that have equal evidence: those that have only just left
// come first, then those of the present drive, the tagged, and the newest.
func byClaim(a, b *record) int {
	return cmp.Or(
		cmp.Compare(a.State, b.State),
		lists.TrueFirst(!a.OtherVolume, !b.OtherVolume),
		lists.TrueFirst(a.Tagged, b.Tagged),
		cmp.Compare(b.ID, a.ID),
	)
}

// eachContent calls step with the records and the undecided files of each content that has a record.
func (d *decider) eachContent(step func([]*record, []*file)) {
	for rest := d.records; len(rest) > 0; {
		equal := d.recordsWith(rest[0].Hash)
		step(equal, filter(d.filesWith(rest[0].Hash), func(f *file) bool { return !f.decided() }))
		rest = rest[len(equal):]
	}
}

func (d *decider) recordsWith(hash store.Hash) []*record {
	return equalRange(d.records, hash, func(r *record) store.Hash { return r.Hash })
}

func (d *decider) filesWith(hash store.Hash) []*file {
	return equalRange(d.files, hash, func(f *file) store.Hash { return f.Hash })
}

// equalRange returns the items that have a hash, out of those sorted by hash.
func equalRange[T any](sorted []T, hash store.Hash, hashOf func(T) store.Hash) []T {
	start := sort.Search(len(sorted), func(i int) bool { return CompareHashes(hashOf(sorted[i]), hash) >= 0 })
	sorted = sorted[start:]
	return sorted[:sort.Search(len(sorted), func(i int) bool { return hashOf(sorted[i]) != hash })]
}

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
