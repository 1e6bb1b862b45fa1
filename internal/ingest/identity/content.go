package identity

import (
	"path"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/lists"
)

// The steps in this file match by content. Each is given the records and files of one content.

func link(r *record, f *file) {
	r.file = f
	f.record = r
	f.Same = r.ID
}

// matchUntouched finds the files that still have the content that the index knows under their names.
func (d *decider) matchUntouched(records []*record, files []*file) {
	d.matchInPlace(records, files, func(r *record) bool { return r.State != Missing })
}

// matchReturned finds the missing pictures that are back in their places.
func (d *decider) matchReturned(records []*record, files []*file) {
	d.matchInPlace(records, files, (*record).gone)
}

func (d *decider) matchInPlace(records []*record, files []*file, eligible func(*record) bool) {
	if len(files) == 0 {
		return
	}
	for _, r := range records {
		f := d.fileAt[r.Place]
		if f != nil && f.Hash == r.Hash && !f.decided() && eligible(r) {
			link(r, f)
		}
	}
}

// matchRenamed finds the records whose very files have other names now. An
// editor's backup does not count, since the picture goes on under its own name.
func (d *decider) matchRenamed(records []*record, files []*file) {
	if len(files) == 0 {
		return
	}
	for form := range len(File{}.FileIDs) {
		filesByID := map[uint32][]*file{}
		for _, f := range files {
			if !f.decided() {
				filesByID[f.FileIDs[form]] = append(filesByID[f.FileIDs[form]], f)
			}
		}
		recordsByID := map[uint32][]*record{}
		for _, r := range records {
			renamed := filesByID[r.FileID]
			if len(renamed) > 0 && !r.decided() && r.State != Staying && r.FileID != 0 && !hasBackup(r, renamed) {
				recordsByID[r.FileID] = append(recordsByID[r.FileID], r)
			}
		}
		for id, links := range recordsByID {
			pairByPath(links, filesByID[id], link)
		}
	}
}

// matchMoved gives the remaining files to the records that need one, as after a move to another drive.
func (d *decider) matchMoved(records []*record, files []*file) {
	pairByPath(filter(records, (*record).gone), files, link)
}

// mergeWithCopies completes a move whose copy an earlier run has indexed.
func (d *decider) mergeWithCopies(records []*record, _ []*file) {
	// When content returns, a record without tags may have been the better match by its name.
	returned := slices.ContainsFunc(records, func(r *record) bool {
		return r.file != nil && r.State == Missing && !r.Tagged
	})
	originals := filter(records, func(r *record) bool { return r.gone() && (r.State == Left || returned && r.Tagged) })
	copies := filter(records, func(r *record) bool { return r.file != nil || r.State == Staying || r.State == Unseen })
	if len(originals) == 0 || len(copies) == 0 {
		return
	}
	slices.SortStableFunc(copies, func(a, b *record) int { return lists.TrueFirst(!a.Tagged, !b.Tagged) })
	merge := func(original, heir *record) {
		if !original.retired && worthMerging(original, heir) {
			original.retired = true
			d.Merges[heir.ID] = append(d.Merges[heir.ID], original.ID)
		}
	}
	pairByPath(originals, filter(copies, func(r *record) bool { return !r.Tagged }), merge)
	for _, original := range originals {
		if original.Tagged {
			merge(original, copies[0])
		}
	}
}

// worthMerging reports whether there is a reason to give up one of two ids: to save
// tags, or because the heir was made from the original, as its name shows.
func worthMerging(original, heir *record) bool {
	heirName := strings.TrimPrefix(path.Base(heir.Key), ".")
	return original.Tagged || heir.ID > original.ID && strings.HasPrefix(heirName, path.Base(original.Key))
}

func (p Place) key() string { return p.Key }

// pairByPath pairs records with targets, first those whose paths end alike for the most parts.
func pairByPath[T interface{ key() string }](records []*record, targets []T, pair func(*record, T)) {
	if len(records) == 1 && len(targets) == 1 {
		pair(records[0], targets[0])
		return
	}
	deepest := 0
	for _, r := range records {
		deepest = max(deepest, strings.Count(r.Key, "/")+1)
	}
	for depth := deepest; depth >= 0 && len(records) > 0 && len(targets) > 0; depth-- {
		waiting := map[string][]*record{}
		for _, r := range records {
			end := lastParts(r.Key, depth)
			waiting[end] = append(waiting[end], r)
		}
		paired := map[*record]bool{}
		targets = filter(targets, func(target T) bool {
			end := lastParts(target.key(), depth)
			if len(waiting[end]) == 0 {
				return true
			}
			pair(waiting[end][0], target)
			paired[waiting[end][0]] = true
			waiting[end] = waiting[end][1:]
			return false
		})
		records = filter(records, func(r *record) bool { return !paired[r] })
	}
}

// lastParts returns the last n parts of a key, or all that it has.
func lastParts(key string, n int) string {
	start := len(key)
	for ; n > 0 && start >= 0; n-- {
		start = strings.LastIndexByte(key[:start], '/')
	}
	return key[min(start+1, len(key)):]
}
