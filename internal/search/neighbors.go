package search

import (
	"context"
	"errors"
	"slices"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

// neighborFinder gives the pictures of a page their neighbors.
type neighborFinder func(ctx context.Context, page []Exported) error

// newNeighborFinder compares all pictures in memory if the method can, and otherwise searches.
func (r *Reader) newNeighborFinder(ctx context.Context, options ExportOptions) (neighborFinder, error) {
	return Read(ctx, r, func(s *Snapshot) (neighborFinder, error) {
		filter, parts, err := s.exportFilter(options)
		if err != nil {
			return nil, err
		}
		batcher, canBatch := parts[0].Method.(method.Batcher)
		if !canBatch || len(parts) > 1 {
			return func(ctx context.Context, page []Exported) error { return r.searchEach(ctx, options, page) }, nil
		}
		b := &batch{reader: r, method: parts[0].Method, count: options.Neighbors}
		if err := b.load(s, filter, parts[0].Configured); err != nil {
			return nil, err
		}
		b.collection = batcher.Collect(b.rows)
		return b.find, nil
	})
}

// searchEach runs a search for each picture, one to a thread.
func (r *Reader) searchEach(ctx context.Context, options ExportOptions, page []Exported) error {
	single := *r
	single.Threads = 1
	return r.onAllThreads(page, func(share []Exported) error {
		for i := range share {
			example := Source{Kind: ByID, Name: share[i].Record.ID.String()}
			q := Query{Like: []Source{example}, Method: options.Method, Filter: options.Filter, Top: options.Neighbors}
			found, err := Run(ctx, &single, q, func(plan *Plan) (Page, error) { return plan.Page(ctx) })
			// The picture may have been deleted since it was listed.
			if err != nil && !errors.Is(err, store.ErrNotFound) {
				return err
			}
			share[i].Neighbors = found.Hits
		}
		return nil
	})
}

// batch holds the descriptors of all exported pictures, in order of id.
type batch struct {
	reader     *Reader
	method     method.Method
	count      int
	ids        []store.ID
	rows       []byte
	collection method.Collection
}

func (b *batch) load(s *Snapshot, filter store.Filter, m method.Configured) error {
	column, err := s.Column(m)
	if err != nil {
		return err
	}
	selection, columns := store.Selection{Filter: filter}, []store.Column{column}
	err = s.Rows(selection, columns, func(id store.ID, _ [][]byte) error {
		b.ids = append(b.ids, id)
		return nil
	})
	if err != nil {
		return err
	}
	slices.Sort(b.ids)
	b.rows = make([]byte, len(b.ids)*column.Width)
	return s.Rows(selection, columns, func(id store.ID, cells [][]byte) error {
		if row, found := slices.BinarySearch(b.ids, id); found {
			copy(b.descriptor(row), cells[0])
		}
		return nil
	})
}

func (b *batch) descriptor(row int) []byte {
	width := len(b.rows) / len(b.ids)
	return b.rows[row*width:][:width]
}

func (b *batch) find(ctx context.Context, page []Exported) error {
	return b.reader.onAllThreads(page, func(share []Exported) error {
		// A picture that was added during the export gets no neighbors.
		var pictures []*Exported
		var rows []int
		for i := range share {
			if row, found := slices.BinarySearch(b.ids, share[i].Record.ID); found {
				pictures = append(pictures, &share[i])
				rows = append(rows, row)
			}
		}
		nearest := b.collection.Nearest(rows, b.count)
		_, err := Read(ctx, b.reader, func(s *Snapshot) (_ struct{}, err error) {
			for i := 0; i < len(rows) && err == nil; i++ {
				pictures[i].Neighbors, err = b.hits(s, rows[i], nearest[i])
			}
			return struct{}{}, err
		})
		return err
	})
}

func (b *batch) hits(s *Snapshot, example int, nearest []int) ([]Hit, error) {
	scorer, err := b.method.Prepare(method.Query{Likes: [][]byte{b.descriptor(example)}})
	if err != nil {
		return nil, err
	}
	found := make([]store.Hit, len(nearest))
	for i, row := range nearest {
		score := scorer.Score(b.descriptor(row))
		found[i] = store.Hit{ID: b.ids[row], Score: score.Value, Raw: score.Raw}
	}
	return s.withRecords(found)
}
