package huedex

import (
	"cmp"
	"context"
	"slices"

	"github.com/huedex/huedex/internal/search"
	"github.com/huedex/huedex/internal/search/duplicates"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method/fingerprint"
)

// Duplicates are the groups of copies in an index.
type Duplicates struct {
	// Groups are in order of the bytes that their copies take, most first.
	Groups []Copies
	// Uncovered counts the pictures that have no fingerprint yet.
	Uncovered int
}

// Copies are versions of one picture.
type Copies struct {
	// Pictures start with the best: the one with the most pixels, and then the most bytes.
	Pictures []Record
	// Exact is set when all are the same file, byte for byte.
	Exact bool
}

// Spare is the size of all but the best.
func (c Copies) Spare() (bytes int64) {
	for _, record := range c.Pictures[1:] {
		bytes += record.Bytes
	}
	return bytes
}

// Duplicates finds the exact and near copies, such as resized or recompressed
// ones, among the pictures that pass a filter. It only reports.
func (ix *Index) Duplicates(ctx context.Context, filter Filter) (Duplicates, error) {
	return search.Run(ctx, ix.reader, Query{Filter: filter}.internal(), func(s *search.Plan) (Duplicates, error) {
		ids, prints, err := fingerprints(s.Snapshot, s.Selection)
		if err != nil {
			return Duplicates{}, err
		}
		all, err := s.Counts(s.Selection, nil)
		if err != nil {
			return Duplicates{}, err
		}
		groups, err := duplicates.Groups(ctx, prints)
		if err != nil {
			return Duplicates{}, err
		}
		found := Duplicates{Uncovered: max(0, all.Pictures-len(ids))}
		var members []store.ID
		for _, group := range groups {
			for _, position := range group {
				members = append(members, ids[position])
			}
		}
		listed, err := s.Records(members)
		records := map[store.ID]store.Record{}
		for _, record := range listed {
			records[record.ID] = record
		}
		for _, group := range groups {
			var copies []Record
			for _, position := range group {
				if record, exists := records[ids[position]]; exists {
					copies = append(copies, publicRecord(s.Roots, record))
				}
			}
			if len(copies) > 1 {
				found.Groups = append(found.Groups, bestFirst(copies))
			}
		}
		slices.SortStableFunc(found.Groups, func(a, b Copies) int { return cmp.Compare(b.Spare(), a.Spare()) })
		return found, err
	})
}

// fingerprints returns them in order of id, so that groups do not depend on how the index is laid out.
func fingerprints(s *search.Snapshot, selected store.Selection) ([]store.ID, []fingerprint.Print, error) {
	column, err := s.Column(s.BuiltIn(fingerprint.Definition))
	if err != nil {
		return nil, nil, err
	}
	type row struct {
		id    store.ID
		print fingerprint.Print
	}
	var rows []row
	err = s.Rows(selected, []store.Column{column}, func(id store.ID, descriptors [][]byte) error {
		rows = append(rows, row{id, fingerprint.Print(descriptors[0])})
		return nil
	})
	slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(a.id, b.id) })
	ids, prints := make([]store.ID, len(rows)), make([]fingerprint.Print, len(rows))
	for i := range rows {
		ids[i], prints[i] = rows[i].id, rows[i].print
	}
	return ids, prints, err
}

func bestFirst(records []Record) Copies {
	slices.SortStableFunc(records, func(a, b Record) int {
		return cmp.Or(cmp.Compare(b.Width*b.Height, a.Width*a.Height), cmp.Compare(b.Bytes, a.Bytes))
	})
	return Copies{Pictures: records, Exact: !slices.ContainsFunc(records, func(other Record) bool { return other.Hash != records[0].Hash })}
}
