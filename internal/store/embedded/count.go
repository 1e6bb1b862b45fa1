package embedded

import (
	"bytes"
	"container/heap"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/segment"
	"github.com/huedex/huedex/method"
)

// selectedRows are those of one part.
type selectedRows struct {
	*part
	rows method.Mask
}

// postingsPerRecord is about how many postings can be walked in the time that one record is decoded.
const postingsPerRecord = 100

func (v *view) Counts(selection store.Selection, tallies ...store.Tally) (pictures int, err error) {
	var selected []selectedRows
	var allRows int
	err = v.eachSelected(selection, func(p *part, rows method.Mask) error {
		selected = append(selected, selectedRows{p, rows})
		pictures += rows.Count(p.Count)
		allRows += p.Count
		return nil
	})
	if err != nil {
		return 0, err
	}
	return pictures, v.guard(func() error {
		if pictures*postingsPerRecord < allRows {
			tallyRecords(selected, tallies)
			return nil
		}
		for _, tally := range tallies {
			if err := v.tallyPostings(selected, tally); err != nil {
				return err
			}
		}
		return nil
	})
}

// tallyRecords answers from the records of a few pictures.
func tallyRecords(selected []selectedRows, tallies []store.Tally) {
	var values []store.Value
	for _, tally := range tallies {
		postings := store.Postings{}
		for _, s := range selected {
			for row := range s.rows.Rows(s.Count) {
				values = s.reader.AppendValues(values[:0], row, tally.Keys)
				postings.Add(values, 1, s.reader.ID(row))
			}
		}
		postings.Each(tally.Visit)
	}
}

// tallyPostings merges the segments' sorted lists of values, so it holds only one value at a time.
func (v *view) tallyPostings(selected []selectedRows, tally store.Tally) error {
	var cursors cursorHeap
	for _, s := range selected {
		for _, key := range tally.Keys {
			if cursor := s.reader.Values(key, s.rows); cursor.Next() {
				cursors = append(cursors, cursor)
			}
		}
	}
	heap.Init(&cursors)
	// A picture may have the same value under two spellings of the key.
	mayRepeat := len(tally.Keys) > 1
	var scratch store.IDSet
	var posting store.Posting
	for visits := 0; len(cursors) > 0; visits++ {
		if visits%4096 == 0 && v.ctx.Err() != nil {
			return v.ctx.Err()
		}
		posting = store.Posting{Value: cursors[0].Value(), IDs: posting.IDs[:0]}
		for order := cursors[0].Order; len(cursors) > 0 && bytes.Equal(cursors[0].Order, order); cursors.advance() {
			posting.Pictures += cursors[0].Pictures
			if tally.WithIDs || mayRepeat {
				posting.IDs = cursors[0].AppendIDs(posting.IDs)
			}
		}
		if mayRepeat {
			posting.IDs = scratch.Distinct(posting.IDs)
			posting.Pictures = len(posting.IDs)
		}
		tally.Visit(posting)
	}
	return nil
}

// cursorHeap has the cursor with the least value first.
type cursorHeap []*segment.ValueCursor

func (h *cursorHeap) advance() {
	if (*h)[0].Next() {
		heap.Fix(h, 0)
	} else {
		heap.Pop(h)
	}
}

func (h *cursorHeap) Len() int           { return len(*h) }
func (h *cursorHeap) Less(i, j int) bool { return bytes.Compare((*h)[i].Order, (*h)[j].Order) < 0 }
func (h *cursorHeap) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *cursorHeap) Push(cursor any)    { *h = append(*h, cursor.(*segment.ValueCursor)) }

func (h *cursorHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

func (v *view) Hashes(selection store.Selection, visit func(store.ID, store.Hash)) error {
	return v.eachSelected(selection, func(p *part, selected method.Mask) error {
		for row := range selected.Rows(p.Count) {
			head := p.reader.Head(row)
			visit(head.ID, head.Hash)
		}
		return nil
	})
}
