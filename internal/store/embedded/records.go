package embedded

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/segment"
	"github.com/huedex/huedex/method"
)

func (v *view) Records(ids []store.ID) ([]store.Record, error) {
	records := make([]store.Record, 0, len(ids))
	err := v.guard(func() error {
		for _, id := range ids {
			if at, found := v.locate(id); found {
				records = append(records, at.record())
			}
		}
		return nil
	})
	return records, err
}

func (v *view) Descriptors(id store.ID, columns []store.Column) ([][]byte, error) {
	descriptors := make([][]byte, len(columns))
	err := v.guard(func() error {
		if at, found := v.locate(id); found {
			for i, c := range columns {
				descriptors[i] = slices.Clone(at.cell(v.serial(c)))
			}
		}
		return nil
	})
	return descriptors, err
}

func (v *view) Find(folder store.FolderID, key string) (record store.Record, found bool, err error) {
	err = v.guard(func() error {
		for at := range v.withKey(folder, key) {
			if !found || record.Missing && (!at.isMissing() || at.id() > record.ID) {
				record = at.record()
				found = true
			}
		}
		return nil
	})
	return record, found, err
}

func orUnlimited(limit int) int {
	if limit <= 0 {
		return math.MaxInt
	}
	return limit
}

// lowestIDs returns up to limit of the rows, by id.
func lowestIDs(rows []rowRef, limit int) []rowRef {
	slices.SortFunc(rows, func(a, b rowRef) int { return cmp.Compare(a.id(), b.id()) })
	return rows[:min(limit, len(rows))]
}

func recordsOf(rows []rowRef) (records []store.Record) {
	for _, at := range rows {
		records = append(records, at.record())
	}
	return records
}

func (v *view) WithHash(hash store.Hash, limit int) (records []store.Record, err error) {
	limit = orUnlimited(limit)
	err = v.guard(func() error {
		var missing, present []rowRef
		for _, p := range v.parts {
			missing = p.appendWithHash(missing, hash, true, limit)
			present = p.appendWithHash(present, hash, false, limit)
		}
		missing = lowestIDs(missing, limit)
		records = recordsOf(append(missing, lowestIDs(present, limit-len(missing))...))
		return nil
	})
	return records, err
}

// appendWithHash adds the first of a part's missing or present rows that have some content.
func (p *part) appendWithHash(rows []rowRef, hash store.Hash, missing bool, limit int) []rowRef {
	if missing && p.missing == nil {
		return rows
	}
	before := len(rows)
	for row := range p.reader.Candidates(segment.HashDigest(hash)) {
		if len(rows)-before == limit {
			break
		}
		if p.isMissing(row) == missing && !p.isDead(row) && p.reader.Head(row).Hash == hash {
			rows = append(rows, rowRef{p, row})
		}
	}
	return rows
}

func (v *view) List(listing store.Listing) (records []store.Record, err error) {
	limit := orUnlimited(listing.Limit)
	match := v.compile(listing.Filter)
	err = v.guard(func() error {
		var page []rowRef
		for _, p := range v.parts {
			listed := p.present
			if listing.Missing {
				listed = p.missing
			}
			pastFullPage := len(page) == limit && p.FirstID > page[limit-1].id()
			if pastFullPage || p.LastID <= listing.After || listing.Missing && p.missing == nil {
				continue
			}
			page = p.appendAfter(page, intersect(listed, match(p)), listing.After, limit)
			if len(page) >= limit {
				page = lowestIDs(page, limit)
			}
		}
		records = recordsOf(lowestIDs(page, limit))
		return nil
	})
	return records, err
}

// appendAfter adds the first of a mask's rows whose ids are greater than after.
func (p *part) appendAfter(rows []rowRef, mask method.Mask, after store.ID, limit int) []rowRef {
	if isNone(mask) {
		return rows
	}
	// Skipping whole words keeps a late page as quick as the first.
	first := p.reader.RowAfter(after)
	skipped := first &^ 63
	if mask != nil {
		mask = mask[skipped/64:]
	}
	before := len(rows)
	for offset := range mask.Rows(p.Count - skipped) {
		if len(rows)-before == limit {
			break
		}
		if row := skipped + offset; row >= first {
			rows = append(rows, rowRef{p, row})
		}
	}
	return rows
}

func (v *view) Dirs(folder store.FolderID) ([]string, error) {
	if len(v.skipped) > 0 {
		// A walk starts here, and this is the cheapest time to find that it must start again.
		if err := v.openTables(); err != nil {
			return nil, err
		}
	}
	withSkips, err := v.dirsWithSkips(folder)
	if err != nil {
		return nil, err
	}
	dirs := maps.Collect(maps.All(withSkips))
	err = v.guard(func() error {
		for _, p := range v.parts {
			p.reader.Dirs(folder, p.live, dirs)
		}
		return nil
	})
	return slices.Sorted(maps.Keys(dirs)), err
}

func (v *view) Files(folder store.FolderID, dir string) ([]store.File, error) {
	files, err := v.skippedFiles(folder, dir)
	if err != nil {
		return nil, err
	}
	err = v.guard(func() error {
		for _, p := range v.parts {
			for row := range p.reader.InDir(folder, dir) {
				if p.isDead(row) {
					continue
				}
				head := p.reader.Head(row)
				name := string(head.Key[bytes.LastIndexByte(head.Key, '/')+1:])
				files = append(files, store.File{Name: name, Stamp: head.Stamp, ID: head.ID, Missing: p.isMissing(row)})
			}
		}
		return nil
	})
	return files, err
}
