package embedded

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/segment"
	"github.com/huedex/huedex/internal/store/embedded/wire"
)

func (v *view) Records(ids []store.ID) ([]store.Record, error) {
	records := make([]store.Record, 0, len(ids))
	err := v.do(func() {
		for _, id := range ids {
			if at, found := v.locate(id); found {
				records = append(records, at.record())
			}
		}
	})
	return records, err
}

func (v *view) ReducedCopy(id store.ID) (data []byte, err error) {
	err = v.do(func() {
		var sealed []byte
		if v.sideVersion > 0 && v.catalog().one(&sealed, `SELECT data FROM copies WHERE id = ?`, id) {
			var sound bool
			data, sound = decodeCopy(id, sealed)
			v.tx.require(sound, "the reduced copy of picture "+id.String())
		}
	})
	return data, err
}

// encodeCopy includes the id, since SQLite has no checksum of its own on a row's key.
func encodeCopy(id store.ID, data []byte) []byte {
	e := make(wire.Encoder, 0, len(data)+16)
	e.Word(uint64(id))
	return append(e, data...).Seal()
}

func decodeCopy(id store.ID, sealed []byte) ([]byte, bool) {
	d := wire.Unseal(sealed)
	d.Require(d.Word() == uint64(id))
	return d.Rest, !d.Failed
}

func (v *view) Find(folder store.FolderID, key string) (record store.Record, found bool, err error) {
	err = v.do(func() {
		for at := range v.withKey(folder, key) {
			if !found || record.Missing && (!at.isMissing() || at.id() > record.ID) {
				record, found = at.record(), true
			}
		}
	})
	return record, found, err
}

// page keeps the places with the least ids.
type page struct {
	limit  int
	places []place
}

func newPage(limit int) page {
	if limit <= 0 {
		limit = math.MaxInt
	}
	return page{limit: limit}
}

func (p *page) trim() {
	slices.SortFunc(p.places, func(a, b place) int { return cmp.Compare(a.id(), b.id()) })
	p.places = p.places[:min(p.limit, len(p.places))]
}

// excludes reports whether the page is full of ids below this one.
func (p *page) excludes(id store.ID) bool {
	if len(p.places) > p.limit {
		p.trim()
	}
	return len(p.places) == p.limit && !slices.ContainsFunc(p.places, func(at place) bool { return at.id() > id })
}

func (p *page) records() (records []store.Record) {
	p.trim()
	for _, at := range p.places {
		records = append(records, at.record())
	}
	return records
}

func (v *view) WithHash(hash store.Hash, limit int) (records []store.Record, err error) {
	err = v.do(func() {
		digest, missing, present := segment.HashDigest(hash), newPage(limit), newPage(limit)
		for _, p := range v.parts {
			// A file may have very many copies, of which each part need only give its first.
			reader, missingEnd, presentEnd := p.reader(), len(missing.places), len(present.places)
			for row := range reader.Candidates(digest) {
				into, taken := &present, len(present.places)-presentEnd
				if p.isMissing(row) {
					into, taken = &missing, len(missing.places)-missingEnd
				}
				if taken == into.limit && p.missing == nil {
					break
				}
				if taken < into.limit && !p.isDead(row) && reader.Head(row).Hash == hash {
					into.places = append(into.places, place{p, row})
				}
			}
		}
		records = missing.records()
		present.limit -= len(records)
		records = append(records, present.records()...)
	})
	return records, err
}

func (v *view) List(listing store.Listing) (records []store.Record, err error) {
	err = v.do(func() {
		match, page := v.compile(listing.Filter), newPage(listing.Limit)
		for _, p := range v.parts {
			if p.LastID <= listing.After || listing.Missing && p.missing == nil || page.excludes(p.FirstID) {
				continue
			}
			listed := p.present
			if listing.Missing {
				listed = p.missing
			}
			if listed = intersect(listed, match(p)); isNone(listed) {
				continue
			}
			// Skipping whole words keeps a late page as quick as the first.
			first, taken := p.reader().RowAfter(listing.After), 0
			base := first &^ 63
			if listed != nil {
				listed = listed[base/64:]
			}
			for offset := range listed.Rows(p.Count - base) {
				if base+offset < first {
					continue
				}
				page.places = append(page.places, place{p, base + offset})
				if taken++; taken == page.limit {
					break
				}
			}
		}
		records = page.records()
	})
	return records, err
}

func (v *view) Dirs(folder store.FolderID) (dirs []string, err error) {
	err = v.do(func() {
		if len(v.skipped) > 0 {
			// A walk starts here, and this is the cheapest time to find that it must start again.
			v.catalog()
		}
		set := map[string]bool{}
		maps.Copy(set, v.dirsWithSkips(folder))
		for _, p := range v.parts {
			p.reader().Dirs(folder, p.live, set)
		}
		dirs = slices.Sorted(maps.Keys(set))
	})
	return dirs, err
}

func (v *view) Files(folder store.FolderID, dir string) (files []store.File, err error) {
	err = v.do(func() {
		if v.dirsWithSkips(folder)[dir] {
			files = v.skippedFiles(folder, dir)
		}
		for _, p := range v.parts {
			reader := p.reader()
			for row := range reader.InDir(folder, dir) {
				if !p.isDead(row) {
					head := reader.Head(row)
					name := string(head.Key[bytes.LastIndexByte(head.Key, '/')+1:])
					files = append(files, store.File{Name: name, Stamp: head.Stamp, ID: head.ID, Missing: p.isMissing(row)})
				}
			}
		}
	})
	return files, err
}
